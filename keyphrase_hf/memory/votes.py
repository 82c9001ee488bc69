"""What a memory says of some texts, with its labels as phrases."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from keyphrase_hf.memory.label_memory import Bag, LabelMemory
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.tally import Tally


class Votes(NamedTuple):
    """For each of D texts."""

    shares: Tally  # of the voters' weight, by label
    weight: np.ndarray  # (D,)
    nearest: np.ndarray  # (D,): the best voter's cosine
    own: Tally  # how often the text itself gave each label, which must not count

    @classmethod
    def of(cls, memory: LabelMemory, bags: Sequence[Bag]) -> "Votes":
        likes = list(map(memory.like, bags))
        owners = np.arange(len(bags)).repeat([len(like.documents) for like in likes])
        documents, cosines, itself = map(np.concatenate, zip(*likes, strict=True))
        voting = cosines * (~itself & (memory.labels.sizes(documents) > 0))
        weight, nearest = np.bincount(owners, voting**3, len(bags)), np.zeros(len(bags))
        np.maximum.at(nearest, owners, voting)
        shares = memory.labels.tally(owners, documents, voting**3 / weight[owners].clip(min=1e-30))
        return cls(shares, weight, nearest, memory.labels.tally(owners, documents, itself))


def mention_finder(ids: Mapping[Key, int]) -> Callable[[Text], set[int]]:
    """Gives the labels that a text has as phrases."""
    sizes: dict[str, set[int]] = defaultdict(set)
    for key in ids:
        sizes[key[0]].add(len(key))

    def mentioned(text: Text) -> set[int]:
        stretches = (text.gaps > Gap.JOINER).cumsum().tolist()
        return {
            ids[key]
            for start, stem in enumerate(text.stems)
            for size in sizes.get(stem, ())
            if (key := text.stems[start : start + size]) in ids
            and stretches[start] == stretches[start + len(key) - 1]
        }

    return mentioned
