"""The same BiLSTM, reading each word as the mean of its pieces' vectors."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from keyphrase_hf.models.configuration_keyphrase import KeyphraseConfig
from keyphrase_hf.models.layers.encoder import Encoder
from keyphrase_hf.text.words import Gap
from keyphrase_hf.tokenization.token_ids import (
    CASE,
    FACTS,
    GAP_AFTER,
    GAP_BEFORE,
    IN_TITLE,
    KIND,
    NUM_COLUMNS,
    NUM_CONTROL,
    PAD,
    PIECE_FIELDS,
    PIECES,
    STYLE,
    TAGS,
    TITLE,
    UNK,
)


class PieceEncoder(Encoder):
    def __init__(self, config: KeyphraseConfig) -> None:
        size = config.embedding_size
        self.num_phrases = config.num_generated - NUM_CONTROL  # they have ids, but no rows here
        super().__init__(
            config, nn.Embedding(config.vocab_size - self.num_phrases, size), PIECE_FIELDS
        )
        self.vocab_size, self.word_dropout = config.vocab_size, config.word_dropout
        self.likeness = nn.Linear(2, size, bias=False)
        self.widen, self.narrow = nn.Linear(size, 2 * size), nn.Linear(2 * size, size)

    def embed(
        self, input_ids: Tensor, mask: Tensor, columns: Tensor | None
    ) -> tuple[Tensor, dict[str, Tensor]]:
        if columns is None:  # the ids alone: no facts, and no word of several pieces
            columns = input_ids.new_zeros(*input_ids.shape, NUM_COLUMNS)
            known = input_ids < self.vocab_size
            columns[..., PIECES.start] = torch.where(known, input_ids, UNK)
        facts = self._drop_facts(columns[..., FACTS].T)  # (L, B)
        vectors = self._word_vectors(columns[..., PIECES] * mask[..., None])  # (B, L, E)

        # How like each word is to the text's content words, and to the title's.
        eps = max(1e-12, torch.finfo(vectors.dtype).tiny)  # the default is zero in half precision
        unit = F.normalize(vectors.detach(), dim=-1, eps=eps)
        content = mask & (facts.T & KIND.bits == 0)
        parts = torch.stack([content, content & (facts.T & TITLE > 0)], 1).to(unit.dtype)
        likeness = unit @ F.normalize(parts @ unit, dim=-1, eps=eps).mT  # (B, L, 2)

        inputs = (vectors + self.likeness(likeness)).transpose(0, 1) + self.embed_facts(facts)
        inputs = inputs + self.narrow(self.widen(inputs).relu_())
        return inputs, {"word_vectors": vectors, "columns": columns}

    def _word_vectors(self, pieces: Tensor) -> Tensor:
        if self.training and self.word_dropout:
            dropped = torch.rand(pieces.shape[:2], device=pieces.device) < self.word_dropout
            pieces = pieces.masked_fill(dropped[..., None] & (pieces != PAD), UNK)
        used = pieces != PAD
        ids, counts = pieces[used], used.sum(-1).flatten()
        rows, index = torch.where(ids < NUM_CONTROL, ids, ids - self.num_phrases).unique(
            return_inverse=True
        )
        means = F.embedding_bag(index, self.words(rows), counts.cumsum(0) - counts, mode="mean")
        return means.unflatten(0, pieces.shape[:2])

    def _drop_facts(self, facts: Tensor) -> Tensor:
        """Whole documents lose their title marks, their style, or their case and hyphens.

        Tags keep their style: they chop terms, which a text of unknown style must not learn.
        """
        if not (self.training and self.feature_dropout):
            return facts
        plain = facts & ~CASE.bits
        for field in (GAP_BEFORE, GAP_AFTER):
            hyphens = (facts & field.bits) >> field.shift == Gap.HYPHEN
            plain = plain - hyphens * (Gap.HYPHEN - Gap.SPACE << field.shift)
        lost = torch.rand(3, facts.size(1), device=facts.device) < self.feature_dropout
        facts = torch.where(lost[0], plain, facts)
        facts = torch.where(lost[1], facts & ~(TITLE | IN_TITLE.bits), facts)
        return torch.where(lost[2] & (facts & STYLE.bits != TAGS), facts & ~STYLE.bits, facts)
