"""The next word's distribution, in the form that both papers' models reduce to."""

from dataclasses import dataclass

import torch
from torch import Tensor

from keyphrase_hf.models.layers.memory import DecoderRows
from keyphrase_hf.models.layers.output_layer import WordScores
from keyphrase_hf.tokenization.token_ids import PAD

_FLOOR = -1e30  # stands for log 0 where -inf would make a gradient NaN


@dataclass
class Prediction:
    """P(w) = exp(generate + vocabulary[w]) + the sum of exp(copy[j]) over positions j that hold w.

    This is Ye & Wang's Eq. 5, and Zhu et al.'s Eq. 10, which sums to less than one.
    """

    rows: DecoderRows
    vocabulary: WordScores
    generate: Tensor  # (N, 1)
    copy: Tensor | None  # (N, L); None if the model cannot copy

    def log_likelihood(self, targets: Tensor) -> Tensor:
        """(N,), for training, which needs no other word's probability. Not renormalised."""
        generated = self.generate + self.vocabulary.of(targets)
        if self.copy is None:
            return generated.squeeze(1)
        known = targets[:, None] < self.vocabulary.size
        matches = self.rows.source_ids == targets[:, None]
        # A word that can be neither generated nor copied is generated as UNK.
        generated = generated.masked_fill(~known & matches.any(1, keepdim=True), _FLOOR)
        return torch.cat([generated, self.copy.masked_fill(~matches, _FLOOR)], 1).logsumexp(1)

    def split_log_probs(self) -> tuple[Tensor, Tensor]:
        """The whole distribution, renormalised. Without gradients, this uses up `vocabulary`.

        Returns (N, V) for the words that can be generated, copying included, and (N, L) for the
        source's other words, each at its first position and -inf elsewhere.
        """
        rows, vocabulary = self.rows, self.vocabulary.log_probs
        if self.copy is None:
            return vocabulary, torch.full_like(rows.source_ids, -torch.inf, dtype=torch.float)
        total = torch.cat([self.generate, self.copy], 1).logsumexp(1, keepdim=True)
        if vocabulary.requires_grad:
            vocabulary = vocabulary.clone()
        vocabulary += self.generate - total

        first = rows.memory.first_positions[rows.documents]
        mass = torch.zeros_like(self.copy).scatter_add(1, first, (self.copy - total).exp())
        has_mass = mass > 0
        copied = torch.where(has_mass, mass, 1).log()

        shared = has_mass & (rows.source_ids < vocabulary.size(1))
        ids = rows.source_ids.masked_fill(~shared, PAD)
        generated = vocabulary.gather(1, ids)
        gain = (torch.logaddexp(generated, copied) - generated) * shared
        add = Tensor.scatter_add if vocabulary.requires_grad else Tensor.scatter_add_
        return add(vocabulary, 1, ids, gain), copied.masked_fill(shared | ~has_mass, -torch.inf)

    def log_probs(self, width: int) -> Tensor:
        """(N, width), by id. A word that is impossible for this document has -inf."""
        generated, copied = self.split_log_probs()
        size = generated.size(1)
        rest = generated.new_full((len(generated), width - size + 1), -torch.inf)
        slots = (self.rows.source_ids - size + 1).masked_fill(copied.isinf(), 0)  # 0 is a bin
        return torch.cat([generated, rest.scatter(1, slots, copied)[:, 1:]], 1)
