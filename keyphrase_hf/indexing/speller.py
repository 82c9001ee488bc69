"""Spells concepts by their preferred labels, for the selection."""

from collections import defaultdict

from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.indexing.mentions import Mention
from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.text.matching import Key, Span
from keyphrase_hf.text.words import Text


class ConceptSpeller:
    """A concept is present if the text has any of its labels, in the sense that it has there."""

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
        if not any(map(self._is_meant, self.mentions.get(concept, ()))):
            return []
        for start, size, *_ in self.mentions.get(concept, ()):
            if start >= reach:
                begin, end = self.read.span(start, size)
                opened = self.text.count("(", begin, end) > self.text.count(")", begin, end)
                spans.append((begin, end + (opened and self.text.startswith(")", end))))  # Cr(VI)
                reach = start + size
        return spans

    def _is_meant(self, mention: Mention) -> bool:
        """A bare "centre" is "Centre (France)" only beside France, or a concept linked to it."""
        index, form = self.index, mention.form
        if not form.qualifier or mention.size > 1:
            return True
        qualifier = set(map(index.root, index.content_of(index.read(form.qualifier)[0])))
        if not qualifier.isdisjoint(map(index.root, self.read.words)):
            return True
        if len(linked := index.links.add_rows([form.concept]).nonzero()[0]):
            return not self.mentions.keys().isdisjoint(linked.tolist())
        return len(set(index.labelled(form.label))) == 1  # with no links, all that can be known
