"""Ye & Wang (2018), section 3: a BiLSTM with attention and a pointer-generator."""

from typing import Any

import torch
from torch import Tensor

from keyphrase_hf.models.configuration_keyphrase import PointerGeneratorConfig
from keyphrase_hf.models.layers.encoder import EncoderOutput
from keyphrase_hf.models.layers.memory import Memory
from keyphrase_hf.models.layers.piece_encoder import PieceEncoder
from keyphrase_hf.models.layers.pointer_decoder import PointerGeneratorDecoder, WholePhraseDecoder
from keyphrase_hf.models.layers.span_head import SpanHead, find_spans
from keyphrase_hf.models.modeling_keyphrase import KeyphraseModel
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL

TOPIC_WEIGHT = 0.15  # of the loss with which present labels, too, teach the generator


class PointerGeneratorForKeyphraseGeneration(KeyphraseModel):
    """Generates a token or points at a word in the source, as a learned gate decides."""

    config_class = PointerGeneratorConfig
    decoder_class: type[PointerGeneratorDecoder] = PointerGeneratorDecoder

    def __new__(cls, config: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Stored configs give both classes one `model_type`, and the Auto classes go by that."""
        if cls is PointerGeneratorForKeyphraseGeneration and getattr(config, "reads_pieces", False):
            return super().__new__(PieceModel)
        return super().__new__(cls)


class PieceModel(PointerGeneratorForKeyphraseGeneration):
    """Reads words as pieces, generates whole phrases, and trains a span head beside the decoder."""

    encoder_class = PieceEncoder
    decoder_class = WholePhraseDecoder

    def build(self, config: Any) -> None:
        self.span_head = SpanHead(config)
        super().build(config)

    def joint_loss(self, encoded: EncoderOutput, memory: Memory, labels: Tensor) -> Tensor:
        spans, gold = find_spans(encoded, labels)
        tokens = spans.phrase_ids[gold.phrases]
        known = tokens < self.config.num_generated
        at = (torch.from_numpy(i) for i in (gold.windows[known], tokens[known] - NUM_CONTROL))
        topics = -memory.keys[0][tuple(at)].sum() / max(known.sum(), 1)
        return self.span_head.loss(encoded, spans, gold) + TOPIC_WEIGHT * topics
