"""What a record says about which paper it is, and whether two records say the same."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from rapidfuzz import fuzz

from keyphrase_hf.documents.columns import fold
from keyphrase_hf.documents.identifiers import find_doi
from keyphrase_hf.documents.record import Record
from keyphrase_hf.text.spelling import without_accents

from .titles import Title

_PMID_COLUMNS = {"pmid", "pubmedid", "pubmed", "pm", "medlinepmid"}
_MEDLINE_NUMBER_COLUMNS = {"an", "c2", "c5", "accessionnumber", "eprint"}  # where they are PMIDs
_DATABASE_COLUMNS = {"db", "dp", "database", "nameofdatabase", "eprinttype"}
_NOTE_COLUMNS = {"id", "ids", "extra", "note", "url", "ur", "link", "an", "ut", "utuniquewosid"}
_AUTHOR_COLUMNS = {"author", "authors", "au", "a1", "af", "fau", "authorfullnames", "creators"}
_TYPE_COLUMNS = {"documenttype", "publicationtype", "dt", "pt", "m3", "type"}
_READ = _PMID_COLUMNS | _MEDLINE_NUMBER_COLUMNS | _DATABASE_COLUMNS | _NOTE_COLUMNS
_READ |= _AUTHOR_COLUMNS | _TYPE_COLUMNS

_PMID = r"0*([1-9]\d{0,8})(?!\d)"
_MARKED_PMID = re.compile(
    rf"(?:\bpmid\W{{0,3}}|\bmedline:|pubmed(?:\.ncbi\.nlm\.nih\.gov|\.gov)?[/:]){_PMID}",
    re.IGNORECASE,
)
_BARE_PMID = re.compile(rf"\s*{_PMID}(?:\.0)?\s*")
_NOTICE_TYPE = re.compile(r"erratum|^correction$|^retraction", re.IGNORECASE)
_NAME = re.compile(r"[a-z]{2,}")
_NOT_NAMES = {"and", "et", "al", "anonymous", "no", "author", "name", "available"}
_OPENING, _MIN_OPENING = 300, 80  # letters of an abstract
_fold = lru_cache(maxsize=4096)(fold)


@dataclass(frozen=True, slots=True)
class Identity:
    doi: str | None
    pmid: str | None
    year: int | None
    title: Title
    opening: str  # the abstract's first letters or, with no title, a digest of them all
    authors: str  # the words of the first few names
    is_notice: bool  # by its title or its type

    @classmethod
    def read(cls, record: Record) -> "Identity":
        document = record.document
        cells = [
            (folded, str(cell))
            for name, cell in record.columns.items()
            if (folded := _fold(name)) in _READ and cell is not None
        ]
        doi = document.get("doi") or find_doi(document["id"])
        title = Title.read(document["title"])
        names = " ".join(cell[:100] for name, cell in cells if name in _AUTHOR_COLUMNS)
        types = (cell for name, cell in cells if name in _TYPE_COLUMNS)
        return cls(
            doi and unquote(doi).replace("\\", "").lower(),
            next(_pmids(cells), None),
            document.get("year"),
            title,
            _opening(document["abstract"]) if title.words else _digest(document["abstract"]),
            " ".join(set(_NAME.findall(without_accents(names).lower())) - _NOT_NAMES),
            title.is_notice or any(map(_NOTICE_TYPE.search, types)),
        )

    def contradicts(self, other: "Identity") -> bool:
        """Whether a shared DOI or PMID is not to be believed.

        The abstracts of a meeting share their supplement's DOI, and an erratum may carry its
        paper's.
        """
        if self.pmid and self.pmid == other.pmid:
            return False
        if self.title.is_notice != other.title.is_notice:
            return bool((other if self.title.is_notice else self).opening)
        if fuzz.ratio(self.title.words, other.title.words) >= 70:
            return False
        return bool(self.pmid and other.pmid) or self._shares_an_author(other) is False

    def resembles(self, other: "Identity") -> bool:
        """Whether the text alone says that they are one paper."""
        a, b = self.title, other.title
        if a.numbers != b.numbers or self.is_notice != other.is_notice:
            return False
        if not a.equals(b):
            return (a.starts(b) or b.starts(a)) and self._has_the_abstract_of(other)
        if not a.words:  # plain texts
            return bool(self.opening) and self.opening == other.opening
        if self._has_the_abstract_of(other):
            return True
        shared = self._shares_an_author(other)
        return not a.is_generic and (bool(shared) if a.is_short else shared is not False)

    def _has_the_abstract_of(self, other: "Identity") -> bool:
        size = min(len(self.opening), len(other.opening))
        return size >= _MIN_OPENING and fuzz.ratio(self.opening[:size], other.opening[:size]) >= 90

    def _shares_an_author(self, other: "Identity") -> bool | None:
        if not (self.authors and other.authors):
            return None
        return not set(self.authors.split()).isdisjoint(other.authors.split())


def _opening(abstract: str) -> str:
    return fold(abstract[: 2 * _OPENING])[:_OPENING]


def _digest(text: str) -> str:
    return (letters := fold(text)) and hashlib.sha256(letters.encode()).hexdigest()


def _pmids(cells: list[tuple[str, str]]) -> Iterator[str]:
    databases = " ".join(cell for name, cell in cells if name in _DATABASE_COLUMNS).lower()
    from_medline = "pubmed" in databases or "medline" in databases
    for name, cell in cells:
        is_own = name in _PMID_COLUMNS or (from_medline and name in _MEDLINE_NUMBER_COLUMNS)
        bare = is_own and _BARE_PMID.fullmatch(cell)
        if found := bare or ((is_own or name in _NOTE_COLUMNS) and _MARKED_PMID.search(cell)):
            yield found[1]
