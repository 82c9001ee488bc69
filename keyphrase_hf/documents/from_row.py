"""Makes a document of a row."""

import math
import re
from collections.abc import Mapping
from typing import Any

from keyphrase_hf.schema.document import Document

from .cleaning import clean_text
from .columns import Layout, fold, no_column
from .identifiers import find_doi, find_year
from .keywords import split_keyphrases, tidy_keyphrases
from .limits import MAX_DOCUMENT
from .notices import clean_abstract
from .translations import own_version

_MISSING = {"NA", "N/A", "NaN", "nan", "NULL", "#N/A"}  # as R, pandas, SQL and Excel write it
_DOI_LINK = re.compile(r"^https?://(?:dx\.)?doi\.org/")


def to_document(
    row: Mapping[str, Any], layout: Layout, position: int, *, commas: bool, verbatim: bool
) -> Document:
    if not layout.has_text:
        raise ValueError(no_column("title or abstract", row))
    title = _text(row[layout.title[0]], "title") if layout.title else ""
    abstract = _text(row[layout.abstract[0]], "abstract") if layout.abstract else ""
    if (size := len(title) + len(abstract)) > MAX_DOCUMENT:
        raise ValueError(f"the document has {size:,} characters; the limit is {MAX_DOCUMENT:,}")
    return Document(
        id=_own_id(row, layout) or str(position),
        title=clean_text(title),
        abstract=abstract if verbatim else clean_abstract(own_version(title, abstract), title),
        keyphrases=[p for name in layout.keyphrases for p in _keyphrases(row[name], commas)],
        year=next(filter(None, (find_year(row[name]) for name in layout.year)), None),
        doi=_doi(row, layout),
    )


def _doi(row: Mapping[str, Any], layout: Layout) -> str | None:
    for name in layout.doi:
        cell, folded = row[name], fold(name)
        is_own = "doi" in folded or folded in {"di", "do", "digitalobjectidentifier"}
        if isinstance(cell, str) and (
            doi := find_doi(cell, marked=not is_own and cell[:3] != "10.")
        ):
            return doi
    return None


def _own_id(row: Mapping[str, Any], layout: Layout) -> str | None:
    for name in layout.id:
        if value := _text(row[name], "id").strip():
            is_link = value.startswith("http") and fold(name) in {"doi", "di", "do"}
            return _DOI_LINK.sub("", value) if is_link else value
    return None


def _keyphrases(cell: Any, commas: bool) -> list[str]:
    if isinstance(cell, list):
        return tidy_keyphrases(_text(phrase, "keyphrase") for phrase in cell)
    return split_keyphrases(_text(cell, "keyphrases"), commas)


def _text(cell: Any, what: str) -> str:
    if isinstance(cell, str):
        return "" if what != "keyphrase" and len(cell) < 9 and cell.strip() in _MISSING else cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list) and all(isinstance(token, str) for token in cell):
        return " ".join(cell)
    if isinstance(cell, list | dict | bytes):
        raise ValueError(f"the {what} should be text, not {cell!r:.60}")
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
