"""What CSV files and worksheets share: finding the header, and naming the cells under it."""

import logging
from collections.abc import Sequence
from typing import Any, NamedTuple

from keyphrase_hf.documents.columns import Columns

HEADER_SEARCH = 50  # rows
logger = logging.getLogger(__name__)


class Header(NamedTuple):
    parts: int  # how many of id, title, abstract and keyphrases it names; 0 if it has no text
    names: list[str]
    row: int


def filled(cells: Sequence[Any]) -> int:
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)


def find_header(rows: Sequence[Sequence[Any]], columns: Columns) -> Header:
    """The row that names the most parts of a document, or failing that the first of the widest."""
    best, best_rank, widest = Header(0, [], 0), (0, 0), 0
    for index, cells in enumerate(rows[:HEADER_SEARCH]):
        names, width = _names(cells), filled(cells)
        parts = columns.find([name for name in names if len(name) < 200]).main_parts
        if parts == 1 and width <= widest > 1:
            parts = 0  # a data cell that happens to say "text"
        rank = (parts, width)
        if rank > best_rank and not (parts and parts == best.parts and width <= widest):
            best, best_rank = Header(parts, names, index), rank
        widest = max(widest, width)
    return best


def report_preamble(name: str, rows: Sequence[Sequence[Any]]) -> None:
    if count := sum(map(bool, map(filled, rows))):
        logger.info("%s: passed over %d row(s) above the header.", name, count)


def is_data(cells: Sequence[Any], header: Sequence[Any]) -> bool:
    """Empty rows are not, nor is the header of a second export pasted below the first."""
    return cells != header and any(cell is not None and str(cell).strip() for cell in cells)


def named(cells: Sequence[Any], names: list[str]) -> dict[str, Any]:
    row = dict.fromkeys(names) | dict(zip(names, cells, strict=False))
    for index in range(len(names), len(cells)):
        if filled(cells[index : index + 1]):
            row[f"column {index + 1}"] = cells[index]
    return row


def _names(cells: Sequence[Any]) -> list[str]:
    labels = ["" if cell is None else str(cell).strip() for cell in cells]
    while labels and not labels[-1]:
        labels.pop()
    names: dict[str, None] = {}
    for number, label in enumerate(labels, start=1):
        names[f"{label} ({number})" if label in names else label or f"column {number}"] = None
    return list(names)
