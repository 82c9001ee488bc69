"""Whether two records are one paper. docs/duplicates.md gives these rules in words."""

from functools import cached_property

from .authors import is_a_group
from .comparison import Comparison
from .titles import Likeness

_FEW_WORDS, _MANY_WORDS = 3, 6  # in a title
_PAGES_OF_AN_ISSUE = 100  # past this page, a volume is likely numbered through


class Verdict(Comparison):
    @property
    def is_sure(self) -> bool:
        if self._is_ruled_out:
            return False
        if self.pmid:
            return self.title > Likeness.UNLIKE or False not in (self.doi, self.authors)
        if self.a.digest and self.a.digest == self.b.digest:  # plain texts
            return self._is_nowhere_else
        if self.a.is_notice != self.b.is_notice:
            return self._is_one_notice
        return self._by_doi if self.doi else self._by_place or self._by_text

    @property
    def is_likely(self) -> bool:
        """Whether a person should look at it, if it is not sure."""
        if self.pmid or (self.doi and self.page is not False and self.authors is not False):
            return True
        if self._is_at_one_place and (self.authors or self.title >= Likeness.NEAR):
            return True
        if self.title < Likeness.NEAR or self.a.is_notice != self.b.is_notice:
            return False
        is_series = self.page is False and False in (self.volume, self.issue) and self.venue
        if self.years_apart > 2 or (is_series and not self.is_of_a_meeting):
            return False
        if self.authors is not None:
            return self.authors
        short, long = sorted(len(it.title.letters) for it in (self.a, self.b))
        is_close = self.title == Likeness.CUT or 5 * short > 4 * long
        return self.words >= _FEW_WORDS and (
            self.title == Likeness.SAME or (is_close and self.abstract is not False)
        )

    @property
    def are_two_papers(self) -> bool:
        """Even if a third record is sure to be each of them."""
        if self.is_sure:
            return False
        return self._is_ruled_out or not {"title", "authors", "abstract", "type"}.isdisjoint(
            self.differences
        )

    @property
    def _is_ruled_out(self) -> bool:
        if self.pmid is not None:
            return not self.pmid
        if self.doi is False and not self._has_two_dois:
            return True
        if self.title == Likeness.CONTRAST:
            return not (self.doi and self.own_pages)
        if self.doi:
            return self.page is False and self.title != Likeness.SAME
        return not (self._is_at_one_place or self._is_in_one_issue or self._is_nowhere_else)

    @property
    def _has_two_dois(self) -> bool:
        """An archive such as JSTOR gives a paper a DOI beside its publisher's."""
        registrants = {it.doi.partition("/")[0] for it in (self.a, self.b)}
        is_same = self.title >= Likeness.CUT and self.authors and self._is_at_one_place
        return bool(is_same and (self.own_pages or (len(registrants) > 1 and self.volume)))

    @cached_property
    def _is_at_one_place(self) -> bool:
        """On one page of one volume. A column may open on the same page of every issue."""
        if not self.page or (self.volume is False and self.issue is False):
            return False
        first_page = self.a.place.first_page
        if False in (self.volume, self.issue):  # a misprint, if all else is beyond doubt
            is_telling = (
                self.abstract
                or (self.own_pages and self.words >= _MANY_WORDS)
                or (self.volume and first_page >= _PAGES_OF_AN_ISSUE)
            )
            is_one_work = self.authors and self.words >= _FEW_WORDS and not self.years_apart
            return bool(is_telling and is_one_work)
        if self.volume:
            return bool(self.venue or self.own_pages or self.years_apart <= 1)
        if self.years_apart:
            return self.own_pages and self.years_apart == 1
        return bool(self.venue or first_page > 1)

    @property
    def _is_in_one_issue(self) -> bool:
        """An issue does not print one title by the same authors twice, whatever the pages say."""
        is_one_issue = self.venue and self.volume and self.issue and not self.years_apart
        is_one_work = self.title == Likeness.SAME and self.words > _FEW_WORDS and self.authors
        return bool(is_one_issue and is_one_work and self.abstract is not False)

    @property
    def _is_nowhere_else(self) -> bool:
        """Whether nothing puts them in two places or times."""
        if False in (self.volume, self.issue, self.page):
            return False
        if self.years_apart and not self._is_printed_later:
            return False
        if self.volume or self.venue:  # a volume bears out a venue's other name
            return True
        kinds = {self.a.kind, self.b.kind} - {""}
        return self.venue is None and (len(kinds) < 2 or kinds == {"CONF", "CHAP"})

    @property
    def _is_printed_later(self) -> bool:
        """Whether their years may be those of online and print, not of a yearly report."""
        if self.venue and (self.a.place.volume or self.b.place.volume):
            return self.years_apart <= 2
        if self.years_apart > 1 or is_a_group(self.a.authors) or is_a_group(self.b.authors):
            return False
        return not self.venue or bool(self.authors and self.words >= _MANY_WORDS)

    @property
    def _by_doi(self) -> bool:
        """A supplement's abstracts share its DOI, as may a book's chapters."""
        if self.title == Likeness.SAME:
            return [self.page, self.authors, self.abstract, self.words > 0].count(False) < 2
        if self.authors is False:
            return self.own_pages and self.title >= Likeness.NEAR
        if self.title in (Likeness.CUT, Likeness.UNKNOWN) and self.abstract is not False:
            return True
        short, long = sorted((f"{it.title.words} " for it in (self.a, self.b)), key=len)
        is_near = long.startswith(short) or (self.title == Likeness.NEAR and self.authors)
        if is_near and self.words and not self.is_of_a_meeting:
            return self.abstract is not False
        if self.own_pages or self._by_place:
            return True
        if self.abstract and (self.page or self.title >= Likeness.UNKNOWN):  # not a book's blurb
            return True
        return self.titles_in_two_languages and not self.is_of_a_meeting

    @property
    def _by_place(self) -> bool:
        if not self._is_at_one_place:
            return False
        if self.title == Likeness.UNKNOWN:
            return bool(self.abstract)
        if not self.authors and self.title < Likeness.NEAR:
            return False
        if self.own_pages:  # even under a translated title
            is_one_venue = self.venue is not False or self.volume
            return bool(is_one_venue or self.title >= Likeness.SIMILAR)
        if self.authors is False:  # several letters may answer one paper under its title
            return bool(self.abstract)
        if self.title == Likeness.SAME:
            is_placed = self.venue is not False and (self.issue or self.a.place.first_page > 1)
            return bool(self.words >= _FEW_WORDS or (self.words and self.authors) or is_placed)
        if self.abstract is not None:
            return self.abstract and self.title >= Likeness.SIMILAR
        # One page may hold several abstracts by one team, with titles that are much alike.
        least = Likeness.SIMILAR if self.a.is_notice else Likeness.NEAR
        return bool(self.authors and self.title >= least)

    @property
    def _by_text(self) -> bool:
        if self.title < Likeness.CUT or False in (self.authors, self.abstract):
            return False
        if not self._is_nowhere_else:
            return self._is_in_one_issue
        if self.title == Likeness.CUT:
            is_one_work = self.authors and self.venue and self.words > _FEW_WORDS
            return self.a.title.numbers == self.b.title.numbers and bool(
                self.abstract or (is_one_work and not self.years_apart and not self.is_of_a_meeting)
            )
        if self.abstract or self.words >= _FEW_WORDS:
            return True
        return bool(self.words and self.authors and not self.years_apart)

    @property
    def _is_one_notice(self) -> bool:
        """Some databases list an erratum under its paper's bare title."""
        if self.authors is False or self.title < Likeness.NEAR:
            return False
        if self.a.title.is_notice == self.b.title.is_notice:  # only their types differ
            return bool(self.doi or self._is_at_one_place)
        bare = self.b if self.a.is_notice else self.a
        return self._is_at_one_place and bool(self.authors) and not bare.opening
