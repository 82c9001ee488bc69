"""The gradient of a matrix that every step of a recurrence multiplies.

Autograd would build an outer product of the matrix's size at each step, and add them up. Here each
step notes its two thin factors, and one product of them all gives the sum.
"""

from typing import Any

import torch
from torch import Tensor


def defer_gradient(matrix: Tensor) -> Tensor:
    """(B, L, D), unchanged, for `multiply`."""
    return _Collect.apply(matrix) if matrix.requires_grad else matrix


def is_deferred(matrix: Tensor) -> bool:
    return hasattr(matrix.grad_fn, "factors")


def multiply(rows: Tensor, matrix: Tensor, transposed: bool = False) -> Tensor:
    """(B, n, L) rows times a deferred matrix, or (B, n, D) rows times its transpose."""
    return _Multiply.apply(rows, matrix, transposed)


class _Collect(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, matrix: Tensor) -> Tensor:
        ctx.factors = []  # pairs of (B, n, L) and (B, n, D)
        return matrix.view_as(matrix)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        if not ctx.factors:
            return gradient
        left, right = (torch.cat(side, 1).to(gradient) for side in zip(*ctx.factors, strict=True))
        ctx.factors.clear()
        return gradient.baddbmm(left.mT, right)


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, matrix: Any, transposed: bool) -> Tensor:
        ctx.factors_of_matrix, ctx.transposed = matrix.grad_fn.factors, transposed
        ctx.save_for_backward(rows, matrix)
        return rows @ (matrix.mT if transposed else matrix)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        rows, matrix = (t.to(gradient.dtype) for t in ctx.saved_tensors)  # for autocast
        ctx.factors_of_matrix.append((gradient, rows) if ctx.transposed else (rows, gradient))
        return gradient @ (matrix if ctx.transposed else matrix.mT), None, None
