"""Spells concepts by their preferred labels, for the selection."""

from collections import defaultdict

from keyphrase_hf.indexing.index import ConceptIndex, Mention
from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.text.matching import Key, Span
from keyphrase_hf.text.words import Text


class ConceptSpeller:
    """A concept is present if the text has any of its labels."""

    def __init__(self, index: ConceptIndex, text: Text, mentions: list[Mention]) -> None:
        self.index, self.read, self.key = index, text, index.key
        self.text, self.num_words = text.cleaned, len(text)
        self.size = TextSpeller(text, index.reader).size
        self.mentions: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions:
            self.mentions[mention.form.concept].append(mention)
        self._by_id: dict[str, int] = {}
        self._by_key: dict[Key, int] = {}

    def candidate(self, concept: int, score: float) -> Candidate:
        """Its one word is the concept's id, since two concepts may share a key."""
        id, key = self.index.concepts[concept].id, self.key(self.index.shown[concept])
        self._by_id[id] = concept
        self._by_key.setdefault(key, concept)
        return Candidate(key, [id], score)

    def places(self, key: Key) -> list[Span]:
        return self._spans(self._by_key[key]) if key in self._by_key else []

    def spell(self, candidate: Candidate) -> Keyphrase:
        concept = self._by_id[candidate.words[0]]
        spans = list(map(list, self._spans(concept)))
        return Keyphrase(
            phrase=self.index.shown[concept],
            score=candidate.score,
            present=bool(spans),
            spans=spans,
            concept=candidate.words[0],
        )

    def _spans(self, concept: int) -> list[Span]:
        """Of labels that overlap, the first and longest."""
        spans, reach = [], 0
        for start, size, *_ in self.mentions.get(concept, ()):
            if start >= reach:
                spans.append(self.read.span(start, size))
                reach = start + size
        return spans
