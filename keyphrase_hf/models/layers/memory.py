"""How decoder rows read their documents, without a copy of the document for each row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from torch.nn import functional as F

from keyphrase_hf.models.layers.deferred_gradient import is_deferred, multiply
from keyphrase_hf.tokenization.token_ids import PAD


@dataclass
class Memory:
    """The encoded documents, as one decoder needs them."""

    source_ids: Tensor  # (B, L)
    states: Tensor  # (B, L, S)
    keys: tuple[Tensor, ...] = ()  # each (B, L, *): projections of the states, made once
    output_layer: Callable[..., Tensor] | None = None  # a search's own, in place of `F.linear`

    @cached_property
    def first_positions(self) -> Tensor:
        """(B, L): where the word at each position first occurs in its document."""
        ordered, order = self.source_ids.sort(dim=1, stable=True)
        return order.gather(1, torch.searchsorted(ordered, self.source_ids))

    def select(self, documents: Tensor) -> "Memory":
        keys = tuple(key[documents] for key in self.keys)
        return Memory(self.source_ids[documents], self.states[documents], keys, self.output_layer)


class DecoderRows:
    """N decoder rows (beams, phrases or target words), each belonging to one document.

    With `targets`, only those words' probabilities are wanted.
    """

    def __init__(self, memory: Memory, documents: Tensor, targets: Tensor | None = None) -> None:
        self.memory, self.documents, self.targets = memory, documents, targets
        self.source_ids = memory.source_ids[documents]  # (N, L)
        self.padding = self.source_ids == PAD

        # A grid of B by `width` cells, in which each row has a cell beside its document's others.
        self.batch = len(memory.source_ids)
        ordered, order = documents.sort(stable=True)
        rank = torch.arange(len(order), device=order.device) - torch.searchsorted(ordered, ordered)
        self.width = int(rank.max()) + 1
        self.cells = torch.empty_like(order).index_copy_(0, order, ordered * self.width + rank)

    def grid(self, values: Tensor, fill: float = 0) -> Tensor:
        """(N, D) to (B, width, D)."""
        grid = values.new_full((self.batch * self.width, values.size(1)), fill)
        return grid.index_copy_(0, self.cells, values).unflatten(0, (self.batch, self.width))

    def read(self, weights: Tensor, values: Tensor) -> Tensor:
        """Each row's (L,) weights times its document's (L, D) values."""
        grid = self.grid(weights)
        read = multiply(grid, values) if is_deferred(values) else grid @ values
        return read.flatten(0, 1).index_select(0, self.cells)

    def mean(self, places: Tensor, values: Tensor) -> Tensor:
        """The mean of each row's document's (L, D) values at a few (L,) places; zero for none."""
        row, position = places.nonzero(as_tuple=True)
        starts = torch.searchsorted(row.contiguous(), torch.arange(len(places), device=row.device))
        index = self.documents[row] * places.size(1) + position
        return F.embedding_bag(index, values.flatten(0, 1), starts, mode="mean")

    def score(self, queries: Tensor, keys: Tensor) -> Tensor:
        """Each row's (D,) query against its document's (L, D) keys."""
        grid = self.grid(queries)
        scores = multiply(grid, keys, transposed=True) if is_deferred(keys) else (keys @ grid.mT).mT
        return scores.flatten(0, 1).index_select(0, self.cells)

    def mask(self, scores: Tensor) -> Tensor:
        return scores.float().masked_fill(self.padding, -torch.inf)
