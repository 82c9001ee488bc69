"""Keeps a guess from resting on the words that a concept shares with its siblings."""

from functools import cached_property
from itertools import pairwise

from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.indexing.mentions import Mention
from keyphrase_hf.indexing.terms import marks
from keyphrase_hf.text.keys import written
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Text


class Siblings:
    """Tests for the concepts that one text does not name."""

    def __init__(self, index: ConceptIndex, text: Text, mentions: list[Mention]) -> None:
        self.index, self.words = index, written(text)
        self.roots = set(map(index.root, set(self.words)))
        named = {mention.form.words for mention in mentions if mention.size > 1}
        self.frames = {frame for words in named for frame in self._frames(words)}

    def has_its_words(self, concept: int) -> bool:
        """Not if the text lacks one that is this label's alone, or has another in its place."""
        roots, uses = self.index.roots[concept].keys(), self.index.uses
        if len(roots) > 1 and any(uses[root] == 1 for root in roots - self.roots):
            return False  # "Oryza glaberrima" for any Oryza
        frames = self._frames(self.index.first[concept].words) if self.frames else {}
        # "acute leukemia" beside a named "chronic leukemia"
        return all(root in self.roots for frame, root in frames.items() if frame in self.frames)

    def has_its_marks(self, concept: int, foreign: bool) -> bool:
        """The D of "Vitamin D" must stand beside the vitamin, or anywhere in a `foreign` text."""
        index, form = self.index, self.index.first[concept]
        for mark in (term for text in marks(form.label) for term in index.key(text)):
            beside = [pair for pair in pairwise(map(index.term, form.words)) if mark in pair]
            if beside and not foreign:
                if self._pairs.isdisjoint(beside + [pair[::-1] for pair in beside]):
                    return False
            elif index.root(mark) not in self.roots:
                return False
        return True

    def _frames(self, words: tuple[str, ...]) -> dict[Key, str]:
        """The label with a gap for each word, and that word."""
        roots = tuple(map(self.index.root, words))
        return {(*roots[:i], "", *roots[i + 1 :]): root for i, root in enumerate(roots)}

    @cached_property
    def _pairs(self) -> set[tuple[str, str]]:
        return set(pairwise(map(self.index.term, self.words)))
