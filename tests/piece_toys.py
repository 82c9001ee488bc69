"""A tiny model that reads pieces, built as the bundled one is."""

import string
import warnings

import torch

from keyphrase_hf import (
    KeyphrasePipeline,
    PointerGeneratorConfig,
    PointerGeneratorForKeyphraseGeneration,
)
from keyphrase_hf.text.stop_words import STOP_WORDS
from keyphrase_hf.tokenization.lexicon import Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.training.pieces.backend import build_backend
from keyphrase_hf.training.pieces.growing import add_phrases, tokenizer_of
from keyphrase_hf.training.pieces.known_phrases import count_phrases

LETTERS = string.ascii_lowercase + string.digits
PIECES = ["heat", "pump", "grid", "wind", "the", "of", *LETTERS, *(f"##{c}" for c in LETTERS)]
STOP_LISTS = {
    "en": {"function": sorted(STOP_WORDS), "common": ["system"]},
    "es": {"function": ["de", "del", "el", "la", "las", "se", "y"], "common": []},
}
LABELS = [("en", ["heat pump", "renewable power", "oncology"]), ("es", ["energía eólica"])] * 3


def reader():
    pieces = build_backend([], PIECES)
    return PieceReader(pieces, Lexicon(STOP_LISTS, {}), NUM_CONTROL + len(PIECES))


def pipeline(spread=0.4, seed=0, tokenizer_options=None, **settings):
    """Random, with weights wide enough that its choices depend on its state."""
    torch.manual_seed(seed)
    empty = reader()
    sizes = {"embedding_size": 8, "encoder_size": 5, "hidden_size": 7, "target": "phrase"}
    config = PointerGeneratorConfig(
        vocab_size=empty.vocab_size,
        output_vocab_size=NUM_CONTROL,
        reads_pieces=True,
        copy_tracking=True,
        **sizes | settings,
    )
    with warnings.catch_warnings(action="ignore"):  # torch's, of a layer with no phrase yet
        model = PointerGeneratorForKeyphraseGeneration(config)
    model, grown = add_phrases(model, empty, count_phrases(LABELS, empty))
    for parameter in model.parameters() if spread else ():
        torch.nn.init.normal_(parameter, std=spread)
    model.generation_config.update(num_beams=4, keep_above=0.001)
    tokenizer = tokenizer_of(grown, **tokenizer_options or {})
    return KeyphrasePipeline(model.eval(), tokenizer, device="cpu")


def save(folder, **settings):
    pipe = pipeline(**settings)
    pipe.model.save_pretrained(folder)
    pipe.tokenizer.save_pretrained(folder)
    return pipe
