"""Where a paper was published, and whether two records mean one place.

Each comparison gives None where a record does not say.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from keyphrase_hf.documents.citation import Citation
from keyphrase_hf.text.spelling import without_accents

_VOLUME = re.compile(
    r"(?:vol\w*\.? ?)?(\d{1,6})(?![\d)])(.*)", re.I
)  # "1)" is a broken "(Suppl 1)"
_PAGE = re.compile(r"[a-z]{0,6}[ .]?(\d{1,12})(?![\d]| ?p)", re.I)  # "215 p" counts pages
_MONTH = re.compile("(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", re.I)  # Excel's "1-10"
_SUPPLEMENT = re.compile(r"sup|abstract|\bs\d", re.I)
_NUMBER = re.compile(r"(?<![\de])\d{1,3}(?!\d)")  # a longer one, or e123, is the article's
_SUBTITLE = re.compile(r"(?<=\w)\.? ?(?:[:(\[=/]| - |\. ?Conference\b)")
_FILLERS = re.compile(
    r"the|of|and|on|for|in|de[lrs]?|la|und|f[uü]e?r|et|[ey]|proc(?:eedings)?|annual|meeting|\d\w*"
)
_OWN_PAGES = 3  # fewer, and two abstracts or letters may stand on the same ones
_MOST_PAGES = 60  # more may be those of a whole book or session


class Place(NamedTuple):
    venue: str
    volume: int  # these are 0 if not known
    issues: frozenset[int]
    first_page: int
    last_page: int
    is_supplement: bool
    written: tuple[str, str, str, str]  # the volume, the issue and both pages

    @classmethod
    def read(cls, citation: Citation) -> "Place":
        get = citation.details.get
        found = _VOLUME.match(get("volume", ""))
        volume, rest = (int(found[1]), found[2]) if found else (0, get("volume", ""))
        issue, first, last = get("issue", ""), get("pages", ""), get("last_page", "")
        is_supplement = bool(_SUPPLEMENT.search(f"{rest} {issue} {first}")) or (
            "abstract" in get("genre", "").lower()
        )
        is_date = bool(first) and bool(_MONTH.match(first) or _MONTH.match(last))
        return cls(
            get("venue", "")[:300],
            volume,
            _issues("" if is_supplement else issue),
            0 if is_date else _page(first),
            0 if is_date else _page(last),
            is_supplement,
            (get("volume", ""), issue, first, last),
        )

    def __str__(self) -> str:
        """Such as "Ward Care 8(2): 55-61"."""
        volume, issue, *pages = self.written
        start = f"{self.venue} {volume}{issue and f'({issue})'}".strip()
        return ": ".join(filter(None, (start, "-".join(filter(None, pages)))))

    @property
    def page_count(self) -> int:
        return max(self.last_page - self.first_page + 1, 1) if self.first_page else 0

    def same_volume(self, other: "Place") -> bool | None:
        return self.volume == other.volume if self.volume and other.volume else None

    def same_issue(self, other: "Place") -> bool | None:
        return bool(self.issues & other.issues) if self.issues and other.issues else None

    def same_page(self, other: "Place") -> bool | None:
        if self.first_page and self.first_page == other.first_page:
            return True
        a, b = sorted((self, other), key=lambda place: place.first_page)
        if not a.first_page:  # an abstract with no page is still not a paper of many
            is_paper = b.page_count >= _OWN_PAGES and not b.is_supplement
            return False if a.is_supplement and is_paper else None
        if a.first_page == 1:  # as they are counted ahead of print, or beside an article's number
            is_recount = not a.volume or not b.last_page or a.page_count == b.page_count > 2
            return None if is_recount and not b.is_supplement else False
        is_misprint = (
            a.last_page == b.last_page
            and b.first_page != b.last_page
            and a.page_count >= _OWN_PAGES
        )
        return None if is_misprint else False

    def same_pages(self, other: "Place") -> bool:
        """Whether both fill a run of pages that no second paper could."""
        is_same = (self.first_page, self.last_page) == (other.first_page, other.last_page)
        return is_same and self.first_page > 1 and _OWN_PAGES <= self.page_count <= _MOST_PAGES

    def same_venue(self, other: "Place") -> bool | None:
        a, b = self.venue, other.venue
        return (a == b or _same_venue(a, b)) if a and b else None


@lru_cache(maxsize=4096)
def _issues(text: str) -> frozenset[int]:
    return frozenset() if _MONTH.search(text) else frozenset(map(int, _NUMBER.findall(text))) - {0}


def _page(text: str) -> int:
    """Without its letters, which some databases drop: S33, e618."""
    found = _PAGE.match(text)
    return int(found[1]) if found else 0


def _same_venue(a: str, b: str) -> bool | None:
    ours, theirs = _forms(a), _forms(b)
    if not (ours and theirs) or ours[0][0][0].isascii() != theirs[0][0][0].isascii():
        return None  # in two scripts
    return any(_abbreviates(x, y) or _abbreviates(y, x) for x in ours for y in theirs)


@lru_cache(maxsize=1 << 14)
def _forms(venue: str) -> list[list[str]]:
    """The words of its name, with and without a subtitle."""
    texts = dict.fromkeys([venue, _SUBTITLE.split(venue, maxsplit=1)[0]])
    words = (re.findall(r"[^\W_]+", without_accents(text).lower()) for text in texts)
    return list(filter(None, ([w for w in form if not _FILLERS.fullmatch(w)] for form in words)))


def _abbreviates(short: list[str], long: list[str]) -> bool:
    """Word by word (J Natl Cancer Inst), by a part of it, or as an acronym (JNCI, AMCIS)."""
    if len(short) == len(long) or 2 < len(short) < len(long):
        pairs = (sorted(pair, key=len) for pair in zip(short, long, strict=False))
        if all(_shortens(*pair) for pair in pairs) or " ".join(short) in " ".join(long):
            return True
    initials = "".join(word[0] for word in long)
    acronyms = (initials, f"p{initials}", long[0][:2] + initials[1:])
    return "".join(short) == "".join(long) or any(
        word == acronym or (len(word) > 3 and acronym.startswith(word))
        for word in ("".join(short), short[0], short[-1])
        for acronym in acronyms
        if len(word) > 2
    )


def _shortens(short: str, long: str) -> bool:
    letters = iter(long)
    return short[0] == long[0] and all(letter in letters for letter in short)
