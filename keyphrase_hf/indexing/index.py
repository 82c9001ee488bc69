"""A vocabulary's labels in one language, laid out for matching."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from keyphrase_hf.indexing.ragged import Ragged
from keyphrase_hf.indexing.terms import other_forms, word_keys
from keyphrase_hf.schema.vocabulary import Vocabulary
from keyphrase_hf.text.languages import ENGLISH, FUNCTION, UNDETERMINED, Language
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import LOWER, Gap, Text
from keyphrase_hf.tokenization.piece_reader import PieceReader

_SIMPLE = re.compile(r"[A-Za-z]{1,64}(?:[ -][A-Za-z]{1,64})*")  # it needs no word reader
_ACRONYM = re.compile(r"[A-Z]{1,5}s?")


class Form(NamedTuple):
    """One way to write one concept."""

    concept: int
    words: tuple[str, ...]
    preferred: bool
    capitals: bool  # "WHO" is not "who"
    punctuated: bool  # so its match may cross punctuation


class Mention(NamedTuple):
    start: int
    size: int
    form: Form
    exact: bool  # the same words but for number: "organs" is not quite "organization"
    nested: bool  # inside a longer one


class TermTable(NamedTuple):
    rows: dict[str, int]
    shares: Ragged  # of each term in each concept's label: more for a rarer one
    commonness: np.ndarray  # of each label's terms, among all labels


class ConceptIndex:
    """Concepts are known by their places in the vocabulary."""

    def __init__(self, vocabulary: Vocabulary, reader: PieceReader, language: Language) -> None:
        self.concepts, self.reader, self.language = vocabulary.concepts, reader, language
        self.term, self.singular = word_keys(language)
        labels = [concept.labels_in(language.code) for concept in self.concepts]
        self.shown = [of_concept[0] for of_concept in labels]
        self._shouted = _all_in_capitals(self.shown)

        self.content: list[list[str]] = []  # the words of each one's first label that is no acronym
        self.forms: dict[Key, list[Form]] = {}
        taken = set(map(str.casefold, chain.from_iterable(labels)))
        for concept, of_concept in enumerate(labels):
            # "Germany" is not "Germany (until 1945)" if it is a label in its own right.
            derived = chain.from_iterable(map(other_forms, of_concept))
            texts = [*of_concept, *(text for text in derived if text.casefold() not in taken)]
            forms = [self._form(concept, text, not rank) for rank, text in enumerate(texts)]
            forms.sort(key=attrgetter("capitals"))
            self.content.append([] if forms[0].capitals else self.content_of(forms[0].words))
            for form in forms:
                homonyms = self.forms.setdefault(tuple(map(self.term, form.words)), [])
                if not homonyms or homonyms[-1].concept != concept:
                    homonyms.append(form)
        self.forms.pop((), None)
        self.prefixes = {key[:size] for key in self.forms for size in range(1, len(key))}

    def __len__(self) -> int:
        return len(self.concepts)

    def _form(self, concept: int, label: str, preferred: bool) -> Form:
        words, punctuated = self.read(label)
        capitals = len(words) == 1 and (
            bool(not self._shouted and _ACRONYM.fullmatch(label))
            or self.language.kinds.get(words[0]) == FUNCTION
        )
        return Form(concept, words, preferred, capitals, punctuated)

    def read(self, phrase: str) -> tuple[tuple[str, ...], bool]:
        """Its words, and whether punctuation parts them."""
        if _SIMPLE.fullmatch(phrase):
            return tuple(phrase.lower().replace("-", " ").split()), False
        text = self.reader.read([phrase], self.language.code)[0]
        return tuple(text.words), len(text) > 1 and text.gaps[1:-1].max() > Gap.JOINER

    def key(self, phrase: str) -> Key:
        return tuple(map(self.term, self.read(phrase)[0]))

    def content_of(self, words: Sequence[str]) -> list[str]:
        kinds = self.language.kinds
        return [word for word in words if kinds.get(word) != FUNCTION]

    def matches(self, terms: Key) -> Iterator[tuple[int, int, list[Form]]]:
        """The start and end of each run of `terms` that is a label, with that label's forms."""
        forms, prefixes = self.forms, self.prefixes
        for start in range(len(terms)):
            for end in range(start + 1, len(terms) + 1):
                key = terms[start:end]
                if key in forms:
                    yield start, end, forms[key]
                if key not in prefixes:
                    break

    def mentions(self, text: Text, terms: Key) -> list[Mention]:
        """In the text's order, the longer first."""
        gaps, cases, kinds = text.gaps.tobytes(), text.shapes.cases.tobytes(), text.kinds.tobytes()
        found, reach = [], (0, 0)
        for start, end, forms in sorted(self.matches(terms), key=lambda m: (m[0], -m[1])):
            parted = max(gaps[start + 1 : end], default=0) > Gap.JOINER
            empty = end - start == 1 and kinds[start] == FUNCTION
            if empty or start < text.title_length < end:
                continue
            written = list(map(self.singular, text.words[start:end]))
            for form in forms:
                exact = written == list(map(self.singular, form.words))
                if form.capitals and (cases[start] == LOWER or not exact):
                    continue
                if parted and not form.punctuated:
                    continue
                reach = (start, end) if end > reach[1] else reach
                found.append(Mention(start, end - start, form, exact, reach != (start, end)))
        return found

    @cached_property
    def links(self) -> Ragged:
        """Both ways, whichever way the file states them."""
        numbers = {concept.id: i for i, concept in enumerate(self.concepts)}
        sources = np.arange(len(self)).repeat([len(concept.links) for concept in self.concepts])
        targets = np.array([numbers.get(to, -1) for c in self.concepts for to in c.links], int)
        pairs = np.array([sources, targets])[:, (targets >= 0) & (targets != sources)]
        cells = np.unique(pairs * len(self) + pairs[::-1])
        return Ragged(*np.divmod(cells, len(self)), 1, (len(self), len(self)))

    @cached_property
    def term_table(self) -> TermTable:
        rows: dict[str, int] = {}
        cells = [
            (rows.setdefault(term, len(rows)), concept)
            for concept, words in enumerate(self.content)
            for term in dict.fromkeys(map(self.term, words))
        ]
        terms, concepts = np.array(cells, int).reshape(-1, 2).T
        uses, size = np.bincount(terms)[terms], len(self)
        rarity = 1 / np.log(uses + 3)
        shares = rarity / np.bincount(concepts, rarity)[concepts]
        lengths = np.bincount(concepts, minlength=size)
        commonness = np.bincount(concepts, np.log(uses), size) / lengths.clip(min=1)
        return TermTable(rows, Ragged(terms, concepts, shares, (len(rows), size)), commonness)


def label_language(vocabulary: Vocabulary, reader: PieceReader, of_text: Language) -> Language:
    """The text's, unless the vocabulary has no label in it."""
    known, used = reader.lexicon.languages, vocabulary.languages
    if of_text.code in used or (used[""] and of_text.code != UNDETERMINED):
        return of_text
    try:
        return known[ENGLISH if ENGLISH in used else used.most_common(1)[0][0] or ENGLISH]
    except ValueError:
        return known[UNDETERMINED]


def _all_in_capitals(labels: list[str]) -> bool:
    """As some vocabularies are, unlike a list of acronyms."""
    upper = list(filter(str.isupper, labels))
    return len(upper) > 0.9 * len(labels) and not all(map(_ACRONYM.fullmatch, upper))
