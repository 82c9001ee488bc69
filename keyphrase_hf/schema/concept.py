"""One entry of a controlled vocabulary."""

import unicodedata
from typing import NamedTuple

MAX_LABEL = 1000  # characters
MAX_CONCEPTS = 1_000_000


class Label(NamedTuple):
    text: str
    language: str = ""  # an ISO 639 code with no region; empty for any language


class Concept(NamedTuple):
    id: str
    preferred: tuple[Label, ...]  # never empty
    alternative: tuple[Label, ...] = ()
    links: tuple[str, ...] = ()  # the ids of broader, narrower and related concepts
    notation: str = ""  # its code in a classification

    def has_label_in(self, language: str) -> bool:
        return any(label.language in (language, "") for label in self.preferred + self.alternative)

    def only_in(self, language: str) -> "Concept":
        """As a thesaurus of that one language would have it."""
        shown, *others = (Label(text, language) for text in self.labels_in(language))
        return self._replace(preferred=(shown,), alternative=tuple(others))

    def labels_in(self, language: str) -> list[str]:
        """Those to look for in a text, the one to show first.

        A concept with no preferred label in `language` lends its English ones, or else its first.
        """
        shown = self.preferred[0]
        if len(self.preferred) > 1:
            order = {language: 0, "": 1, "en": 2}
            shown = min(self.preferred, key=lambda label: order.get(label.language, 3))
        wanted = (language, "", shown.language)
        others = (label for label in self.preferred + self.alternative if label is not shown)
        return [shown.text, *(label.text for label in others if label.language in wanted)]


def make_label(text: str, language: str = "") -> Label:
    if len(text) > MAX_LABEL:
        raise ValueError(f"the label {text[:40]!r}... is over the limit of {MAX_LABEL} characters")
    return Label(unicodedata.normalize("NFC", " ".join(text.split())), language)
