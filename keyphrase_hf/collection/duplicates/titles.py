"""Tells another database's copy of a title from the title of another paper."""

import re
from dataclasses import dataclass

from rapidfuzz.distance import OSA, Levenshtein

from keyphrase_hf.text.american import american
from keyphrase_hf.text.spelling import split, without_accents

_NOTICE = re.compile(
    r"^\W*(?:(?:author|publisher|editorial)(?:'s)? )?"
    r"(?:(?:errat(?:um|a)|corrigend(?:um|a)|addendum|retraction not(?:e|ice))\b"
    r"|(?:correction|retraction|comment(?:ary)?|reply|response|re)(?: to| on)? ?[:\"“‘'.])"
    r"|[:(\[.] ?(?:errat(?:um|a)|corrigendum|correction|retraction|(?:authors?'?s?'? )?reply)\W*$"
    r"|\(vol\.? \d+, pg",
    re.IGNORECASE,
)
# What databases add: a retraction's stamp, the language, the original title, Ovid's notes.
_STAMP = re.compile(
    r"^(?:retracted(?: article)?|withdrawn) ?:|\(retracted article\..{0,200}$", re.IGNORECASE
)
_NOTE = re.compile(r"(?<=\S)[.;]? ?\[([^\[\]]{1,600})\]\.?$")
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
_MAX_NOTES, _MIN_TYPO_LENGTH = 4, 7
_OPPOSITES = re.compile(r"m[ai]cro|[ae]fferen|a[bd]duct|a[bd]sor")  # a letter apart, yet no slip


@dataclass(frozen=True, slots=True)
class Title:
    words: str  # folded, with spaces between
    numbers: str  # "Part II" and "part 2" give "2"
    is_notice: bool  # an erratum, a reply or the like
    is_generic: bool  # "Letter to the editor"
    is_short: bool

    @classmethod
    def read(cls, text: str) -> "Title":
        text = _STAMP.sub("", text).strip()
        is_notice = bool(_NOTICE.search(text))
        for _ in range(_MAX_NOTES):
            if (note := _NOTE.search(text)) and not _PART.search(note[1]):
                text = text[: note.start()]
        words = [_fold(word) for word in split(without_accents(text.lower()))]
        words = [word for word in words if word not in _SMALL]
        words = words[1:] if words[:1] == ["a"] else words
        content = [word for word in words if len(word) > 3 and not word.isdigit()]
        joined = " ".join(words)
        unspaced = sum(letter > "\u0dff" for letter in joined) if not joined.isascii() else 0
        return cls(
            joined,
            " ".join(re.findall(r"\d+", joined)),
            is_notice,
            is_generic=_GENRE_WORDS.issuperset(content) and not unspaced,
            is_short=len(content) < 3 and unspaced < 8,
        )

    @property
    def letters(self) -> str:
        return self.words.replace(" ", "")

    def equals(self, other: "Title") -> bool:
        """Up to punctuation, spelling, small words and two slips of the keyboard."""
        if (self.numbers, self.is_notice) != (other.numbers, other.is_notice):
            return False
        ours, theirs = self.letters, other.letters
        if ours == theirs:
            return True
        if self.is_short or OSA.distance(ours, theirs, score_cutoff=3) > 3:
            return False
        a, b = self.words.split(), other.words.split()
        changes = [
            ("".join(a[edit.src_start : edit.src_end]), "".join(b[edit.dest_start : edit.dest_end]))
            for edit in Levenshtein.opcodes(a, b)
            if edit.tag != "equal"
        ]
        slips = [pair for pair in changes if pair[0] != pair[1] and set(pair) != {"", "a"}]
        return len(slips) <= 2 and all(_is_slip(*pair) for pair in slips)

    def starts(self, other: "Title") -> bool:
        """Whether this may be the other without its subtitle, or cut short."""
        alike = (self.numbers, self.is_notice) == (other.numbers, other.is_notice)
        return alike and not self.is_generic and other.letters.startswith(self.letters)


def _fold(word: str) -> str:
    if word in _NUMBERS:
        return _NUMBERS[word]
    plural = len(word) > 4 and word[-1] == "s" and word[-2] not in "isu"
    return american(word[:-1] if plural else word)


def _is_slip(a: str, b: str) -> bool:
    """One edit, and late enough to leave out Iceland for Ireland, or asymmetric for symmetric."""
    if OSA.distance(a, b) > 1 or a[:2] != b[:2] or _OPPOSITES.findall(a) != _OPPOSITES.findall(b):
        return False
    is_change_of_letter = len(a) == len(b) and sorted(a) != sorted(b)
    return max(len(a), len(b)) >= _MIN_TYPO_LENGTH + is_change_of_letter
