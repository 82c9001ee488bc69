"""Which of a vocabulary's languages a text could be in, and how many texts were in none."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.schema.vocabulary import Vocabulary
from keyphrase_hf.text.languages import ENGLISH, FUNCTION, UNDETERMINED, Language
from keyphrase_hf.text.words import LOWER, UPPER, Text
from keyphrase_hf.tokenization.lexicon import Lexicon

SHORT = 30  # words, which are too few to tell a language by
RIVALS = 2  # languages that are tried beside the detected one: each costs an index
LEAST_STOP_WORDS = 0.8  # as a share of the detected language's
_START = 4  # letters that a word mostly shares with its inflections
_STRAY = 10_000  # a letter that is rarer than one in so many is in loan words alone
logger = logging.getLogger(__name__)


class ForeignList(list[Keyphrase]):
    """A result that carries its text's language out of a worker process, to be counted."""

    def __init__(self, keyphrases: list[Keyphrase], language: str) -> None:
        super().__init__(keyphrases)
        self.language = language


def counting_foreign(lists: Iterator[list[Keyphrase]]) -> Iterator[list[Keyphrase]]:
    """The same lists, and at their end a warning if the vocabulary lacked any text's language."""
    languages: Counter[str] = Counter()
    total = 0
    try:
        for found in lists:
            total += 1
            if isinstance(found, ForeignList):
                languages[found.language] += 1
            yield list(found)
    finally:
        if languages:
            logger.warning(
                "%d of %d text(s) are in a language that the vocabulary has no labels in (%s), so "
                "few concepts were found for them. To match across languages, use --encoder "
                "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 (or encoder=).",
                *(languages.total(), total),
                ", ".join(f"{code}: {count}" for code, count in languages.most_common()),
            )


class _Spelling(NamedTuple):
    """Of one language's labels."""

    words: set[str]  # and their starts
    letters: set[str]


class LabelLanguages:
    def __init__(self, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        self.vocabulary, self.lexicon, self.used = vocabulary, lexicon, vocabulary.languages
        self.main = ENGLISH if ENGLISH in self.used else self.used.most_common(1)[0][0] or ENGLISH
        self._spelling = cache(self._read_spelling)

    def __getitem__(self, code: str) -> Language:
        """By which to read labels. Any code will do."""
        try:
            return self.lexicon.languages[code]
        except ValueError:
            return self.lexicon.languages[UNDETERMINED]

    def has(self, code: str) -> bool:
        """A label with no language is in any."""
        return code != UNDETERMINED and (code in self.used or "" in self.used)

    def possible(self, text: Text, stated: bool) -> list[str]:
        """The likeliest first. With `stated`, the caller has named the text's language."""
        code = text.language.code
        own = [code] if self.has(code) else []
        if code != UNDETERMINED and (stated or (own and len(text) >= SHORT)):
            return own
        if "" in self.used and len(self.used) == 1:
            shown = own and _stop_words(_plain_words(text), text.language)[1] > 1
            return own if shown else list(dict.fromkeys([*own, ENGLISH]))
        likeliest = self.likeliest(text)
        own = [code] if own and self._could_be(text, code, likeliest) else []
        words = [word for word in text.words if word not in text.language.kinds]
        rivals = (other for other in (self.main, *self.used) if other not in ("", code))
        shared = Counter({other: self._shared(words, other) for other in rivals})
        least = self._shared(words, code) if own else 0
        likely = (other for other, count in shared.most_common() if count >= least)
        return [*own, *islice((c for c in likely if self._could_be(text, c, likeliest)), RIVALS)]

    def likeliest(self, text: Text) -> Language:
        """The reader leans to English in a short text. This heeds two stop words more."""
        if len(text) >= SHORT:
            return text.language
        words, known = _plain_words(text), map(self.__getitem__, self.lexicon.stop_words)
        best = max(
            (text.language, *known), key=lambda it: (_stop_words(words, it)[1], -len(it.kinds))
        )
        lead = _stop_words(words, best)[1] - _stop_words(words, text.language)[1]
        return best if lead > 1 else text.language

    def _shared(self, words: list[str], code: str) -> int:
        known = self._spelling(code).words
        return sum((word in known) + (word[:_START] in known) for word in words)

    def _could_be(self, text: Text, code: str, likeliest: Language) -> bool:
        """By its letters and function words, or else by its other words, as in "de novo banks"."""
        language = self[code]
        if language is likeliest and language.code != UNDETERMINED:
            return True
        (known, letters), words = self._spelling(code), _plain_words(text)
        alien = sum(not letters.issuperset(word) for word in words)
        if alien > len(words) / SHORT:
            return False
        here, there = _stop_words(words, language), _stop_words(words, likeliest)
        if all(count >= LEAST_STOP_WORDS * other for count, other in zip(here, there, strict=True)):
            return True
        terms = self.lexicon.ids(code)
        long = [word for word in words if len(word) > _START]
        own = sum(w in known or w[:-1] in known or (language.stem(w),) in terms for w in long)
        return there[1] <= 2 and own > len(long) / 2

    def _read_spelling(self, code: str) -> _Spelling:
        labels = (label for c in self.vocabulary.concepts for label in c.preferred + c.alternative)
        texts = " ".join(label.text for label in labels if label.language in (code, "")).lower()
        words = set(re.findall(r"[^\s,()/-]+", texts))
        usual = {letter for letter, count in Counter(texts).items() if count > len(texts) / _STRAY}
        letters = usual.union(*self[code].kinds, map(chr, range(128)))
        return _Spelling(words | {word[:_START] for word in words}, letters)


def _plain_words(text: Text) -> list[str]:
    """Names, which have capitals, may be in any language."""
    cases = text.shapes.cases.tolist()
    words = [word for word, case in zip(text.words, cases, strict=True) if case == LOWER]
    return text.words if cases.count(UPPER) > len(cases) / 2 else words


def _stop_words(words: list[str], language: Language) -> tuple[int, int]:
    """How many are on its list, and how many of those are function words."""
    kinds = [language.kinds[word] for word in words if word in language.kinds]
    return len(kinds), kinds.count(FUNCTION)
