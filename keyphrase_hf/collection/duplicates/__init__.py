"""One record a paper."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from keyphrase_hf.collection.spool import open_spool
from keyphrase_hf.documents.record import Record

from .grouping import group
from .identity import Identity
from .listing import MERGE_COLUMNS, Described, described, row

__all__ = ["MERGE_COLUMNS", "completed", "fullness", "unique_records"]

_NONE: Any = None
logger = logging.getLogger(__name__)


def unique_records(records: Iterable[Record], merges: list[dict[str, Any]]) -> Iterator[Record]:
    """Each paper's fullest record, at the place of its first.

    `merges` gets a row of MERGE_COLUMNS for each other record, with the status "merged", and then
    one for each two papers that may be one, with the status "likely". Nothing comes out until all
    is read. Meanwhile the records wait on disk.
    """
    with open_spool() as spool:
        identities, shells = [], []
        for record in records:
            identities.append(Identity.read(record))
            # What a file's records share stays in memory; its context is still growing.
            context = record.original.context if record.original else None
            original = record.original and replace(record.original, context=[])
            spool.append((record.document, record.columns, original))
            shells.append((replace(record, document=_NONE, columns=_NONE, original=None), context))

        def restored(number: int) -> Record:
            (document, columns, original), (shell, context) = spool[number], shells[number]
            original = original and replace(original, context=context)
            return replace(shell, document=document, columns=columns, original=original)

        papers, merged, likely = group(identities)
        logger.info(
            "Merged %s duplicate record(s): %s records are %s papers.%s",
            *(f"{n:,}" for n in (len(merged), len(spool), len(papers))),
            f" {len(likely):,} more pair(s) may be duplicates, and stay apart." if likely else "",
        )
        reasons = {number: pair.same for pair in reversed(merged) for number in pair[:2]}
        in_doubt = {number for pair in likely for number in pair[:2]}
        kept_for: dict[int, Described] = {}
        for members in papers:
            copies = {number: restored(number) for number in members}
            if len(members) > 1:
                members.sort(key=lambda n: fullness(copies[n], identities[n]), reverse=True)
            kept, *others = members
            if others or kept in in_doubt:
                ours = described(kept, copies[kept], identities[kept])
                kept_for |= dict.fromkeys(in_doubt.intersection(members), ours)
            for n in others:
                merges.append(
                    row("merged", reasons[n], described(n, copies[n], identities[n]), ours)
                )
            yield completed(copies[kept], [copies[n] for n in others])
        merges += (row("likely", same, kept_for[b], kept_for[a]) for a, b, same in likely)


def completed(kept: Record, others: list[Record]) -> Record:
    """With the keywords, year and DOI that only its duplicates have, and its empty cells filled."""
    if not others:
        return kept
    document: Any = dict(kept.document)
    columns = dict(kept.columns)
    for other in others:
        for part in ("keyphrases", "year", "doi"):
            if not document.get(part) and (value := other.document.get(part)):
                document[part] = value
        if other.columns.keys() == columns.keys() and not kept.original:  # rows of one table
            columns |= {name: other.columns[name] for name, c in columns.items() if _is_empty(c)}
    also_in = tuple(other.file for other in others)
    return replace(kept, document=document, columns=columns, also_in=also_in)


def fullness(record: Record, it: Identity | None = None) -> tuple[bool, bool, int, int, int]:
    """A record with a volume and pages goes before one that is ahead of print."""
    document, it = record.document, it or Identity.read(record)
    parts = [document["abstract"], *document["keyphrases"], it.doi]
    return (
        bool(document["abstract"]),
        bool(document["title"]),
        sum(map(bool, (it.authors, it.place.venue, it.place.volume, it.place.first_page))),
        sum(map(len, parts)),
        sum(not _is_empty(cell) for cell in record.columns.values()),
    )


def _is_empty(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and cell in {"", "NA"})
