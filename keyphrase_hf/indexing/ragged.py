"""A sparse matrix by rows, with the one product that concepts need."""

from typing import Any

import numpy as np


class Ragged:
    def __init__(self, rows: Any, columns: Any, values: Any, shape: tuple[int, int]) -> None:
        rows = np.asarray(rows, int)
        order = rows.argsort(kind="stable")
        self.columns = np.asarray(columns, int)[order]
        self.values = np.broadcast_to(np.asarray(values, float), rows.shape)[order]
        self.sizes, self.width = np.bincount(rows, minlength=shape[0]), shape[1]
        self.ends = self.sizes.cumsum()

    def add_rows(self, rows: Any, weights: Any = 1.0) -> np.ndarray:
        """(width,): the weighted sum of `rows`."""
        rows = np.asarray(rows, int)
        sizes = self.sizes[rows]
        cells = np.arange(sizes.sum()) + (self.ends[rows] - sizes.cumsum()).repeat(sizes)
        values = self.values[cells] * np.broadcast_to(weights, rows.shape).repeat(sizes)
        return np.bincount(self.columns[cells], values, self.width).astype(float, copy=False)
