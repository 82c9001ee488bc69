"""The tensors that the NumPy network needs, so that a damaged checkpoint is refused at once."""

from collections.abc import Mapping
from typing import Any

from keyphrase_hf.tokenization.spans import BUCKETS
from keyphrase_hf.tokenization.token_ids import MAX_SPAN, NUM_CONTROL, PHRASE, PIECE_FIELDS, WORD


def weight_shapes(config: Mapping[str, Any]) -> dict[str, tuple[int, ...]]:
    word, half, hidden = (config[f"{part}_size"] for part in ("embedding", "encoder", "hidden"))
    source, phrases = 2 * half, config["output_vocab_size"] - NUM_CONTROL
    with_bias = {
        "encoder.widen": (2 * word, word),
        "encoder.narrow": (word, 2 * word),
        "span_head.document": (word, source),
        "decoder.bridge": (hidden, source),
        "decoder.readout": (hidden, hidden + source),
        "decoder.gate": (1, source + hidden + word),
        "decoder.continuation": (1, hidden),
        "decoder.topic": (word, source),
        "decoder.phrases": (phrases, word),
    }
    without = {
        "encoder.words": (config["vocab_size"] - phrases, word),
        "encoder.features": (sum(field.size for field in PIECE_FIELDS), word),
        "encoder.likeness": (word, 2),
        "span_head.parts": (3 * word, source),
        "span_head.sizes": (MAX_SPAN, word),
        "span_head.counts": (BUCKETS, word),
        "span_head.usage": (BUCKETS, word),
        "span_head.score": (1, word),
        "decoder.attention": (source, hidden),
        "decoder.tracked_state": (word, source),
        "decoder.kinds": (WORD + 1, word),
        "decoder.salience": (1, source),
    }
    shapes: dict[str, tuple[int, ...]] = {
        "span_head.uses": (NUM_CONTROL + phrases + 1,),
        "decoder.output_weight": (PHRASE + 1, hidden),
        "decoder.output_bias": (PHRASE + 1,),
        **{f"{name}.weight": shape for name, shape in (with_bias | without).items()},
        **{f"{name}.bias": shape[:1] for name, shape in with_bias.items()},
    }
    cells = {"encoder.rightward.{}_l0": half, "encoder.leftward.{}_l0": half}
    for name, size in (cells | {"decoder.cell.{}": hidden}).items():
        for part, inputs in (("ih", word), ("hh", size)):
            shapes[name.format(f"weight_{part}")] = (4 * size, inputs)
            shapes[name.format(f"bias_{part}")] = (4 * size,)
    return shapes
