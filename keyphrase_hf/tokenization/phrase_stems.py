"""One language's known phrases as a matrix of stems, to hold them all against a text at once."""

from collections.abc import Mapping
from itertools import chain, count, repeat

import numpy as np

from keyphrase_hf.text.matching import Key

_PADDING, _UNUSED = range(2)  # the second stands for every stem that no phrase has


class PhraseStems:
    """A row is a token. Another language's has no stems."""

    def __init__(self, keys: Mapping[int, Key]) -> None:
        stems = list(chain.from_iterable(keys.values()))
        self._numbers = dict(zip(dict.fromkeys(stems), count(_UNUSED + 1)))
        tokens, sizes = np.fromiter(keys, int), np.fromiter(map(len, keys.values()), int)
        shape = tokens.max(initial=0) + 1, sizes.max(initial=2)
        self._stems = np.full(shape, _PADDING, np.int32)
        phrases, places = (np.arange(self._stems.shape[1]) < sizes[:, None]).nonzero()
        self._stems[tokens[phrases], places] = list(map(self._numbers.__getitem__, stems))
        self._several = tokens[sizes > 1]
        self._openings = self._stems[self._several, :2].T.astype(np.intp, order="C")

    def made_of(self, of_stems: Mapping[str, float]) -> list[int]:
        """The phrases of several words that have only these stems, by their least weight."""
        weights = np.zeros(len(self._numbers) + _UNUSED + 1)
        weights[list(map(self._numbers.get, of_stems, repeat(_UNUSED)))] = list(of_stems.values())
        weights[_PADDING] = np.inf
        first, second = (weights > 0).take(self._openings)
        tokens = self._several[first & second]
        least = weights[self._stems[tokens]].min(1)
        return tokens[np.argsort(-least, kind="stable")[: np.count_nonzero(least)]].tolist()
