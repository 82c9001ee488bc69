"""A sparse matrix of weights from 0 to 1, in the form in which a checkpoint stores it."""

from typing import Any, NamedTuple

import numpy as np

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

    def total(self, rows: np.ndarray, factors: Any = 1) -> dict[int, float]:
        """The weighted sum of a few short rows, by column, the largest first."""
        columns, weights = self.gather(rows, factors)
        columns, places = np.unique(columns, return_inverse=True)
        sums = np.bincount(places, weights, len(columns))
        order = np.argsort(-sums, kind="stable")
        return dict(zip(columns[order].tolist(), sums[order].tolist(), strict=True))
