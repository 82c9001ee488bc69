"""What two records agree on."""

import re
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz

from keyphrase_hf.checkpoints.languages import language_of
from keyphrase_hf.documents.columns import fold

from .authors import same_authors
from .identity import Identity
from .titles import Likeness

_MIN_OPENING = 80  # letters of an abstract


@dataclass
class Comparison:
    """Each fact is True if the records agree on it, False if not, and None if one does not say."""

    a: Identity
    b: Identity

    def __post_init__(self) -> None:
        a, b = self.a, self.b
        self.title = a.title.likeness(b.title)
        self.pmid = a.pmid == b.pmid if a.pmid and b.pmid else None
        self.doi = a.doi == b.doi if a.doi and b.doi else None
        self.years_apart = abs(a.year - b.year) if a.year and b.year else 0
        self.volume = a.place.same_volume(b.place)
        if self.volume is False and (a.place.volume == a.year) != (b.place.volume == b.year):
            self.volume = None  # a year in its place
        self.issue = a.place.same_issue(b.place)
        self.page = a.place.same_page(b.place)
        # A meeting's abstracts may all carry the pages of their session.
        may_be_shared = self.is_of_a_meeting and (self.title < Likeness.NEAR)
        self.own_pages = a.place.same_pages(b.place) and not may_be_shared

    @cached_property
    def venue(self) -> bool | None:
        return self.a.place.same_venue(self.b.place)

    @cached_property
    def authors(self) -> bool | None:
        return same_authors(self.a.authors, self.b.authors)

    @cached_property
    def abstract(self) -> bool | None:
        """A heading or a notice may come before one of them, so a stretch of either is sought."""
        ours, theirs = self.a.opening, self.b.opening
        if ours and theirs and ours != theirs:
            ours, theirs = fold(ours), fold(theirs)
        if min(len(ours), len(theirs)) < _MIN_OPENING:
            return None
        if ours == theirs or any(
            fuzz.partial_ratio(x[:240], y) >= 88 for x, y in ((ours, theirs), (theirs, ours))
        ):
            return True
        return None if _in_two_languages(self.a.opening, self.b.opening) else False

    @cached_property
    def words(self) -> int:
        return min(self.a.title.size, self.b.title.size)

    @property
    def titles_in_two_languages(self) -> bool:
        return _in_two_languages(self.a.title.text, self.b.title.text)

    @property
    def is_of_a_meeting(self) -> bool:
        return self.a.place.is_supplement or self.b.place.is_supplement

    @property
    def strength(self) -> tuple[int, ...]:
        """For a record that fits two papers: it joins the one that it fits better."""
        facts = (self.volume, self.issue, self.venue, self.a.year == self.b.year)
        return bool(self.pmid), bool(self.page), bool(self.doi), sum(map(bool, facts)), self.title

    @property
    def basis(self) -> str:
        """What most shows them to be one."""
        if self.doi or self.pmid:
            return "DOI" if self.doi else "PMID"
        if self.title >= Likeness.NEAR:
            return "title"
        return "text" if self.a.digest and self.a.digest == self.b.digest else "pages"

    @property
    def differences(self) -> list[str]:
        facts = {
            "DOI": self.doi,
            "PMID": self.pmid,
            "title": self.title in (Likeness.SAME, Likeness.UNKNOWN),
            "authors": self.authors,
            "year": not self.years_apart,
            "venue": self.venue,
            "volume": self.volume,
            "issue": self.issue,
            "pages": self.page,
            "abstract": self.abstract,
            "type": self.a.is_notice == self.b.is_notice,
        }
        return [name for name, agrees in facts.items() if agrees is False]


def _in_two_languages(a: str, b: str) -> bool:
    """A title is often too short for the detector, but then its letters may show it."""
    plain, other = sorted(map(_foreign_share, (a, b)))
    return (not plain and other >= 0.5) or len({language_of(a), language_of(b)} - {None}) == 2


def _foreign_share(text: str) -> float:
    words = re.findall(r"\w+", text)
    return sum(not word.isascii() for word in words) / max(len(words), 1)
