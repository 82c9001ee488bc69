"""Large matrix products by oneDNN. On AMD's CPUs it uses AVX-512, and torch's default does not."""

import torch
from torch import Tensor

MANY_ROWS = 128  # fewer do not repay a copy of the weight
_LARGE = 1 << 23  # elements: a larger tensor is always fresh memory, with a page fault every 4 kB
_BLOCK = 2048
# The operator that `torch.compile` calls.
_LINEAR = getattr(torch.ops.mkldnn, "_linear_pointwise", None)
_AVX512 = torch.backends.cpu.get_cpu_capability() == "AVX512"


def is_faster(rows: Tensor) -> bool:
    suits = rows.is_cpu and rows.dtype == torch.float and len(rows) >= MANY_ROWS
    return bool(suits and _AVX512 and _LINEAR and torch.backends.mkldnn.enabled)


def linear(rows: Tensor, weight: Tensor, bias: Tensor, out: Tensor) -> Tensor:
    """`F.linear` without gradients. Only a large result is put in `out`, a block at a time."""
    assert _LINEAR is not None
    if out.numel() <= _LARGE:
        return _LINEAR(rows, weight, bias, "none", [], "")
    for start in range(0, len(weight), _BLOCK):
        block = slice(start, start + _BLOCK)
        out[:, block] = _LINEAR(rows, weight[block], bias[block], "none", [], "")
    return out
