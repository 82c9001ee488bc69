"""Sorts published stop words by whether people start or end keyphrases with them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

import regex

from keyphrase_hf.text.languages import ENGLISH, StopWords
from keyphrase_hf.text.stop_words import STOP_WORDS
from keyphrase_hf.text.words import normalise

_ONE_WORD = regex.compile(r"[\p{L}\p{M}']+")
_ENOUGH = 200  # uses in the training text, to judge a word by
_RARELY = 1 / 1000  # of those uses, at the edge of a keyphrase
_SHORT = 3  # letters
# They start many terms, whose hyphen some texts lack: two phase flow.
_USABLE = frozenset(["two", "three", "four", "six", "well", "few", "many", "over", "out", "past"])


def sort_stop_words(
    published: Iterable[str],
    closed: Collection[str],
    language: str,
    in_text: Mapping[str, int],
    at_edges: Counter[str],
) -> StopWords:
    """Published lists also hold such words as "system" and "government", which must stay usable.

    A function word is one that keyphrases hardly ever have at an edge, and that is of a `closed`
    class or common in the training text. Where no class is known, short words stand in.
    """
    ours = set(closed)
    if language == ENGLISH:  # whose "w" for "with" would make a Polish title look English
        ours = {word for word in ours if len(word) > 1}.union(STOP_WORDS)
    sorted_words = StopWords(function=[], common=[])
    for word in sorted({*map(normalise, published), *ours}):
        if _ONE_WORD.fullmatch(word):
            uses = in_text.get(word, 0)
            likely = word in ours or (len(word) <= _SHORT and not ours)
            rare = at_edges[word] <= max(uses * _RARELY, 2 if word in ours else 0)
            rare &= not (language == ENGLISH and word in _USABLE)
            sorted_words["function" if rare and (likely or uses >= _ENOUGH) else "common"] += [word]
    return sorted_words
