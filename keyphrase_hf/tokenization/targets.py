"""Which keyphrases a model is taught for a document, in what order and spelling."""

from collections.abc import Sequence

from keyphrase_hf.schema.document import Source
from keyphrase_hf.text.matching import Key, TextIndex, match_key
from keyphrase_hf.tokenization.whole_words import split_tokens


def check_keyphrases(keyphrases: Sequence[str]) -> None:
    if isinstance(keyphrases, str) or not all(isinstance(p, str) for p in keyphrases):
        raise TypeError(f"A document's keyphrases are a list of strings, not {keyphrases!r}.")


def arrange(
    keyphrases: Sequence[str], source: Source, *, present_first: bool, respell: bool
) -> list[str]:
    """Drop repeats. Optionally sort by position, and spell present phrases as the source does."""
    check_keyphrases(keyphrases)
    phrases: dict[Key, str] = {}
    for phrase in keyphrases:
        if key := match_key(phrase):
            phrases.setdefault(key, phrase)
    if not (present_first or respell):
        return list(phrases.values())

    index = TextIndex(source)
    if respell:
        phrases = {key: _copyable(phrase, key, index) for key, phrase in phrases.items()}
    keys = list(phrases)
    if present_first:
        keys.sort(key=lambda key: min(index.positions(key), default=len(index.stems)))
    return [phrases[key] for key in keys]


def _copyable(phrase: str, key: Key, index: TextIndex) -> str:
    """The text has "heat pumps" and the label is "heat pump": only the first can be copied."""
    if phrase.lower() in index.text.lower() and not phrase[-1].isalnum():
        return phrase  # C++, whose span would end at the C
    spellings = [index.text[start:end] for start, end in index.spans(key)]
    clean = [s for s in spellings if not set(split_tokens(s)) & set(".,;:!?()[]")]
    if not clean or phrase.lower() in map(str.lower, clean):
        return phrase
    return max(clean, key=clean.count)
