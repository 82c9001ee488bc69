"""Makes a document of a row."""

import math
import re
from collections.abc import Mapping
from typing import Any

from keyphrase_hf.schema.document import Document

from .columns import Layout, fold, language_tag, no_column
from .identifiers import find_doi, find_year
from .keywords import split_keyphrases, tidy_keyphrases
from .limits import MAX_DOCUMENT
from .notices import clean_abstract, clean_title
from .translations import Tagged, in_language_of, own_version, pair_tagged

_MISSING = {"NA", "N/A", "NaN", "nan", "NULL", "#N/A"}  # as R, pandas, SQL and Excel write it
_DOI_LINK = re.compile(r"^https?://(?:dx\.)?doi\.org/")


def to_document(
    row: Mapping[str, Any], layout: Layout, position: int, *, commas: bool, verbatim: bool
) -> Document:
    if not layout.has_text:
        raise ValueError(no_column("title or abstract", row))
    titles, abstracts = (
        _versions(row, layout.title, "title"),
        _versions(row, layout.abstract, "abstract"),
    )
    if len(titles) > 1 or len(abstracts) > 1:
        title, abstract, _ = pair_tagged(titles, abstracts)
    else:
        title, abstract = titles[0][1] if titles else "", abstracts[0][1] if abstracts else ""
    labels = [(language_tag(name), row[name]) for name in layout.keyphrases if row[name] != ""]
    cells = in_language_of(abstract or title, abstracts or titles, labels)
    if (size := len(title) + len(abstract)) > MAX_DOCUMENT:
        raise ValueError(f"the document has {size:,} characters; the limit is {MAX_DOCUMENT:,}")
    return Document(
        id=_own_id(row, layout) or str(position),
        title=clean_title(title),
        abstract=abstract if verbatim else clean_abstract(own_version(title, abstract), title),
        keyphrases=[phrase for cell in cells for phrase in _keyphrases(cell, commas)],
        year=next(filter(None, (find_year(row[name]) for name in layout.year)), None),
        doi=_doi(row, layout),
    )


def _versions(row: Mapping[str, Any], names: list[str], what: str) -> list[Tagged]:
    versions = []
    for name in names:
        text = _text(row[name], what)
        values = text.split("||") if name[:2].lower() == "dc" else [text]  # DSpace's
        versions += [(language_tag(name), value) for value in values if value]
    return versions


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
