"""Which keyphrases a model is taught for a document, and in what order."""

from collections.abc import Sequence

from keyphrase_hf.schema.document import Source
from keyphrase_hf.text.matching import Key, TextIndex, match_key


def check_keyphrases(keyphrases: Sequence[str]) -> None:
    if isinstance(keyphrases, str) or not all(isinstance(p, str) for p in keyphrases):
        raise TypeError(f"A document's keyphrases are a list of strings, not {keyphrases!r}.")


def arrange(keyphrases: Sequence[str], source: Source, present_first: bool) -> list[str]:
    """Drop repeats, and optionally sort by position."""
    check_keyphrases(keyphrases)
    phrases: dict[Key, str] = {}
    for phrase in keyphrases:
        if key := match_key(phrase):
            phrases.setdefault(key, phrase)
    keys = list(phrases)
    if present_first:
        index = TextIndex(source)
        keys.sort(key=lambda key: min(index.positions(key), default=len(index.stems)))
    return [phrases[key] for key in keys]
