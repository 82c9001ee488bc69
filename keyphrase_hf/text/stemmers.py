"""Each language's stemmer, by which a model counts the mentions of a phrase."""

import threading
from collections.abc import Callable
from functools import lru_cache

import regex
import Stemmer

from keyphrase_hf.text.matching import stem as english_stem

ENGLISH, UNDETERMINED = "en", "und"
SNOWBALL = """ar ca cs da de el eo es et eu fa fi fr ga hi hu hy id it lt ne nl no pl pt ro ru sr st
    sv ta tr yi""".split()  # noqa: SIM905

_SLAVIC = ("bg", "hr", "sk", "sl", "uk")
_SLAVIC_ENDING = regex.compile(
    r"(?<=\p{L}{3})(?:[aeiouyáéíýú]{1,2}(?:m[aiu]?|c?h|v|j|g[ao]|ho)?|[аеиіїоуюяєь]{1,2}(?:м[иу]?|[хвй]|го)?)$"
)
_KOREAN_PARTICLE = regex.compile(
    r"(?<=\w{2})(?:[들을를은는의에이가과와]|으?로[서써]?|에서|에게|부터|까지|처럼|보다|이라는|이다)$"
)
_AFTER_CONSONANT, _AFTER_VOWEL = ("을", "은", "이", "과"), ("를", "는", "가", "와")


@lru_cache
def stemmer(code: str, version: int) -> Callable[[str], str]:
    """As a checkpoint of that format has it."""
    if code in (ENGLISH, UNDETERMINED):
        return english_stem
    if code in SNOWBALL:
        return lru_cache(maxsize=1 << 15)(_snowball(code))
    if version >= 3 and code in ("ko", *_SLAVIC):
        return lru_cache(maxsize=1 << 15)(_korean if code == "ko" else _slavic)
    return str


def _snowball(code: str) -> Callable[[str], str]:
    snowball, lock = Stemmer.Stemmer(code, 0), threading.Lock()  # a stemmer has state

    def stem(word: str) -> str:
        with lock:
            return snowball.stemWord(word) or word

    return stem


def _slavic(word: str) -> str:
    return _SLAVIC_ENDING.sub("", word)


def _korean(word: str) -> str:
    """Without its particles. Some have one shape after a vowel and another after a consonant."""
    while particle := _KOREAN_PARTICLE.search(word):
        base = word[: particle.start()]
        closed = (ord(base[-1]) - ord("가")) % 28
        if "가" <= base[-1] <= "힣" and particle[0] in (
            _AFTER_VOWEL if closed else _AFTER_CONSONANT
        ):
            break
        word = base
    return word
