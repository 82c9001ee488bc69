"""The BiLSTM that both papers read a document with.

Shapes, here and in the decoders: B documents of L words; N decoder rows; V words that can be
generated; E, S and H, the widths of an embedding, an encoder state and a decoder state.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import ModelOutput

from keyphrase_hf.models.configuration_keyphrase import KeyphraseConfig
from keyphrase_hf.tokenization.token_ids import (
    CASE,
    FIELDS,
    IN_TITLE,
    NUMBER,
    PAD,
    SEGMENT,
    TITLE,
    UNK,
    Field,
)


@dataclass
class EncoderOutput(ModelOutput):
    """Batch first, since `generate()` repeats every tensor over beams."""

    last_hidden_state: Tensor  # (B, L, S)
    source_ids: Tensor = None  # type: ignore[assignment]  # (B, L), PAD where masked
    summary: Tensor = None  # type: ignore[assignment]  # (B, S): both directions' last states
    word_vectors: Tensor = None  # type: ignore[assignment]  # (B, L, E), if it reads pieces
    columns: Tensor = None  # type: ignore[assignment]  # its `token_type_ids`, likewise


class WordEmbedding(nn.Embedding):
    """Reads a copied word's id as UNK, and in training a few other words too."""

    def __init__(self, config: KeyphraseConfig) -> None:
        super().__init__(config.vocab_size, config.embedding_size)
        self.word_dropout, self.first_word_id = config.word_dropout, config.first_word_id

    def forward(self, ids: Tensor) -> Tensor:
        unknown = ids >= self.num_embeddings
        if self.training and self.word_dropout:
            dropped = torch.rand(ids.shape, device=ids.device) < self.word_dropout
            unknown |= dropped & (ids >= self.first_word_id)
        return super().forward(ids.masked_fill(unknown, UNK))


class Encoder(nn.Module):
    main_input_name = "input_ids"

    def __init__(
        self,
        config: KeyphraseConfig,
        words: nn.Embedding | None = None,
        fields: Sequence[Field] = (),
    ) -> None:
        super().__init__()
        self.dropout, self.feature_dropout = config.dropout, config.feature_dropout
        marks = (NUMBER, SEGMENT) if config.word_marks else ()
        self.fields = fields or (FIELDS if config.word_features else marks)
        self.words = words or WordEmbedding(config)
        if self.fields:
            self.features = nn.Embedding(sum(f.size for f in self.fields), config.embedding_size)
        # Two padded LSTMs take the fused CPU kernel, which a packed bidirectional one does not.
        self.rightward = nn.LSTM(config.embedding_size, config.encoder_size)
        self.leftward = nn.LSTM(config.embedding_size, config.encoder_size)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        **generate_options: Any,
    ) -> EncoderOutput:
        mask = input_ids != PAD if attention_mask is None else attention_mask.bool()
        batch, length = mask.shape
        lengths = mask.sum(1)
        position = torch.arange(length, device=mask.device)
        if (bad := ((position < lengths[:, None]) != mask).any(1) | (lengths == 0)).any():
            raise ValueError(
                f"Row {int(bad.nonzero()[0])} of the batch is empty, or not padded on the right."
            )

        # Time first, as the kernel wants it. `mirror` reverses each row within its own length.
        row = torch.arange(batch, device=mask.device)
        mirror = torch.where(mask.T, lengths - 1 - position[:, None], position[:, None])  # (L, B)
        inputs, extras = self.embed(input_ids, mask, token_type_ids)
        inputs = self._drop(inputs)
        rightward, _ = self.rightward(inputs)
        leftward, _ = self.leftward(_pick(inputs, mirror * batch + row))
        rightward = _pick(rightward, position * batch + row[:, None])  # (B, L, S / 2)
        leftward = _pick(leftward, mirror.T * batch + row[:, None])
        states = self._drop(torch.cat([rightward, leftward], -1), time_axis=1)

        ends = _pick(states, torch.stack([lengths - 1, 0 * lengths], 1) + row[:, None] * length)
        half = states.size(-1) // 2
        summary = torch.cat([ends[:, 0, :half], ends[:, 1, half:]], -1)
        return EncoderOutput(states, input_ids.masked_fill(~mask, PAD), summary, **extras)

    def embed(
        self, input_ids: Tensor, mask: Tensor, types: Tensor | None
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """(L, B, E), and any further fields of the output."""
        vectors = self.words(input_ids.T)
        if not self.fields:
            return vectors, {}
        types = (torch.zeros_like(input_ids) if types is None else types).T
        if self.training and self.feature_dropout:
            for bits in (CASE.bits, TITLE | IN_TITLE.bits):
                lost = torch.rand(types.size(1), device=types.device) < self.feature_dropout
                types = torch.where(lost, types & ~bits, types)
        return vectors + self.embed_facts(types), {}

    def embed_facts(self, types: Tensor) -> Tensor:
        """The sum of one vector a field."""
        weight = self.features.weight
        shifts, sizes = types.new_tensor(self.fields).T
        rows = (types[..., None] >> shifts & sizes - 1) + sizes.cumsum(0) - sizes
        return weight.new_zeros(*types.shape, len(weight)).scatter_(-1, rows, 1) @ weight

    def _drop(self, values: Tensor, time_axis: int = 0) -> Tensor:
        """Dropout with one mask a document: drawing one a word costs a tenth of a CPU step."""
        if not (self.training and self.dropout):
            return values
        shape = list(values.shape)
        shape[time_axis] = 1
        return values * F.dropout(values.new_ones(shape), self.dropout)


def _pick(values: Tensor, index: Tensor) -> Tensor:
    """Vectors of `values`, by their number with its first two axes flattened."""
    return values.flatten(0, 1).index_select(0, index.flatten()).unflatten(0, index.shape)
