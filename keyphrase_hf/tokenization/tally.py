"""A Counter for each of many texts, in arrays."""

from functools import cached_property
from typing import Any

import numpy as np

_KEY_BITS = 44  # of a key, which may be any integer; the rest of an id is its owner's
_PAST_ALL = np.array([np.iinfo(np.int64).max])


class Tally:
    """Adds up `weights`, or counts, by owner and key. Its G groups are in the owners' order."""

    def __init__(self, owners: Any, keys: np.ndarray, weights: np.ndarray | None = None) -> None:
        ids, self.groups = np.unique(_ids(owners, keys), return_inverse=True)  # of each item
        self.first = np.full(len(ids), len(keys))  # each group's first item
        np.minimum.at(self.first, self.groups, np.arange(len(keys)))
        self.owners, self.keys = ids >> _KEY_BITS, keys[self.first]
        self._ids = np.concatenate([ids, _PAST_ALL])
        self.weights = self.total(weights)

    def total(self, values: np.ndarray | None) -> np.ndarray:
        """(G,), from a value for each item."""
        return np.bincount(self.groups, values, len(self.first))

    def find(self, owners: Any, keys: np.ndarray) -> np.ndarray:
        """Each one's group, or -1."""
        ids = _ids(owners, keys)
        groups = self._ids.searchsorted(ids)
        return np.where(self._ids[groups] == ids, groups, -1)

    def at(self, owners: Any, keys: np.ndarray) -> np.ndarray:
        """Each one's weight, or 0."""
        return pick(self.weights, self.find(owners, keys))

    @cached_property
    def ranks(self) -> np.ndarray:
        """(G,): from 0, for an owner's weightiest."""
        ranks = np.empty(len(self.first), int)
        ranks[np.lexsort([-self.weights, self.owners])] = places_in(np.bincount(self.owners))
        return ranks


def pick(values: np.ndarray, at: np.ndarray) -> np.ndarray:
    """`values[at]`, and 0 where that is -1."""
    return np.append(values, 0)[at]


def places_in(sizes: np.ndarray) -> np.ndarray:
    """0, 1, ... up to each size in turn."""
    return np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)


def _ids(owners: Any, keys: np.ndarray) -> np.ndarray:
    return np.int64(owners) << _KEY_BITS | keys & (1 << _KEY_BITS) - 1
