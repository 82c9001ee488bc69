"""The word reader: a document as words in any script, and the gaps between them."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, repeat
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex

from keyphrase_hf.schema.document import Source, join_source
from keyphrase_hf.text.languages import COMMON, CONTENT, FUNCTION, Language, Languages
from keyphrase_hf.text.masking import BREAK, INVISIBLE, clean, spell
from keyphrase_hf.text.matching import Key, Span
from keyphrase_hf.text.word_patterns import RUN_ON, UNSPACED, word_pattern

LONGEST_WORD = 64  # letters: anything longer is no keyphrase
_LONGEST_PART = 4 * LONGEST_WORD

_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*|<digit>")
_CONTRACTION = regex.compile(r"(?:n't|'ll|'ve|'re|'d|'m)$")
_HIRAGANA = regex.compile(r"\p{Hiragana}")
_LATIN_TERMS = frozenset(
    ["vitro", "vivo", "situ", "silico", "utero", "novo", "priori", "posteriori"]
)
_PLAIN = str.maketrans({"’": "'", "ʼ": "'", "İ": "i", INVISIBLE: None})


class Gap:  # no enum, which NumPy compares ten times more slowly
    """What stands between two words. A phrase may cross those up to JOINER."""

    NONE, SPACE, HYPHEN, APOSTROPHE, JOINER = range(5)
    COMMA, STOP, OPENING, CLOSING, QUOTE, COLON, OTHER = range(5, 12)


_GAPS = [
    (gap, regex.compile(pattern))
    for gap, pattern in [
        (Gap.NONE, r"\A\Z"),
        (Gap.STOP, rf"[.!?。！？؟।{BREAK}]|\n[^\S\n]*+\n"),
        (Gap.SPACE, r"\A[\s\u200b་]++\Z"),
        (Gap.HYPHEN, r"\A[-‐‑–־]\Z"),
        (Gap.APOSTROPHE, r"\A['’ʼ](?:[sS]\s++)?\Z"),
        (Gap.JOINER, r"\A(?:[/_·・]|\s++&\s++)\Z"),
        (Gap.OPENING, r"[(\[{（]"),
        (Gap.CLOSING, r"[)\]}）]"),
        (Gap.QUOTE, r"[\"'“”„‘’«»「」《》]"),
        (Gap.COMMA, r"[,;，、；،؛]"),
        (Gap.COLON, r"[:：—–-]"),
    ]
]
LOWER, CAPITAL, UPPER, MIXED = range(4)


class Shapes(NamedTuple):
    cases: np.ndarray
    lengths: np.ndarray
    numbers: np.ndarray
    unspaced: np.ndarray  # in a script without spaces
    unusable: np.ndarray  # a contraction, a giant, or with a letter that Python does not know
    hiragana: np.ndarray  # in which Japanese writes its function words, and few others


class Text:
    """One document, read. Each array has an entry for each word, and is made on first use.

    Args:
        language: By default, found from the words.
        segment: Cuts a run of Thai, Lao, Khmer or Burmese letters into words.
    """

    def __init__(
        self,
        source: Source,
        languages: Languages,
        language: str | None = None,
        segment: Callable[[str], list[str]] | None = None,
    ) -> None:
        self.source = source
        string, self.abstract_start = join_source(source)
        start, self._version = self.abstract_start, languages.version
        title = clean(string[: start - 1], self._version) + BREAK if start else ""
        self.cleaned = title + clean(string[start:], self._version)
        parts = word_pattern(self._version).split(self.cleaned)  # gap, word, gap, ..., gap
        if segment and not string.isascii() and RUN_ON.search(string):
            parts = _segmented(parts, segment)
        self._offsets = list(accumulate(map(len, parts)))
        if max(map(len, parts)) > _LONGEST_PART:  # the caches must hold no giant
            parts = [part[:_LONGEST_PART] for part in parts]
        self._between = parts[::2]
        self.title_length = self.word_at(self.abstract_start)

        described = list(map(_describe, parts[1::2]))
        self.words: list[str] = list(map(itemgetter(0), described))  # in lower case
        self._shapes = b"".join(map(itemgetter(1), described))
        self.language: Language = languages[language] if language else languages.detect(self.words)
        self.stems: Key = tuple(map(self.language.stem, self.words))

    def __len__(self) -> int:
        return len(self.words)

    def span(self, start: int, size: int) -> Span:
        return self._offsets[2 * start], self._offsets[2 * (start + size) - 1]

    def word_at(self, offset: int) -> int:
        """The first word that starts at `offset` or later."""
        return min((bisect_left(self._offsets, offset) + 1) // 2, len(self._offsets) // 2)

    def spelling(self, start: int, size: int) -> str:
        return spell(self.cleaned[slice(*self.span(start, size))])

    @cached_property
    def hashes(self) -> np.ndarray:
        return hash_stems(self.stems)

    @cached_property
    def shapes(self) -> Shapes:
        columns = np.frombuffer(self._shapes, np.uint8).reshape(-1, len(Shapes._fields)).T.copy()
        return Shapes(columns[0], columns[1], *columns[2:].view(bool))

    @cached_property
    def gaps(self) -> np.ndarray:
        """One more than the words: the gap before each, and the end."""
        between, cases, unspaced = self._between, self.shapes.cases, self.shapes.unspaced
        gaps = np.frombuffer(bytearray(map(_classify, between)), np.uint8)
        for i in ((self.shapes.lengths[:-1] == 1) & (cases[:-1] == CAPITAL)).nonzero()[0].tolist():
            initial = between[i + 1][:1] == "." and between[i + 1][1:].isspace()
            if initial and self.words[i + 1] not in self.language.kinds:
                in_name = i and cases[i - 1] == CAPITAL and between[i] == " "
                if cases[i + 1] == (CAPITAL if in_name else LOWER):  # George W. Bush, E. coli
                    gaps[i + 1] = Gap.JOINER
        gaps[0] = gaps[self.title_length] = gaps[-1] = Gap.STOP
        for i in (unspaced[:-1] & unspaced[1:] & (gaps[1:-1] == Gap.SPACE)).nonzero()[0].tolist():
            gaps[i + 1] = Gap.NONE if "\n" in between[i + 1] else Gap.COMMA  # it parts phrases
        return gaps

    @cached_property
    def kinds(self) -> np.ndarray:
        """CONTENT, COMMON or FUNCTION, as each word is used here."""
        listed, shapes, gaps = self.language.kinds, self.shapes, self.gaps
        kinds = np.frombuffer(bytearray(map(listed.get, self.words, repeat(CONTENT))), np.uint8)
        upper = shapes.cases == UPPER
        letter = (shapes.cases == CAPITAL) & (shapes.lengths == 1) & (gaps[:-1] != Gap.STOP)
        for i in ((upper | letter) & (kinds != CONTENT)).nonzero()[0].tolist():
            shouted = upper[max(i - 2, 0) : i + 3].sum() >= min(3, len(self))
            article = letter[i] and (gaps[i + 1] == Gap.APOSTROPHE or kinds[i - 1] == FUNCTION)
            if not (shouted or article):  # WHO, vitamin A
                kinds[i] = CONTENT
        hyphens = gaps == Gap.HYPHEN
        usable = hyphens[:-1] | hyphens[1:]  # on-line, trade-off
        if not _LATIN_TERMS.isdisjoint(self.words):  # in vitro
            usable[:-1] |= np.array([word in _LATIN_TERMS for word in self.words[1:]], bool)
        kinds[usable & (kinds == FUNCTION)] = COMMON
        kinds[shapes.hiragana & (kinds == CONTENT)] = COMMON
        kinds[shapes.unusable | (shapes.hiragana & (self._version < 3))] = FUNCTION
        return kinds


def hash_stems(stems: Iterable[str]) -> np.ndarray:
    """None is 0, and the low 32 bits are as a checkpoint's memory has them."""
    return np.fromiter(map(crc32, map(str.encode, stems)), np.int64) | 1 << 32


def split_words(string: str) -> list[str]:
    """In lower case, for a caller that needs no more of a `Text`."""
    return [_describe(word[:_LONGEST_PART])[0] for word in word_pattern().findall(string)]


def word_spans(string: str) -> list[Span]:
    return [word.span() for word in word_pattern().finditer(clean(string))]


def spaced_words(string: str) -> list[str]:
    """As they are written. Those with nothing between them, as in Chinese, stay together."""
    parts = word_pattern().split(string)
    parts[::2] = [gap and " " for gap in parts[::2]]
    return "".join(parts).split()


def normalise(spelling: str) -> str:
    if not spelling.isascii():
        spelling = unicodedata.normalize("NFKC", spelling).translate(_PLAIN)
    return spelling.lower()


@lru_cache(maxsize=1 << 15)
def _describe(spelling: str) -> tuple[str, bytes]:
    """The word in lower case, and a byte for each field of `Shapes`."""
    word = normalise(spelling)
    if spelling == spelling.lower():
        case = LOWER
    elif spelling[1:] == spelling[1:].lower():
        case = CAPITAL
    else:
        case = UPPER if spelling.isupper() else MIXED
    foreign = not word.isascii()
    shape = [
        case,
        min(len(word), LONGEST_WORD),
        not word.isalpha() and bool(_NUMBER.fullmatch(word)),
        foreign and bool(UNSPACED.match(word)),
        len(word) > LONGEST_WORD
        or ("'" in word and bool(_CONTRACTION.search(word)))
        or (foreign and "Cn" in map(unicodedata.category, word)),
        foreign and bool(_HIRAGANA.match(word)),
    ]
    return word[:LONGEST_WORD].replace(" ", ""), bytes(shape)


@lru_cache(maxsize=1 << 12)
def _classify(between: str) -> int:
    if len(between) == _LONGEST_PART:
        return Gap.STOP
    between = between.replace(INVISIBLE, "")
    return next((gap for gap, pattern in _GAPS if pattern.search(between)), Gap.OTHER)


def _segmented(parts: list[str], segment: Callable[[str], list[str]]) -> list[str]:
    cut = parts[:1]
    for run, gap in zip(parts[1::2], parts[2::2], strict=True):
        for word in segment(run) if RUN_ON.match(run) else [run]:
            cut += [word, ""]
        cut[-1] = gap
    return cut
