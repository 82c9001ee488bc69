"""Keeps a guess from resting on the words that a concept shares with its siblings."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.indexing.mentions import Mention
from keyphrase_hf.indexing.terms import marks
from keyphrase_hf.text.keys import written
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Text


class Siblings:
    def __init__(
        self, index: ConceptIndex, text: Text, mentions: list[Mention], foreign: bool
    ) -> None:
        self.index, self.words, self.foreign = index, written(text), foreign
        self.roots = set(map(index.root, set(self.words)))
        named = {mention.form.words for mention in mentions if mention.size > 1}
        self.frames = {frame for words in named for frame in self._frames(words)}

    def allow(self, concepts: np.ndarray) -> np.ndarray:
        """For concepts that the text does not name."""
        return np.array([self._may_be_meant(concept) for concept in concepts.tolist()], bool)

    def _may_be_meant(self, concept: int) -> bool:
        form = self.index.first[concept]
        for frame, word in self._frames(form.words).items() if self.frames else ():
            if frame in self.frames and word not in self.roots:
                return False  # "acute leukemia" beside a named "chronic leukemia"
        own = tuple(map(self.index.term, form.words))
        for mark in (term for text in marks(form.label) for term in self.index.key(text)):
            beside = [pair for pair in pairwise(own) if mark in pair and not self.foreign]
            if not beside and self.index.root(mark) not in self.roots:
                return False
            if beside and self._pairs.isdisjoint(beside + [pair[::-1] for pair in beside]):
                return False  # "Vitamin D" needs a D beside the vitamin
        return True

    def _frames(self, words: tuple[str, ...]) -> dict[Key, str]:
        """The label with a gap for each word, and that word."""
        roots = tuple(map(self.index.root, words))
        return {(*roots[:i], "", *roots[i + 1 :]): root for i, root in enumerate(roots)}

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(map(self.index.term, self.words)))
