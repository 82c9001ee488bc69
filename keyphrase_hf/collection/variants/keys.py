"""Gives the variants of a phrase one key."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from keyphrase_hf.checkpoints.languages import language_of
from keyphrase_hf.text.acronyms import find_acronyms
from keyphrase_hf.text.inflections import NOT_PLURALS
from keyphrase_hf.text.keys import WordKeys, join
from keyphrase_hf.text.languages import ENGLISH, UNDETERMINED
from keyphrase_hf.text.spelling import split

from .capitals import Capitals, is_shouted

_PLURAL_ACRONYM = re.compile(r"\w{0,12}[A-Z]\w{0,12}[A-Z\d]s")
_CASE_MATTERS = re.compile(r"[A-Z][a-z]")  # Mg is not MG
_BRACKETED = re.compile(r"(?P<before>[^()]+?) ?\((?P<inside>[^()]+)\)(?P<after>[^()]*)")
_USUAL_FORM = 0.1  # of the commonest definition's count; a rarer one is an author's own, or a slip
_USUAL_SHARE = 0.75  # of an acronym's definitions, for it to hold where there is none


class Variants:
    """Case, plurals, hyphens, spelling and acronyms, as one collection uses them."""

    def __init__(self, texts: Sequence[str], lists: Sequence[Sequence[str]]) -> None:
        self._texts = texts
        self._shouted = list(map(is_shouted, lists))
        definitions = [
            find_acronyms(". ".join([text, *(phrase for phrase in phrases if "(" in phrase)]))
            for text, phrases in zip(texts, lists, strict=True)
        ]
        self._capitals = Capitals(texts, lists, set().union(*definitions))
        self._languages: dict[str, str] = {}  # of each word; English if any English text has it
        for text, phrases, defined in zip(texts, lists, definitions, strict=True):
            words = split(" ".join([*phrases, *defined.values()]))
            if all(self._languages.get(word) == ENGLISH for word in words):
                continue
            language = language_of(text, sure=False) or UNDETERMINED
            for word in words:
                if language == ENGLISH or self._languages.get(word, UNDETERMINED) == UNDETERMINED:
                    self._languages[word] = language
        self._word_keys = WordKeys(self._languages)
        self._keys: dict[str, str] = {}
        self._words: dict[str, str] = {}

        self._written: dict[str, list[tuple[str, str]]] = defaultdict(list)  # short and long
        for defined in definitions:
            for short, long in defined.items():
                self._written[self.key(long)].append((short, long))
        self._definitions = [
            {self.key(short): self.key(long) for short, long in defined.items()}
            for defined in definitions
        ]
        self._senses: dict[str, Counter[str]] = defaultdict(Counter)
        for defined in self._definitions:
            for short, long in defined.items():
                self._senses[short][long] += 1
        self._usual = {
            short: usual for short, senses in self._senses.items() if (usual := _usual(senses))
        }
        self._spelt_out = self._spell_out({phrase for phrases in lists for phrase in phrases})

    def key(self, phrase: str) -> str:
        """The key of its letters alone. It is empty if the phrase has no word."""
        if (key := self._keys.get(phrase)) is None:
            key = self._keys[phrase] = self._new_key(split(long_and_short(phrase)[0]))
        return key

    def meaning(self, phrase: str, document: int | None = None) -> str:
        """The key of what it stands for, in one document or else in most."""
        if document is None:
            key = self.key(phrase)
            return self._usual.get(key) or self._spelt_out.get(key, key)
        if self._capitals.has_two_senses(phrase):
            phrase = self._capitals.respell(phrase, self._texts[document], self._shouted[document])
        key = self.key(phrase)
        if key not in self._senses:
            return self._spelt_out.get(key, key)
        own, usual = self._definitions[document].get(key), self._usual.get(key)
        if own:
            return usual if usual and _is_one_sense(own, usual) else own
        return usual or key

    def long_form(self, key: str) -> str | None:
        """As texts most often spell it out beside its acronym."""
        return Counter(self._written[key]).most_common(1)[0][0][1] if key in self._written else None

    def defined_forms(self, key: str) -> list[str]:
        """Its usual acronyms and long forms in the texts. "Lira" for liraglutide is neither."""
        if key not in self._written:
            return []
        pairs = Counter(self._written[key]).most_common()
        return [
            form
            for (short, long), count in pairs
            if count >= _USUAL_FORM * pairs[0][1] and not long.lower().startswith(short.lower())
            for form in (short, long)
        ]

    def _new_key(self, words: list[str]) -> str:
        if len(words) == 1:
            [word] = words
            is_acronym = word.isupper() and self._capitals.has_two_senses(word)
            if is_acronym or _CASE_MATTERS.fullmatch(word):
                return word
            if _PLURAL_ACRONYM.fullmatch(word) and word[:-1].isupper():
                return self._new_key([word[:-1]])
            if word.lower() in NOT_PLURALS:
                return self._word_keys.phrase(words, ENGLISH)
        return join(list(map(self._word, words)))

    def _word(self, word: str) -> str:
        if (key := self._words.get(word)) is None:
            if _PLURAL_ACRONYM.fullmatch(word):
                key = self._word(word[:-1])
            elif self._capitals.is_mostly_acronym(word):
                key = word.casefold()
            else:
                key = self._word_keys.word(word, self._languages.get(word, UNDETERMINED))
            self._words[word] = key
        return key

    def _spell_out(self, phrases: set[str]) -> Mapping[str, str]:
        """From "ICU stay" to "intensive care unit stay", where the collection has both."""
        keys = set(map(self.key, phrases))
        spelt_out = {}
        for phrase in sorted(phrase for phrase in phrases if not phrase.islower()):
            words = split(phrase)
            if len(words) > 1 and any(map(self._acronym_key, words)):
                long = join([self._acronym_key(word) or self._word(word) for word in words])
                if long != self.key(phrase) and long in keys:
                    spelt_out[self.key(phrase)] = long
        return spelt_out

    def _acronym_key(self, word: str) -> str | None:
        return None if word[1:] == word[1:].lower() else self._usual.get(self.key(word))


def long_and_short(phrase: str) -> list[str]:
    """Both forms of "intensive care unit (ICU)" or "ICU (intensive care unit)"; else the phrase."""
    if "(" in phrase and (parts := _BRACKETED.fullmatch(phrase)):
        before, inside, after = parts.groups()
        if find_acronyms(f"{before} ({inside.upper()})") or find_acronyms(f"{before} ({inside})"):
            return [form + after for form in sorted([before, inside], key=len, reverse=True)]
        if find_acronyms(f"{inside} ({before})"):
            return [inside + after, before + after]
    return [phrase]


def _is_one_sense(a: str, b: str) -> bool:
    return a in b or b in a or fuzz.ratio(a, b) >= 90


def _usual(senses: Counter[str]) -> str | None:
    first = max(senses, key=lambda long: (senses[long], long))
    agreeing = sum(count for long, count in senses.items() if _is_one_sense(long, first))
    return first if agreeing >= _USUAL_SHARE * senses.total() else None
