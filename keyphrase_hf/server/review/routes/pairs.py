"""Merged records and likely pairs."""

from typing import Any, Literal

from pydantic import BaseModel

from keyphrase_hf.documents.record import Record
from keyphrase_hf.server.review.store import Key

from .collections import counts
from .common import PAGE, TheCollection, api_router, find_key, key_name, paged

_FACTS = ("title", "authors", "year", "source", "doi", "file")
_ABSTRACT = 3_000  # characters
router = api_router()


class Choice(BaseModel):
    record: str
    kept: str
    same: bool | None  # None leaves it to the merger again


@router.get("/collections/{id}/pairs")
def pairs(collection: TheCollection, status: Literal["likely", "merged"], page: int = 0) -> Any:
    """With no page, the first on which something is left to decide."""
    papers, library = collection.papers(), collection.library()
    found = [pair for pair in library.pairs if pair.row["status"] == status]
    undecided = (n for n, p in enumerate(found) if papers.state(p.record, p.kept) == "open")
    shown, paging = paged(found, max(page, 0) or next(undecided, 0) // PAGE + 1)
    rows = [
        {
            "state": papers.state(pair.record, pair.kept),
            "same": pair.row["same"],
            "differs": pair.row["differs"],
            "kept": _side(pair.kept, library.records[pair.kept], pair.row, "kept_"),
            "record": _side(pair.record, library.records[pair.record], pair.row, ""),
        }
        for pair in shown
    ]
    return {"pairs": rows, **paging}


@router.put("/collections/{id}/pairs")
def decide(collection: TheCollection, choice: Choice) -> Any:
    papers = collection.papers()
    pair = find_key(papers, choice.record), find_key(papers, choice.kept)
    collection.store.decide_pair(pair, choice.same, papers.outdated_by(*pair))
    return {"counts": counts(collection)}


def _side(key: Key, record: Record, row: dict[str, Any], prefix: str) -> dict[str, Any]:
    abstract = record.document["abstract"]
    abstract = abstract[:_ABSTRACT] + "…" * (len(abstract) > _ABSTRACT)
    return {"key": key_name(key), "abstract": abstract} | {f: row[prefix + f] for f in _FACTS}
