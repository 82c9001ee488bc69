"""Tells another database's copy of a title from the title of another paper."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Levenshtein

from keyphrase_hf.text.american import american
from keyphrase_hf.text.spelling import split, without_accents

_NOTICE = re.compile(
    r"^\W*(?:(?:author|publisher|editorial)(?:'s)? )?"
    r"(?:(?:errat(?:um|a)|corrigend(?:um|a)|addendum|retraction not(?:e|ice))\b"
    r"|(?:correction|retraction|comment(?:ary)?|reply|response|re)(?: to| on)? ?[:\"“‘'.])",
    re.IGNORECASE,
)
_NOTICE_AT_END = re.compile(
    r"[:(\[.] ?(?:errat(?:um|a)|corrigendum|correction|retraction|(?:authors?'?s?'? )?reply)\W*$"
    r"|\(vol\.? \d+, pg|\(\d{4}\),? \d+[^()]{0,12}\([^()]{1,20}\)\)\W*$",  # the paper's place
    re.IGNORECASE,
)
# What databases add: a retraction's stamp, the language, the original title, Ovid's notes.
_STAMP = re.compile(
    r"^(?:retracted(?: article)?|withdrawn) ?:|\(retracted article\..{0,200}$", re.IGNORECASE
)
_NOTE = re.compile(r"(?<=\S)[.;]? ?\[([^\[\]]{1,600})\]\.?$")
_TRANSLATED = re.compile(r"\[((?:[^\s\[\]]+ ){2}[^\[\]]+)\][^\[\]]{1,20}")  # "[Title] LA: Chi"
_PART = re.compile(r"\b(?:part|teil|parte|partie|vol|volume)\b|^[\dIVX]+$", re.IGNORECASE)
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii"
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(n) for row in (_ROMAN, _SPELT) for n, word in enumerate(row.split(), 1)}
_LINKS = "the an and of in on for to at from with by this"
_SMALL = frozenset(_LINKS.split())
_GENRES = """
abstract acknowledgment announcement annual answer article author board book chair comment
commentary committee conclusion conference content correction correspondence corrigendum cover
discussion editor editorial erratum foreword front general guest highlight index international
introduction invited issue journal keynote letter list matter meeting message new note obituary oral
organizing page poster preface presentation president proceeding program question reader remark
reply report response review reviewer section session special subject table talk title volume
welcome workshop
"""
_GENRE_WORDS = frozenset(_GENRES.split())
_MAX_NOTES, _MAX_EDITS, _MIN_TYPO_LENGTH = 4, 4, 7
_LONGEST = 1000  # characters that are compared
_TRUNCATED = 100  # letters; a title this long may have been cut anywhere
_SUBTITLE = re.compile(r"[:?.;(\[=–—：]| -")
_DIGITS = re.compile(r"\d+")
_UNSPACED = re.compile("[\u0e00-\U0010ffff]")  # Thai, Chinese and the scripts between


class Likeness(IntEnum):
    CONTRAST = 0  # "Part I" and "Part II"
    UNLIKE = 1
    UNKNOWN = 2  # a title is missing
    SIMILAR = 3  # most words are shared
    NEAR = 4  # a few letters or added words differ, as do those of ureteral and urethral
    CUT = 5  # one has lost its subtitle or its end
    SAME = 6


class Title(NamedTuple):
    text: str  # as written
    words: str  # folded, with spaces between
    letters: str  # the same without them
    is_notice: bool  # an erratum, a reply or the like

    @classmethod
    def read(cls, text: str) -> "Title":
        text = _STAMP.sub("", text).strip() if ":" in text or "(" in text else text
        is_notice = bool(_NOTICE.match(text) or _NOTICE_AT_END.search(text))
        if "[" in text:
            text = _without_notes(text)
        words = " ".join(filter(None, map(_folded, text.lower().split()))).removeprefix("a ")
        return cls(text, words, words.replace(" ", ""), is_notice)

    @property
    def numbers(self) -> list[str]:
        """ "Part II" and "part 2" both give 2."""
        return _DIGITS.findall(self.words)

    @property
    def size(self) -> int:
        """About how many telling words it has. "Letter to the editor" has none."""
        return _size(self.words)

    def is_near(self, other: "Title") -> bool:
        """A quick test: one is within the other, or they are a few letters apart."""
        a, b = self.letters, other.letters
        return a in b or b in a or OSA.distance(a, b, score_cutoff=_MAX_EDITS) <= _MAX_EDITS

    def likeness(self, other: "Title") -> Likeness:
        short, long = sorted((self.letters, other.letters), key=len)
        if not short:
            return Likeness.UNKNOWN
        if short == long:
            return Likeness.SAME
        ours, theirs = self.numbers, other.numbers
        if ours and theirs and _DIGITS.sub("", short) == _DIGITS.sub("", long):
            return Likeness.CONTRAST if len(ours) == len(theirs) else Likeness.SIMILAR
        size = min(self.size, other.size)
        if size and long.startswith(short) and (self._is_cut(other) or other._is_cut(self)):
            return Likeness.CUT
        edits = min(len(short) // 15, _MAX_EDITS)
        if size and OSA.distance(short, long, score_cutoff=_MAX_EDITS) <= edits:
            if size > 2 and ours == theirs and self._has_only_slips(other):
                return Likeness.SAME
            return Likeness.CONTRAST if self._differs_by_a_label(other) else Likeness.NEAR
        a, b = self.words[:_LONGEST], other.words[:_LONGEST]
        shared = fuzz.token_set_ratio(a, b)
        if size > 2 and (short in long or shared == 100):  # one has every word of the other
            return Likeness.NEAR
        is_similar = size and max(fuzz.ratio(a, b), shared) >= 80
        return Likeness.SIMILAR if is_similar else Likeness.UNLIKE

    def _is_cut(self, whole: "Title") -> bool:
        marks = _SUBTITLE.finditer(whole.text[:_LONGEST])
        starts = (Title.read(whole.text[: mark.start()]).letters for mark in islice(marks, 8))
        return len(self.letters) >= _TRUNCATED or self.letters in starts

    def _differs_by_a_label(self, other: "Title") -> bool:
        """Hepatitis B and hepatitis C."""
        a, b = set(self.words.split()), set(other.words.split())
        return len(a - b) == len(b - a) == 1 and all(len(w) == 1 and w.isascii() for w in a ^ b)

    def _has_only_slips(self, other: "Title") -> bool:
        """Up to two slips of the keyboard."""
        a, b = self.words.split(), other.words.split()
        if len(self.words) > _LONGEST:
            return False
        changes = [
            ("".join(a[edit.src_start : edit.src_end]), "".join(b[edit.dest_start : edit.dest_end]))
            for edit in Levenshtein.opcodes(a, b)
            if edit.tag != "equal"
        ]
        slips = [pair for pair in changes if pair[0] != pair[1] and set(pair) != {"", "a"}]
        return len(slips) <= 2 and all(_is_slip(*pair) for pair in slips)


@lru_cache(maxsize=256)
def _size(words: str) -> int:
    content = [word for word in words.split() if len(word) > 3 and not word.isdigit()]
    unspaced = 0 if words.isascii() else len(_UNSPACED.findall(words))
    if _GENRE_WORDS.issuperset(content) and not unspaced:
        return 0
    return max(len(content), (unspaced + 1) // 3, 1)


def _without_notes(text: str) -> str:
    for _ in range(_MAX_NOTES):
        if (note := _NOTE.search(text)) and not _PART.search(note[1]):
            text = text[: note.start()]
    whole = _TRANSLATED.fullmatch(text)
    return whole[1] if whole and not _PART.search(text, whole.end(1)) else text


@lru_cache(maxsize=1 << 16)
def _folded(token: str) -> str:
    return " ".join(filter(None, map(_fold, split(without_accents(token.lstrip("."))))))


def _fold(word: str) -> str:
    if word in _NUMBERS or word in _SMALL:
        return _NUMBERS.get(word, "")
    plural = len(word) > 4 and word[-1] == "s" and word[-2] not in "isu"
    return american(word[:-1] if plural else word)


def _is_slip(a: str, b: str) -> bool:
    """A letter dropped, or two swapped, inside a long word.

    A changed letter makes another word too often (dysphagia, dysphasia), and so does any change at
    a word's ends (asymmetric, silicone).
    """
    is_inside = a[:2] == b[:2] and a[-1:] == b[-1:] and max(len(a), len(b)) >= _MIN_TYPO_LENGTH
    is_inside = is_inside and not _UNSPACED.search(a)  # there, a letter is a word
    return is_inside and OSA.distance(a, b) == 1 and (len(a) != len(b) or sorted(a) == sorted(b))
