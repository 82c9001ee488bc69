"""Where case matters: "AIDS" is not "aids", though "HIV" is "hiv" and "CANCER" is "cancer"."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence

from keyphrase_hf.text.spelling import split

_MAX_LETTERS = 5  # a longer word in capitals is only shouted
_SHORT_WORD = re.compile(rf"\b[A-Za-z]{{2,{_MAX_LETTERS}}}\b")
_SIGNS_AS_SPACES = bytes(c if c > 127 or re.match(r"\w", chr(c)) else 32 for c in range(256))
_OTHER_SIGN = re.compile(r"[^\x00-\x7f](?<!\w)")
_WORDS = """
ace act age ages aid aids aim air ant ants ape arc arm art arts ash bad bag bat bed bee bet bit
bold bot camp can cap car care cart case cast cat cats chip cod code cold core cot crab crop cups
cure dash dice doe dog dot dots ear east eat egg era eye face fact fair fame fan far fast fat fate
fish fit flair flash fog fox gain game gap gas gem gist goal grace grade ham hat heart hip hit home
hope ice idea it lamp lap law lead led lid life lime lip lot mad man map maps mass mat men mice
mine mode moon mud nap nest net nice nod oil ore owl pace pad pain pan par pat pea pen pest pet pie
pig pin pit plant pop pot pots ram rage race rain ram rat red rest rice ring rip rod rose sad safe
salt sand sap sea see seed seer set shape sift sin sir site smart snap snow soap sod son star stem
step steam sum sun surf swan swat tag tan tap tea team ten tens tie time tin tip tips top trap tree
trips us war wash wave weed west who win wise
"""
_ALSO_WORDS = frozenset(_WORDS.split())  # common words that are acronyms in some field


def is_shouted(phrases: Sequence[str]) -> bool:
    """Whether a list is all in capitals, as older databases give keywords."""
    joined = " ".join(phrases)
    return joined.isupper() and any(len(w) > _MAX_LETTERS and w.isalpha() for w in split(joined))


def _words(text: str) -> list[str]:
    """As `\\w+` finds them, but quicker."""
    plain = text if text.isascii() else _OTHER_SIGN.sub(" ", text)
    return plain.encode().translate(_SIGNS_AS_SPACES).decode().split()


class Capitals:
    """How one collection writes its short words."""

    def __init__(
        self, texts: Iterable[str], lists: Sequence[Sequence[str]], defined: Container[str]
    ) -> None:
        """`defined` holds the acronyms that some text spells out."""
        self._uses: Counter[str] = Counter()
        for phrases in lists:
            if not is_shouted(phrases):
                quiet = (phrase for phrase in phrases if not is_shouted([phrase]))
                self._uses.update(_SHORT_WORD.findall(" ".join(quiet)))
        wanted = {form for word in self._uses for form in (word.lower(), word.upper())}
        in_texts: Counter[str] = Counter()
        for text in texts:
            if not text.isupper():
                in_texts.update(wanted.intersection(_words(text)))
        self._uses += in_texts
        self._twofold = _ALSO_WORDS | {
            word
            for word, count in in_texts.items()
            if word.islower() and word.upper() in defined and re.search("[aeiouy]", word)
            if count >= max(2, in_texts[word.upper()] / 10)
        }

    def has_two_senses(self, word: str) -> bool:
        return word.lower() in self._twofold

    def is_mostly_acronym(self, word: str) -> bool:
        """Then its last S, as in SARS, is no plural's."""
        lower = self._uses[word.lower()] + self._uses[word.title()]
        return self._uses[word.upper()] > lower and not self.has_two_senses(word)

    def respell(self, phrase: str, text: str, shouted: bool) -> str:
        """A word of two senses in the case that its own document means."""
        if phrase.isupper() and not shouted:
            return phrase
        upper, lower = phrase.upper(), phrase.lower()
        written = {upper, lower}.intersection(_SHORT_WORD.findall(text))
        if len(written) == 1 and not text.isupper():
            return written.pop()
        return lower if shouted and self._uses[lower] > self._uses[upper] else phrase
