"""What a memory says of one text, with its labels as phrases."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from keyphrase_hf.memory.label_memory import Bag, LabelMemory
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Gap, Text

LIKE = 0.12  # the cosine from which a refusal holds


class Votes(NamedTuple):
    shares: dict[int, float]  # of the voters' weight, by label, the largest first
    cosines: np.ndarray  # of the voters, nearest first
    refused: set[int]  # like documents rejected these more than they took them
    own: dict[int, float]  # how often the text itself gave each label, which must not count

    @classmethod
    def of(cls, memory: LabelMemory, bag: Bag) -> "Votes":
        documents, cosines, itself = memory.like(bag)
        weights = cosines**3
        voters = ~itself & (memory.labels.sizes(documents) > 0)
        shares = memory.labels.total(documents[voters], weights[voters] / weights[voters].sum())
        own = memory.labels.total(documents[itself]) if itself.any() else {}
        refused = set()
        if len(memory.rejected.cells):
            like = cosines > LIKE
            taken = memory.labels.total(documents[like], weights[like])
            rejected = memory.rejected.total(documents[like], weights[like])
            refused = {label for label, vote in rejected.items() if vote > taken.get(label, 0)}
        return cls(shares, cosines[voters], refused, own)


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
