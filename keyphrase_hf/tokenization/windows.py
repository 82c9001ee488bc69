"""The model-sized windows that a document is read in."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

OVERLAP = 1 / 16  # of a window, so that no phrase is always cut in two


@dataclass
class Window:
    """One input of the model."""

    input_ids: list[int]
    token_type_ids: Any  # (L,), or (L, NUM_COLUMNS) for a model that reads pieces
    copy_ids: dict[str, int]  # the k-th distinct unknown word has the id vocab_size + k
    positions: Any  # of its words in the text
    text: Any = None  # only for a model that reads pieces

    @property
    def first_word(self) -> int:
        """Where the text's own words start, after any neighbours."""
        return len(self.input_ids) - 1 - len(self.positions)


def pad(rows: Sequence[Any]) -> np.ndarray:
    """Rows of any length as one array. PAD is 0."""
    first = np.asarray(rows[0])
    padded = np.zeros((len(rows), max(map(len, rows)), *first.shape[1:]), np.int64)
    for i, row in enumerate(rows):
        padded[i, : len(row)] = row
    return padded


def cover(length: int, title_length: int, size: int) -> Iterator[Sequence[int]]:
    """Positions of equal, overlapping windows of at most `size` words. Each has the title."""
    if length <= size:
        yield range(length)
        return
    title = title_length if title_length <= size // 4 else 0
    overlap = int(size * OVERLAP)
    count = math.ceil((length - title - overlap) / (size - title - overlap))
    stride = math.ceil((length - title - overlap) / count)
    for start in range(title, length - overlap, stride):
        yield list(chain(range(title), range(start, min(start + stride + overlap, length))))
