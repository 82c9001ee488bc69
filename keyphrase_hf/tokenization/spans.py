"""The spans that the span head scores."""

from typing import NamedTuple

import numpy as np

_COUNTS = np.array([2, 3, 4, 5, 7, 10, 15])  # where each bucket but the first starts
_USES = np.array([3, 4, 6, 10, 20, 50, 150])
BUCKETS = len(_COUNTS) + 1


class Spans(NamedTuple):
    """S spans of a batch, in order. Those of a window with one match key are one of G phrases."""

    windows: np.ndarray  # (S,)
    starts: np.ndarray  # (S,)
    sizes: np.ndarray  # (S,)
    phrases: np.ndarray  # (S,), into G
    phrase_ids: np.ndarray  # (G,): below the model's `num_generated` if people have used it
    counts: np.ndarray  # (G,): its spans

    @classmethod
    def of(cls, columns: np.ndarray) -> "Spans":
        """From the SPANS columns, (B, L, MAX_SPAN)."""
        windows, starts, sizes = columns.nonzero()
        keys = windows << 32 | columns[windows, starts, sizes]
        keys, phrases, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return cls(windows, starts, sizes + 1, phrases, keys & 0xFFFFFFFF, counts)

    def facts(self, uses: np.ndarray) -> np.ndarray:
        """(S,): a span's size, count and `uses` (G,) as a label in training, as one number."""
        buckets = _COUNTS.searchsorted(self.counts, "right") * BUCKETS
        buckets += _USES.searchsorted(uses, "right")
        return (self.sizes - 1) * BUCKETS**2 + buckets[self.phrases]
