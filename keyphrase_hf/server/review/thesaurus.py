"""A collection's thesaurus: which concept a phrase names, and which ones a few letters begin."""

import heapq
import re
import unicodedata
from typing import Any

from keyphrase_hf.schema.concept import Concept
from keyphrase_hf.schema.vocabulary import Vocabulary
from keyphrase_hf.server.projects import Project

_COMPLETIONS = 8
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")


class Thesaurus:
    def __init__(self, vocabulary: Vocabulary, project: Project | None = None) -> None:
        """`project` is for one that the server was started with."""
        self.vocabulary, self.project = vocabulary, project
        self.concepts = {concept.id: concept for concept in vocabulary.concepts}
        self._labels = [
            (folded(label.text), is_other, label.text, concept)
            for is_other, kind in enumerate(("preferred", "alternative"))
            for concept in self.concepts.values()
            for label in getattr(concept, kind)
        ]
        self._named = {text.casefold(): concept for *_, text, concept in reversed(self._labels)}

    def concept(self, phrase: str, id: str | None = None) -> Concept | None:
        """An id may be that of a thesaurus which has since been replaced."""
        return self.concepts.get(id or "") or self._named.get(phrase.casefold())

    def complete(self, typed: str, language: str) -> list[dict[str, Any]]:
        """Labels that start so come first, then those with a word that does, then any with it."""
        typed = folded(typed.strip())
        ranked = (
            (not key.startswith(typed), f" {typed}" not in f" {key}", len(key), is_other, number)
            for number, (key, is_other, _, _) in enumerate(self._labels)
            if typed in key
        )
        found: dict[str, dict[str, Any]] = {}
        for *_, number in heapq.nsmallest(_COMPLETIONS * 8, ranked):
            *_, text, concept = self._labels[number]
            shown = concept.labels_in(language)[0]
            matched = None if typed in folded(shown) else text
            found.setdefault(concept.id, {"phrase": shown, "concept": concept.id, "for": matched})
        return list(found.values())[:_COMPLETIONS]


def folded(text: str) -> str:
    """Without case or accents."""
    text = text.casefold()
    return text if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFKD", text))
