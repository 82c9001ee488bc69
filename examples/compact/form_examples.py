"""Mentions of phrases with their dictionary forms, from four sources, and the words known."""

import random
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from german_forms import GermanPhrases, declined_lines
from treebank_forms import noun_phrases
from treebanks import sentences

from keyphrase_hf.schema.document import Source
from keyphrase_hf.text.words import Gap, Text, split_words
from keyphrase_hf.tokenization.piece_reader import PieceReader

Row = dict[str, Any]
# Where an example is from. `Forms` writes as the first does.
GIVEN, TREEBANK, LABELS, ARTICLES = "", "treebank", "labels", "articles"
_WRITTEN = Path(__file__).with_name("written_forms.txt")
_MARKED = re.compile(r"\[([^]=]+)=?([^]]*)\]")
_SENTENCES = 8  # of a treebank, read as one text


class Example(NamedTuple):
    source: str
    starts: list[int]
    form: list[str]  # in lower case


class Passage(NamedTuple):
    text: Text
    examples: list[Example]
    labels: list[list[str]]  # in dictionary form, whether the text has them or not


def given(row: Row, reader: PieceReader) -> Passage:
    """A row whose `forms` are those of its `keyphrases`, which are spelt as in its text."""
    text, examples = _read(row, reader), []
    forms = list(map(split_words, row["forms"]))
    for phrase, form in zip(reader.read(row["keyphrases"], row["language"]), forms, strict=True):
        starts = _mentions(text, phrase.stems)
        exact = [start for start in starts if text.words[start : start + len(form)] == phrase.words]
        if exact and len(phrase) == len(form):
            examples.append(Example(GIVEN, _first(exact[0], starts), form))
    return Passage(text, examples, forms)


def written_rows(code: str) -> Iterator[Row]:
    for line in [*_WRITTEN.read_text(encoding="utf-8").splitlines(), *declined_lines()]:
        language, _, text = line.partition(" ")
        if language == code:
            pairs = _MARKED.findall(text)
            yield {
                "title": "",
                "abstract": _MARKED.sub(r"\1", text),
                "language": code,
                "keyphrases": [phrase for phrase, _ in pairs],
                "forms": [form or phrase for phrase, form in pairs],
            }


def from_labels(row: Row, reader: PieceReader, chance: random.Random) -> Passage:
    """People label in dictionary form, though not always in the text's number."""
    text, labels = _read(row, reader), reader.read(row["keyphrases"], row["language"])
    examples = [
        Example(LABELS, _first(chance.choice(starts), starts), label.words)
        for label in labels
        if (starts := _mentions(text, label.stems))
    ]
    return Passage(text, examples, [label.words for label in labels])


def with_articles(passages: list[Passage]) -> list[Passage]:
    """German passages, with the examples that their articles give."""
    phrases = GermanPhrases([passage.text for passage in passages])
    for text, examples, _ in passages:
        for start, form in phrases.of(text):
            starts = _first(start, _mentions(text, text.stems[start : start + 2]))
            examples.append(Example(ARTICLES, starts, form))
    return passages


def from_treebank(path: Path, code: str, reader: PieceReader) -> Iterator[Passage]:
    parsed = list(noun_phrases(code, list(sentences(path))))
    for i in range(0, len(parsed), _SENTENCES):
        written: list[str] = []
        phrases = []
        for words, of_sentence in parsed[i : i + _SENTENCES]:
            phrases += [(len(written) + start, forms) for start, forms in of_sentence]
            written += words
        [text] = reader.read([" ".join(written)], code)
        offsets = [0, *accumulate(len(word) + 1 for word in written)]
        examples = []
        for first, forms in phrases:
            start, end = text.word_at(offsets[first]), text.word_at(offsets[first + len(forms)])
            form = split_words(" ".join(forms))
            if form and len(form) == end - start:
                starts = _first(start, _mentions(text, text.stems[start:end]))
                examples.append(Example(TREEBANK, starts, form))
        yield Passage(text, examples, [example.form for example in examples])


def _read(row: Row, reader: PieceReader) -> Text:
    source: Source = {"title": row["title"], "abstract": row["abstract"]}
    return reader.read([source], row["language"])[0]


def _mentions(text: Text, stems: tuple[str, ...]) -> list[int]:
    size = len(stems)
    return [
        i
        for i, stem in enumerate(text.stems if size and stems[0] in text.stems else ())
        if stem == stems[0]
        and text.stems[i : i + size] == stems
        and (size == 1 or text.gaps[i + 1 : i + size].max() <= Gap.JOINER)
    ]


def _first(start: int, starts: list[int]) -> list[int]:
    return [start, *(other for other in starts if other != start)]
