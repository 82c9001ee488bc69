"""The output layer's product, for a search on a CPU."""

import torch
from torch import Tensor
from torch.nn import functional as F

_MANY_ROWS = 128  # fewer do not repay a copy of the weight


class OutputLayer:
    """`F.linear` for one unchanging weight and bias. Each result overwrites the last.

    A fresh (N, V) tensor costs a page fault every 4 kB, and adding the bias costs a pass over it.
    So the buffer is kept, and the bias is one more row of the weight.
    """

    def __init__(self) -> None:
        self._weight: Tensor | None = None  # (H + 1, V)
        self._buffer: Tensor | None = None

    def __call__(self, features: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        rows = len(features)
        if self._weight is None:
            if rows < _MANY_ROWS or torch.is_autocast_enabled("cpu"):
                return F.linear(features, weight, bias)
            self._weight = torch.cat([weight, bias[:, None]], 1).T
        if self._buffer is None or len(self._buffer) < rows:
            self._buffer = features.new_empty(rows, len(bias))
        return torch.mm(F.pad(features, (0, 1), value=1), self._weight, out=self._buffer[:rows])
