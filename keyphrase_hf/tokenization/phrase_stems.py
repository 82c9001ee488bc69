"""Labels of one language as a matrix of stems, to hold them all against many texts at once."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import chain

import numpy as np

from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import hash_stems
from keyphrase_hf.tokenization.chunk import POWERS
from keyphrase_hf.tokenization.tally import Tally, places_in
from keyphrase_hf.tokenization.token_ids import MAX_SPAN


class PhraseStems:
    """`numbers` are the labels', by their stems joined with spaces. Each has one of R rows."""

    def __init__(self, numbers: Mapping[str, int]) -> None:
        self._joined, self.numbers = list(numbers), np.fromiter(numbers.values(), int)
        self.stems = _stems_of(numbers)
        self.keys = self.stems @ POWERS
        self._by_key = Tally(0, self.keys)
        self._by_group = np.append(self.numbers[self._by_key.first], -1)
        self._rows = np.full(self.numbers.max(initial=0) + 2, -1)
        self._rows[self.numbers] = np.arange(len(numbers))

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each one's number, or -1."""
        return self._by_group[self._by_key.find(0, keys)]

    def rows(self, numbers: np.ndarray) -> np.ndarray:
        """-1 for a label of another language."""
        return self._rows.take(numbers, mode="clip")

    def key(self, number: int) -> Key:
        return tuple(self._joined[self._rows[number]].split(" "))

    def made_of(self, words: Tally) -> Tally:
        """The labels of several words that have only an owner's `words`, by their least weight."""
        rarest, rows = self._by_rarest
        starts = rarest.searchsorted(words.keys)
        counts = rarest.searchsorted(words.keys, "right") - starts
        owners, rows = words.owners.repeat(counts), rows[starts.repeat(counts) + places_in(counts)]
        least = np.full(len(rows), np.inf)
        for column in self.stems.T:
            at = np.flatnonzero((column[rows] > 0) & (least > 0))
            least[at] = np.minimum(least[at], words.at(owners[at], column[rows[at]]))
        return Tally(owners[least > 0], self.numbers[rows[least > 0]], least[least > 0])

    @cached_property
    def _by_rarest(self) -> tuple[np.ndarray, np.ndarray]:
        """The rarest stem of each label of several words, in order, and their rows."""
        rows = self.stems[:, 1].nonzero()[0]
        stems = self.stems[rows]
        uses, tally = np.full(stems.shape, np.inf), Tally(0, stems[stems > 0])
        uses[stems > 0] = tally.weights[tally.groups]
        rarest = stems[np.arange(len(rows)), uses.argmin(1)]
        order = rarest.argsort()
        return rarest[order], rows[order]


def keys_of(phrases: Iterable[str]) -> np.ndarray:
    """As a `Chunk` has them, from each phrase's stems joined with spaces."""
    return _stems_of(phrases) @ POWERS


def _stems_of(phrases: Iterable[str]) -> np.ndarray:
    """(R, MAX_SPAN). The last column stands for all the rest of a longer phrase."""
    split = [joined.split(" ", MAX_SPAN - 1) for joined in phrases]
    stems = np.zeros((len(split), MAX_SPAN), np.int64)
    used = np.arange(MAX_SPAN) < np.fromiter(map(len, split), int)[:, None]
    stems[used] = hash_stems(chain.from_iterable(split))
    return stems
