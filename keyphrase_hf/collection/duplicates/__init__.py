"""One record a paper."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from keyphrase_hf.collection.spool import open_spool
from keyphrase_hf.documents.record import Record

from .identity import Identity

MERGE_COLUMNS = ("id", "title", "year", "doi", "file", "same", "kept_id", "kept_title", "kept_file")
_NEIGHBOURS = 6  # how many records after it, in each order, a record is compared with
logger = logging.getLogger(__name__)


def unique_records(records: Iterable[Record], merges: list[dict[str, Any]]) -> Iterator[Record]:
    """Each paper's fullest record, at the place of its first. The others are listed in `merges`.

    Nothing comes out until all is read. Meanwhile the records wait on disk.
    """
    with open_spool() as spool:
        identities = []
        contexts: dict[str, list[str]] = {}  # each file's records share one, which is still growing
        for record in records:
            identities.append(Identity.read(record))
            if record.original:
                contexts[record.file], record.original.context = record.original.context, []
            spool.append(record)
        papers = _Papers(identities).group()
        logger.info(
            "Merged %s duplicate record(s): %s records are %s papers.",
            *(f"{n:,}" for n in (len(spool) - len(papers), len(spool), len(papers))),
        )
        for members in papers:
            copies = {number: spool[number] for number in members}
            for copy in copies.values():
                if copy.original:
                    copy.original.context = contexts[copy.file]
            kept, *others = sorted(members, key=lambda n: _fullness(copies[n]), reverse=True)
            merges += (
                _merge(copies[n], copies[kept], _shared(identities, n, members)) for n in others
            )
            yield _completed(copies[kept], [copies[n] for n in others])


@dataclass(slots=True)
class _Paper:
    members: list[int]
    dois: set[str] = field(default_factory=set)
    pmids: set[str] = field(default_factory=set)
    years: set[int] = field(default_factory=set)

    def could_be(self, other: "_Paper") -> bool:
        """Asked of whole groups, so that a record with no DOI or year cannot join two papers."""
        if (self.dois and other.dois) or (self.pmids and other.pmids):
            return False  # had they one in common, they would be joined already
        if not (self.years and other.years) or self.years & other.years:
            return True
        return max(self.years | other.years) - min(self.years | other.years) <= 1


class _Papers:
    def __init__(self, identities: Sequence[Identity]) -> None:
        self._identities = identities
        self._of = [
            _Paper([number], _known(it.doi), _known(it.pmid), _known(it.year))
            for number, it in enumerate(identities)
        ]

    def group(self) -> list[list[int]]:
        its = self._identities
        for a, b in self._with_one_identifier():
            if not its[a].contradicts(its[b]):
                self._join(a, b)
        alike = {(a, b) for a, b in self._with_close_titles() if its[a].resembles(its[b])}
        for a, b in sorted(alike, key=lambda pair: (_years_apart(*(its[n] for n in pair)), pair)):
            if self._of[a].could_be(self._of[b]):
                self._join(a, b)
        return [
            sorted(paper.members) for paper in {id(paper): paper for paper in self._of}.values()
        ]

    def _with_one_identifier(self) -> Iterator[tuple[int, int]]:
        holders = defaultdict(list)
        for number, it in enumerate(self._identities):
            for identifier in filter(None, (it.doi, it.pmid)):
                holders[identifier].append(number)
        for numbers in holders.values():
            yield from _neighbours(sorted(numbers, key=lambda n: self._identities[n].title.words))

    def _with_close_titles(self) -> Iterator[tuple[int, int]]:
        """Neighbours by the titles' starts, then by their ends: linear, however alike they are."""
        for step in (1, -1):
            keys = [
                (it.title.numbers, it.title.letters[::step], it.opening if step < 0 else "", year)
                for it in self._identities
                for year in [it.year or 0]
            ]
            yield from _neighbours(sorted(range(len(keys)), key=keys.__getitem__))

    def _join(self, a: int, b: int) -> None:
        small, large = sorted((self._of[a], self._of[b]), key=lambda paper: len(paper.members))
        if small is not large:
            large.members += small.members
            large.dois |= small.dois
            large.pmids |= small.pmids
            large.years |= small.years
            for number in small.members:
                self._of[number] = large


def _known(value: Any) -> set[Any]:
    return {value} if value else set()


def _neighbours(order: list[int]) -> Iterator[tuple[int, int]]:
    for distance in range(1, min(_NEIGHBOURS + 1, len(order))):
        yield from zip(order, order[distance:], strict=False)


def _years_apart(a: Identity, b: Identity) -> float:
    return abs(a.year - b.year) if a.year and b.year else 0.5


def _fullness(record: Record) -> tuple[bool, int, int]:
    document = record.document
    parts = [document["abstract"], *document["keyphrases"], document.get("doi") or ""]
    filled = sum(cell is not None and cell != "" for cell in record.columns.values())
    return bool(document["abstract"]), sum(map(len, parts)), filled


def _completed(kept: Record, others: list[Record]) -> Record:
    """With the keywords, year and DOI that only its duplicates have."""
    document: Any = dict(kept.document)
    for other in others:
        for part in ("keyphrases", "year", "doi"):
            if not document.get(part) and (value := other.document.get(part)):
                document[part] = value
    return replace(kept, document=document, also_in=tuple(other.file for other in others))


def _shared(identities: Sequence[Identity], number: int, members: list[int]) -> str:
    it = identities[number]
    if it.doi and any(identities[n].doi == it.doi for n in members if n != number):
        return "DOI"
    if it.pmid and any(identities[n].pmid == it.pmid for n in members if n != number):
        return "PMID"
    return "title" if it.title.words else "text"


def _merge(record: Record, kept: Record, same: str) -> dict[str, Any]:
    own = [record.document.get(part) for part in ("id", "title", "year", "doi")]
    values = [*own, record.file, same, kept.document["id"], kept.document["title"], kept.file]
    return dict(zip(MERGE_COLUMNS, values, strict=True))
