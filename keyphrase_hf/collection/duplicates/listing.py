"""The table of merged records and likely pairs, with what a person needs to judge each."""

from typing import Any, NamedTuple

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.record import Record

from .comparison import Comparison
from .identity import Identity

_PARTS = ("id", "title", "authors", "year", "source", "doi", "file", "record")
MERGE_COLUMNS = ("status", "same", "differs", *_PARTS, *(f"kept_{part}" for part in _PARTS))
_AUTHORS = 120  # characters


class Described(NamedTuple):
    cells: tuple[Any, ...]  # _PARTS
    identity: Identity


def described(number: int, record: Record, identity: Identity) -> Described:
    """`number` is the record's place in the whole input, from 0. Unlike an id, it is unique."""
    document = record.document
    authors = one_line("; ".join(text.strip("{}") for text in identity.authors))
    authors = authors if len(authors) <= _AUTHORS else f"{authors[:_AUTHORS]}…"
    cells = (document["id"], document["title"], authors, document.get("year"), str(identity.place))
    return Described((*cells, document.get("doi"), record.file, number + 1), identity)


def row(status: str, same: str, record: Described, kept: Described) -> dict[str, Any]:
    differs = ", ".join(Comparison(record.identity, kept.identity).differences)
    return dict(
        zip(MERGE_COLUMNS, (status, same, differs, *record.cells, *kept.cells), strict=True)
    )
