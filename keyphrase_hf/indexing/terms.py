"""The forms in which a text may name a concept."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from keyphrase_hf.text.american import american
from keyphrase_hf.text.languages import ENGLISH, UNDETERMINED, Language

_PLURAL = re.compile(r"(?<=\w\w)(?:ies|y|[ei]s|e|(?<!s)s)$")
_IRREGULAR = {
    "children": "child",
    "criteria": "criterion",
    "feet": "foot",
    "fungi": "fungus",
    "geese": "goose",
    "indices": "index",
    "larvae": "larva",
    "matrices": "matrix",
    "men": "man",
    "mice": "mouse",
    "phenomena": "phenomenon",
    "teeth": "tooth",
    "women": "woman",
}
_QUALIFIED = re.compile(r"(.+?)\s*(?:\s\([^()]+\)|（[^（）]+）|\s<[^<>]+>)")
_INVERTED = re.compile(r"([^,]+), ([^,]+)")


def other_forms(label: str) -> Iterator[str]:
    """Without the qualifier of "Mercury (planet)", and with "Stress, Physiological" turned."""
    if label[-1] in ")）>" and (qualified := _QUALIFIED.fullmatch(label)):
        yield (label := qualified[1])
    if "," in label and (inverted := _INVERTED.fullmatch(label)):
        yield f"{inverted[2]} {inverted[1]}"


@lru_cache(maxsize=64)
def word_keys(language: Language) -> tuple[Callable[[str], str], Callable[[str], str]]:
    """What a word shares with all its relatives, and what it shares with its plural alone."""
    if language.code not in (ENGLISH, UNDETERMINED):
        return language.stem, language.stem
    stem = language.stem
    return lru_cache(maxsize=1 << 16)(lambda word: stem(_regular(word))), _singular


@lru_cache(maxsize=1 << 16)
def _singular(word: str) -> str:
    return _PLURAL.sub("", _regular(word))


def _regular(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    return f"{american(word[:-1])}s" if word.endswith("s") else american(word)
