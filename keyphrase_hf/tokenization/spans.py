"""The short spans of a text that could be keyphrases."""

from typing import NamedTuple

import numpy as np

from keyphrase_hf.text.languages import FUNCTION
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.token_ids import MAX_SPAN

MAX_SPACED_WORDS = 6  # a span of Han characters may be longer
_COUNTS = np.array([2, 3, 4, 5, 7, 10, 15])  # where each bucket but the first starts
_USES = np.array([3, 4, 6, 10, 20, 50, 150])
BUCKETS = len(_COUNTS) + 1


def candidate_spans(text: Text, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each one's first word, as an index into `positions`, and its number of words.

    A span crosses no punctuation, has no function word at either end, and is not all numbers.
    """
    edge = text.kinds[positions] != FUNCTION
    unusable = text.shapes.unusable[positions]
    closed = (text.gaps[positions] > Gap.JOINER) | unusable
    closed[1:] |= np.diff(positions) != 1
    stretch = closed.cumsum()
    content = edge & ~text.shapes.numbers[positions]
    content_so_far = content.cumsum()

    first = np.flatnonzero(edge)[:, None]
    last = first + np.arange(MAX_SPAN)
    inside = last < len(positions)
    last = last * inside
    valid = inside & edge[last] & (stretch[first] == stretch[last])
    valid &= content_so_far[last] > content_so_far[first] - content[first]
    valid[:, MAX_SPACED_WORDS:] &= text.shapes.unspaced[positions][last[:, MAX_SPACED_WORDS:]]
    rows, sizes = valid.nonzero()
    return first[rows, 0], sizes + 1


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
