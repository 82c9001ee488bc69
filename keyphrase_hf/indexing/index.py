"""A vocabulary's labels in one language, laid out for matching."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from keyphrase_hf.indexing.ragged import Ragged
from keyphrase_hf.indexing.terms import other_forms
from keyphrase_hf.schema.vocabulary import Vocabulary
from keyphrase_hf.text.keys import WordKeys, written
from keyphrase_hf.text.languages import FUNCTION, Language
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Gap
from keyphrase_hf.tokenization.piece_reader import PieceReader

_SIMPLE = re.compile(r"[A-Za-z]{1,64}(?:[ -][A-Za-z]{1,64})*")  # it needs no word reader
_VERB_ENDING = re.compile(r"(?<=\w{4})(?:at(?:ion|ing|ed?)|ing|ed|(?<=iz)e)$")  # etched, etching
_ACRONYM = re.compile(r"[A-Z](?:[A-Za-z]{0,3}[A-Z])?s?")
SYMBOL = re.compile(r"[A-Z][a-z]")  # "Ca" is neither "ca" nor "CA"


class Form(NamedTuple):
    """One way to write one concept."""

    concept: int
    label: str
    words: tuple[str, ...]
    preferred: bool
    capitals: bool  # "WHO" is not "who"
    punctuated: bool  # so its match may cross punctuation
    qualifier: str  # that its label has, and it lacks


Match = tuple[int, int, list[Form]]


class TermTable(NamedTuple):
    rows: dict[str, int]
    shares: Ragged  # of each term in each concept's label: more for a rarer one
    commonness: np.ndarray  # of each label's terms, among all labels


class ConceptIndex:
    """Concepts are known by their places in the vocabulary. `language` reads `code`'s labels."""

    def __init__(
        self, vocabulary: Vocabulary, reader: PieceReader, code: str, language: Language
    ) -> None:
        self.concepts, self.reader = vocabulary.concepts, reader
        self.code, self.language = code, language
        labels = [concept.labels_in(code) for concept in self.concepts]
        self.shown = [of_concept[0] for of_concept in labels]
        used = vocabulary.languages
        self.lent = np.zeros(len(labels), bool)  # whether its labels are in a foreign language
        if code in used and used[code] + used[""] < len(labels) / 2:  # a translation is only begun
            self.lent[:] = [not concept.has_label_in(code) for concept in self.concepts]
        self._shouted = _all_in_capitals(self.shown)

        self.first: list[Form] = []  # each one's first label, if it can help it no acronym
        every: list[Form] = []
        taken = set(map(str.casefold, chain.from_iterable(labels)))
        for concept, of_concept in enumerate(labels):
            # "Germany" is not "Germany (until 1945)" if it is a label in its own right.
            derived = chain.from_iterable(map(other_forms, of_concept))
            texts = [(text, "") for text in of_concept]
            texts += [form for form in derived if form[0].casefold() not in taken]
            # A lone letter is seldom the element that it may stand for.
            forms = [
                self._form(concept, text, not rank, qualifier)
                for rank, (text, qualifier) in enumerate(texts)
                if not rank or len(text) > 1 or not text.isascii() or qualifier
            ]
            forms.sort(key=attrgetter("capitals"))
            self.first.append(forms[0])
            every += forms

        self.keys = WordKeys({word: language.code for form in every for word in form.words})
        self.root = lru_cache(maxsize=1 << 16)(lambda word: language.stem(self.term(word)))
        self.lone = lru_cache(maxsize=1 << 16)(self._lone)
        self.forms: dict[str, list[Form]] = {}  # by key
        self.starts: set[str] = set()  # the keys of their first words
        for form in every:
            self.forms.setdefault(self.keys.phrase(form.words, language.code), []).append(form)
            if len(form.words) > 1 or not form.label.isascii():
                self.starts.update(self.keys.starts(form.words, language.code))
        self.forms.pop("", None)

    def __len__(self) -> int:
        return len(self.concepts)

    def _form(self, concept: int, label: str, preferred: bool, qualifier: str) -> Form:
        words, punctuated = self.read(label)
        capitals = len(words) == 1 and (
            bool(not self._shouted and _ACRONYM.fullmatch(label))
            or bool(not preferred and SYMBOL.fullmatch(label))
            or self.language.kinds.get(words[0]) == FUNCTION
        )
        return Form(concept, label, words, preferred, capitals, punctuated, qualifier)

    def read(self, phrase: str) -> tuple[tuple[str, ...], bool]:
        """Its words, and whether punctuation parts them."""
        if self.language.code != "tr" and _SIMPLE.fullmatch(phrase):
            return tuple(phrase.lower().replace("-", " ").split()), False
        text = self.reader.read([phrase], self.language.code)[0]
        return tuple(written(text)), len(text) > 1 and text.gaps[1:-1].max() > Gap.JOINER

    def term(self, word: str) -> str:
        """What it shares with its spellings and inflections. `root` is shared by all its kin."""
        return self.keys.word(word, self.language.code)

    def _lone(self, word: str) -> str:
        """Its root as a whole label, where no second word tells organs from organizations."""
        return "=" + _VERB_ENDING.sub("-", self.keys.phrase([word], self.language.code))

    def key(self, phrase: str) -> Key:
        return tuple(map(self.term, self.read(phrase)[0]))

    def labelled(self, phrase: str) -> list[int]:
        """The concepts that have it as a label."""
        forms = self.forms.get(self.keys.phrase(self.read(phrase)[0], self.language.code), ())
        return [form.concept for form in forms]

    def content(self, concept: int) -> list[str]:
        form = self.first[concept]
        return [] if form.capitals else self.content_of(form.words)

    def content_of(self, words: Sequence[str]) -> list[str]:
        kinds = self.language.kinds
        return [word for word in words if kinds.get(word) != FUNCTION]

    def matches(self, words: Sequence[str]) -> Iterator[Match]:
        """The start and end of each run of `words` that is a label, with that label's forms."""
        runs = self.keys.runs(words, self.language.code, self.forms, self.starts)
        return ((start, end, self.forms[key]) for start, end, key in runs)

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
    def uses(self) -> Counter[str]:
        """How many concepts have each root in their first label."""
        return Counter(chain.from_iterable(self.roots))

    @cached_property
    def roots(self) -> list[dict[str, str]]:
        """Of each first label's content words, with those words."""
        return [{self.root(word): word for word in self.content(i)} for i in range(len(self))]

    @cached_property
    def term_table(self) -> TermTable:
        rows: dict[str, int] = {}
        cells = [
            (
                rows.setdefault(root if len(own) > 1 else self.lone(word), len(rows)),
                i,
                self.uses[root],
            )
            for i, own in enumerate(self.roots)
            for root, word in own.items()
        ]
        (terms, concepts, uses), size = np.array(cells, int).reshape(-1, 3).T, len(self)
        rarity = 1 / np.log(uses + 3)
        shares = rarity / np.bincount(concepts, rarity)[concepts]
        lengths = np.bincount(concepts, minlength=size)
        commonness = np.bincount(concepts, np.log(uses), size) / lengths.clip(min=1)
        return TermTable(rows, Ragged(terms, concepts, shares, (len(rows), size)), commonness)


def _all_in_capitals(labels: list[str]) -> bool:
    """As some vocabularies are, unlike a list of acronyms."""
    upper = list(filter(str.isupper, labels))
    return len(upper) > 0.9 * len(labels) and not all(map(_ACRONYM.fullmatch, upper))
