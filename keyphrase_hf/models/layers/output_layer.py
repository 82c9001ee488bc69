"""The output layer. Its (N, V) result is most of the cost, in training and in a search."""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from keyphrase_hf.tokenization.token_ids import UNK

MANY_ROWS = 128  # fewer do not repay a copy of the weight


class WordScores(NamedTuple):
    log_probs: Tensor  # (N, V), or (N, 1) if only each row's target was asked for
    log_sum: Tensor  # (N, 1): the softmax's normaliser
    size: int  # V

    def of(self, targets: Tensor) -> Tensor:
        """(N, 1). A word that cannot be generated has the probability of UNK."""
        if self.log_probs.size(1) < self.size:
            return self.log_probs
        return self.log_probs.gather(1, _generable(targets, self.size))


def score_words(logits: Tensor) -> WordScores:
    """In place where it can be: allocating (N, V) again costs more than the arithmetic."""
    logits = logits.float()
    first = logits[:, :1].clone()
    log_probs = torch.log_softmax(logits, -1, out=None if logits.requires_grad else logits)
    return WordScores(log_probs, first - log_probs[:, :1], logits.size(1))


def score_targets(features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor) -> WordScores:
    if weight.dtype != torch.float or torch.is_autocast_enabled(weight.device.type):
        return score_words(F.linear(features, weight, bias))
    log_probs, log_sum = _TargetScores.apply(features, weight, bias, _generable(targets, len(bias)))
    return WordScores(log_probs, log_sum, len(bias))


def _generable(targets: Tensor, size: int) -> Tensor:
    return targets.masked_fill(targets >= size, UNK)[:, None]


class _TargetScores(torch.autograd.Function):
    """Linear, log-softmax and gather, with one (N, V) tensor where autograd would make four."""

    @staticmethod
    def forward(
        ctx: Any, features: Tensor, weight: Tensor, bias: Tensor, targets: Tensor
    ) -> tuple[Tensor, Tensor]:
        scores = score_words(F.linear(features, weight, bias))
        picked = scores.log_probs.gather(1, targets)
        ctx.save_for_backward(features, weight, targets.squeeze(1), scores.log_probs.exp_())
        return picked, scores.log_sum

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, d_picked: Tensor, d_sum: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        # The logits' gradient is `scale * probs`, plus `d_picked` at the target. It is never built.
        features, weight, targets, probs = ctx.saved_tensors
        scale = d_sum - d_picked
        return (
            scale * (probs @ weight) + d_picked * weight[targets],
            (probs.T @ (scale * features)).index_add_(0, targets, d_picked * features),
            (scale.T @ probs).squeeze(0).index_add_(0, targets, d_picked.squeeze(1)),
            None,
        )


class ReusedLinear:
    """`F.linear` for one unchanging weight and bias, on a CPU. Its results share memory.

    A fresh (N, V) tensor costs a page fault every 4 kB, and adding the bias costs a pass over it.
    So the buffer is kept, and the bias is one more row of the weight.
    """

    def __init__(self) -> None:
        self._weight: Tensor | None = None  # (H + 1, V)
        self._buffer: Tensor | None = None

    def __call__(self, features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        rows = len(features)
        if torch.is_autocast_enabled("cpu") or (rows < MANY_ROWS and self._weight is None):
            return F.linear(features, weight, bias)
        if self._buffer is None or len(self._buffer) < rows:
            self._buffer = features.new_empty(rows, len(bias))
        if self._weight is None:
            self._weight = torch.cat([weight, bias[:, None]], 1).T
        return torch.mm(F.pad(features, (0, 1), value=1), self._weight, out=self._buffer[:rows])
