"""The words of many texts end to end, so that one NumPy call serves them all."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from keyphrase_hf.text.languages import FUNCTION
from keyphrase_hf.text.words import Gap, Shapes, Text
from keyphrase_hf.tokenization.tally import Tally, places_in
from keyphrase_hf.tokenization.token_ids import MAX_SPAN

MAX_SPACED_WORDS = 6  # a span of Han characters may be longer
# A phrase's key is the sum of its stems' hashes times these, modulo 2**64.
POWERS = np.full(MAX_SPAN, 0x2545F4914F6CDD1D).cumprod()


class Chunk:
    """An array has an entry for each of N words: those of each text at its `positions`, or all."""

    def __init__(self, texts: Sequence[Text], positions: Sequence[np.ndarray] = ()) -> None:
        positions = positions or [np.arange(len(text)) for text in texts]

        def joined(arrays: Iterable[np.ndarray]) -> np.ndarray:
            pairs = zip(arrays, positions, strict=True)
            return np.concatenate([a if len(a) == len(at) else a[at] for a, at in pairs])

        self.texts, self.lengths = texts, np.array(list(map(len, positions)))
        self.firsts = self.lengths.cumsum() - self.lengths
        self.owners = np.arange(len(texts)).repeat(self.lengths)
        self.places, self.positions = places_in(self.lengths), np.concatenate(positions)
        self.in_title = self.positions < np.repeat([t.title_length for t in texts], self.lengths)
        self.stems, self.kinds = joined(t.hashes for t in texts), joined(t.kinds for t in texts)
        self.shapes = Shapes(*map(joined, zip(*(text.shapes for text in texts), strict=True)))
        self.before = joined(text.gaps[:-1] for text in texts)
        self.after = joined(text.gaps[1:] for text in texts)

    @cached_property
    def words(self) -> Tally:
        """By stem."""
        return Tally(self.owners, self.stems)

    @cached_property
    def ahead(self) -> np.ndarray:
        """(N, MAX_SPAN): the stems from each word on."""
        return sliding_window_view(np.pad(self.stems, (0, MAX_SPAN)), MAX_SPAN)[:-1]

    def keys(self, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return self._keys[sizes - 1, starts]

    @cached_property
    def _keys(self) -> np.ndarray:
        keys = np.multiply(self.ahead.T, POWERS[:, None], order="C")
        return keys.cumsum(0, out=keys)

    def spans(self) -> tuple[np.ndarray, np.ndarray]:
        """The start and size of each span that could be a keyphrase.

        It crosses no punctuation, has no function word at either end, and is not all numbers.
        """
        edge = self.kinds != FUNCTION
        content = edge & ~self.shapes.numbers
        joins = (self.before <= Gap.JOINER) & ~self.shapes.unusable & (self.places > 0)
        joins[1:] &= np.diff(self.positions) == 1
        valid = np.zeros((len(edge), MAX_SPAN), bool)
        unbroken, has_content = edge, content
        for n in range(MAX_SPAN):
            valid[: len(unbroken), n] = unbroken & has_content & edge[n:]
            unbroken = unbroken[:-1] & joins[n + 1 :]
            has_content = has_content[:-1] | content[n + 1 :]
        starts, more = valid.nonzero()
        short = (more < MAX_SPACED_WORDS) | self.shapes.unspaced[starts + more]
        return starts[short], more[short] + 1
