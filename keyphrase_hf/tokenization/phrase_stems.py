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
        self._sizes = np.zeros(tokens.max(initial=0) + 2, int)  # the last stands for all later ones
        self._sizes[tokens] = sizes
        self._stems = np.full((len(self._sizes), sizes.max(initial=2)), _PADDING, np.int32)
        phrases, places = (np.arange(self._stems.shape[1]) < sizes[:, None]).nonzero()
        self._stems[tokens[phrases], places] = list(map(self._numbers.__getitem__, stems))
        self._several = (self._sizes > 1).nonzero()[0]
        self._openings = self._stems[self._several, :2].T.astype(np.intp, order="C")

    def weights(self, of_stems: Mapping[str, float]) -> np.ndarray:
        """A text's positive weights of its stems, as the other methods take them."""
        weights = np.zeros(len(self._numbers) + _UNUSED + 1)
        weights[list(map(self._numbers.get, of_stems, repeat(_UNUSED)))] = list(of_stems.values())
        weights[_PADDING] = np.inf
        return weights

    def shares(self, tokens: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those of `tokens` in this language, and each one's share of stems in the text."""
        tokens = tokens[self._sizes.take(tokens, mode="clip") > 0]
        return tokens, 1 - (weights[self._stems[tokens]] == 0).sum(1) / self._sizes[tokens]

    def made_of(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The phrases of several words that have only the text's stems, and their least weights."""
        first, second = (weights > 0).take(self._openings)
        tokens = self._several[first & second]
        least = weights[self._stems[tokens]].min(1)
        return tokens[least > 0], least[least > 0]
