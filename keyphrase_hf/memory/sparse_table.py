"""A sparse matrix of weights from 0 to 1, in the form in which a checkpoint stores it."""

from typing import Any, NamedTuple

import numpy as np

from keyphrase_hf.tokenization.tally import Tally

_WEIGHT = 0xFF  # a cell's low byte, in 255ths; the rest is its column


class SparseTable(NamedTuple):
    starts: np.ndarray  # (rows + 1,), into `cells`
    cells: np.ndarray

    @classmethod
    def of(cls, rows: Any, columns: Any, weights: Any, height: int) -> "SparseTable":
        """A row keeps its cells in the given order."""
        rows = np.asarray(rows, np.intp)
        cells = np.asarray(columns, np.uint32) << 8 | np.rint(weights * _WEIGHT).astype(np.uint32)
        starts = np.append(0, np.bincount(rows, minlength=height).cumsum())
        return cls(starts.astype(np.int32), cells[rows.argsort(kind="stable")])

    def sizes(self, rows: np.ndarray) -> np.ndarray:
        return self.starts[rows + 1] - self.starts[rows]

    def gather(self, rows: np.ndarray, factors: Any = 1) -> tuple[np.ndarray, np.ndarray]:
        """The columns of those rows' cells, and their weights times each row's factor."""
        ends, sizes = self.starts[rows + 1], self.sizes(rows)
        cells = self.cells[np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)]
        scale = np.broadcast_to(factors / _WEIGHT, rows.shape).astype(np.float32).repeat(sizes)
        return (cells >> 8).astype(np.intp), (cells & _WEIGHT).astype(np.float32) * scale

    def tally(self, owners: np.ndarray, rows: np.ndarray, factors: np.ndarray) -> Tally:
        """For each owner, the sum of its rows times their factors."""
        owners, rows, factors = (values[factors > 0] for values in (owners, rows, factors))
        return Tally(owners.repeat(self.sizes(rows)), *self.gather(rows, factors))
