"""Reads Universal Dependencies treebanks, for their function words and their inflections."""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import stopwordsiso

from keyphrase_hf.text.words import normalise

_CLOSED = {"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"}
_LEAST_SHARE = 0.9


class Token(NamedTuple):
    id: int
    form: str
    lemma: str
    tag: str
    features: dict[str, str]
    head: int
    relation: str


def sentences(path: Path) -> Iterator[list[Token]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for is_word, group in groupby(lines, lambda line: line[0].isdigit()):
            if is_word:
                rows = (line.rstrip("\n").split("\t") for line in group)
                yield [_token(row) for row in rows if row[0].isdigit()]


def function_words(folder: Path) -> dict[str, set[str]]:
    """By language, the words that are nearly always of a closed class.

    One that no stop list has needs more uses. Chinese "particles" include suffixes such as 寺, and
    Korean "conjunctions" any noun with an "and" joined to it.
    """
    found = {}
    for path in sorted(folder.glob("*.conllu.gz")):
        language = path.name.split(".")[0]
        listed = set(map(normalise, stopwordsiso.stopwords(language)))
        closed: dict[str, Counter[bool]] = defaultdict(Counter)
        for token in chain.from_iterable(sentences(path)):
            word = normalise(token.form)
            doubtful = word not in listed and (token.tag == "PART" or "+" in token.lemma)
            closed[word][token.tag in _CLOSED and not doubtful] += 1
        found[language] = {
            word
            for word, uses in closed.items()
            if uses[True] >= max(2 if word in listed else 5, _LEAST_SHARE * uses.total())
        }
    return found


def _token(row: list[str]) -> Token:
    number, form, lemma, tag, _, features, head, relation = row[:8]
    pairs = dict(pair.split("=", 1) for pair in features.split("|") if "=" in pair)
    return Token(int(number), form, lemma, tag, pairs, int(head), relation)
