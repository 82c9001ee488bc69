"""One key for "the same word": its spellings and inflections, and no other word with its stem."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import accumulate

from keyphrase_hf.text.inflections import NOT_PLURALS, bases, without_particles
from keyphrase_hf.text.languages import ENGLISH, UNDETERMINED
from keyphrase_hf.text.spelling import lower_cases, parts, rules_for, spelt, without_accents
from keyphrase_hf.text.words import LOWER, UPPER, Gap, Text

_SYLLABLE = 7  # letters. In so short a word, the accent may be all that tells it from another.


class WordKeys:
    """Keys that bring any word together with the `known` ones, each given with its language.

    Rules alone cannot tell that "bases" is "base" while "viruses" is "virus", or where a Hebrew
    word starts. So they guess, and the known words decide. A key need not be a real word.
    """

    def __init__(self, known: Mapping[str, str]) -> None:
        words = {part: rules_for(part, code) for w, code in known.items() for part in parts(w)}
        self._accented: dict[tuple[str, str], set[str]] = defaultdict(set)
        for word, code in words.items():
            if not word.isascii() and len(word) <= _SYLLABLE:
                self._accented[without_accents(word.lower()), code].add(spelt(word.lower(), "vi"))
        self._keys: dict[str, str] = {}
        self._known: dict[tuple[str, str], str] = {}
        every = [(self._forms(*pair), pair) for pair in words.items()]
        for forms, pair in sorted(every, key=lambda w: (len(w[0]) > 1, len(w[0][0]), w)):
            if key := self._found(forms):
                self._keys[forms[0]] = key
            else:
                self._keys |= dict.fromkeys(forms, key := _likeliest(forms, pair[1]))
            self._known[pair] = key
        self.word = lru_cache(maxsize=1 << 16)(self._word)

    def phrase(self, words: Sequence[str], language: str) -> str:
        if len(words) == 1 and words[0].lower() in NOT_PLURALS:
            return spelt(words[0].lower(), ENGLISH)
        keys = [self.word(word, language) for word in words]
        return keys[0] if len(keys) == 1 else join(keys)

    def starts(self, words: Sequence[str], language: str) -> Iterator[str]:
        """The keys of a phrase's first word, first two words and so on, short of all."""
        firsts = [part for word in words for part in parts(word)][:-1]
        return accumulate((self.word(part, language) for part in firsts), _joined)

    def runs(
        self, words: Sequence[str], language: str, keys: Container[str], starts: Container[str]
    ) -> Iterator[tuple[int, int, str]]:
        """The start, end and key of each run of `words` that has one of some phrases' `keys`.

        `starts` are theirs too. A run may have more words: see `may_be_one`.
        """
        terms = [self.word(word, language) for word in words]
        for start, key in enumerate(terms):
            alone = self.phrase([words[start]], language) if words[start] in NOT_PLURALS else key
            if alone in keys:
                yield start, start + 1, alone
            end = start + 1
            while key and end < len(terms) and (end == start + 1 or key in starts):
                key, end = _joined(key, terms[end]), end + 1
                if key in keys:
                    yield start, end, key

    def _word(self, word: str, language: str) -> str:
        if key := self._known.get((word, language)):
            return key
        if len(split := parts(word)) != 1:
            return join([self.word(part, language) for part in split])
        word, code = split[0], rules_for(split[0], language)
        forms = self._forms(word, code)
        cuts = (self._found(self._forms(cut, code)) for cut in without_particles(forms[0], code))
        return self._found(forms) or next(filter(None, cuts), "") or _likeliest(forms, code)

    def _forms(self, word: str, language: str) -> list[str]:
        """The word, and then those that it may be a form of, each in one spelling."""
        forms = lower_cases(word, language)
        forms += [base for lower in forms for base in bases(lower, language)]
        return [*dict.fromkeys(self._spelt(form, language) for form in forms)]

    def _spelt(self, word: str, language: str) -> str:
        """With its accents, as in Vietnamese, if a known word has the same letters with others."""
        twins = not word.isascii() and self._accented.get((without_accents(word), language))
        return spelt(word, "vi" if twins and twins != {spelt(word, "vi")} else language)

    def _found(self, forms: list[str]) -> str | None:
        return next(filter(None, map(self._keys.get, forms)), None)


def _likeliest(forms: list[str], language: str) -> str:
    """In English the singular, so that "datasets" meets "data sets"."""
    return forms[:2][-1] if language in (ENGLISH, UNDETERMINED) else forms[0]


def may_be_one(text: Text, start: int, end: int) -> bool:
    """Whether words may be the parts of one: "e-mail" and "health care", but not "in formation"."""
    words, gaps = text.words[start:end], text.gaps[start + 1 : end]
    if text.language.code == "de" and text.shapes.cases[end - 1] == LOWER:  # a verb follows
        return False
    is_long = (len(word) > 3 or word.isdigit() or not word.isascii() for word in words)
    return all(gaps == Gap.HYPHEN) or all(is_long) or text.shapes.cases[start] == UPPER


def written(text: Text) -> list[str]:
    """Its words in lower case, but for Turkish ones whose capital I that would blur."""
    if text.language.code != "tr":
        return text.words
    cases = text.shapes.cases.tolist()
    return [w if cases[i] == LOWER else text.spelling(i, 1) for i, w in enumerate(text.words)]


def join(keys: Sequence[str]) -> str:
    return reduce(_joined, keys, "")


def _joined(before: str, key: str) -> str:
    """With no space, so that "e-mail" is "email"; but "1 2" is not 12, nor "cyclin G" cycling."""
    numbers = before[-1:].isdigit() and key[:1].isdigit()
    letter = len(key) == 1 and "a" <= key <= "z" and len(before) > 3
    return f"{before} {key}" if numbers or letter else before + key
