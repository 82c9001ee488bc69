"""A record's bibliographic details, whatever its format calls them."""

import re
from dataclasses import dataclass
from typing import Any

from keyphrase_hf.documents.cleaning import clean_text, one_line
from keyphrase_hf.documents.columns import fold
from keyphrase_hf.documents.manuscripts.outline import OWN_ABSTRACT
from keyphrase_hf.documents.record import Original as Original
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase as Keyphrase
from keyphrase_hf.text.matching import stem as stem

# Folded column names, the most trusted first.
_NAMES = {
    "authors": "authors author authorsprimary authornames fau af au a1 creators authorships",
    "venue": "journal journaltitle sourcetitle publicationtitle containertitle periodicalfull "
    "secondarytitle periodical booktitle journalbook venue t2 jf jt jo so",
    "volume": "volume vl vi vo",
    "issue": "issue number ip is",
    "pages": "pages page startpage pagestart bp sp pg",
    "last_page": "endpage pageend ep",
    "publisher": "publisher pb pu",
    "issn": "issn sn",
    "url": "url ur link",
    "kind": "ty entrytype itemtype referencetype documenttype publicationtype type dt "
    "documentidentifier",
}
_KINDS = {  # how formats name each, as a RIS type
    "CONF": "conf|cpaper|proceedings",
    "CHAP": "chap|incollection|inbook|book ?section",
    "BOOK": "book$|monograph",
    "THES": "thes|dissertation",
    "RPRT": "rprt|report$",
    "JOUR": "jour|article|review",
}


@dataclass(frozen=True)
class Citation:
    kind: str  # a RIS type
    authors: list[str]
    details: dict[str, str]  # title, abstract, year, doi and the names above; none is empty


def citation_of(record: Record) -> Citation:
    document = record.document
    cells = {fold(name): cell for name, cell in reversed(list(record.columns.items())) if cell}
    if "pmid" in cells and "pt" in cells:  # MEDLINE's IS is the ISSN, and its SO a whole citation
        cells = {name: cell for name, cell in cells.items() if name not in {"is", "so"}}
    elif "ut" in cells:  # Web of Science's PG counts pages
        cells.pop("pg", None)
    found = {
        part: next((cells[name] for name in names.split() if name in cells), "")
        for part, names in _NAMES.items()
    }
    authors = _authors(found.pop("authors"))
    details = {part: _text(cell) for part, cell in found.items()}
    if not details["last_page"]:
        details["pages"], details["last_page"], *_ = (
            *re.split("[-–]+", details["pages"], maxsplit=1),
            "",
        )
    named = details.pop("kind").lower()
    kind = next((kind for kind, names in _KINDS.items() if re.search(names, named)), None)
    details |= {
        "title": one_line(document["title"]),
        "abstract": one_line(record.columns.get(OWN_ABSTRACT, document["abstract"])),
        "year": str(document.get("year") or ""),
        "doi": document.get("doi") or "",
    }
    details = {part: text.strip() for part, text in details.items() if text}
    return Citation(kind or ("JOUR" if "venue" in details else "GEN"), authors, details)


def _authors(cell: Any) -> list[str]:
    if isinstance(cell, list):
        names = list(map(_name, cell))
    elif len(names := re.split(";|\\|| and ", _text(cell))) == 1 and names[0].count(",") > 1:
        names = re.split(r"(?<=\.), (?=\w\w)" if ".," in names[0] else ", ", names[0])
    return [name for name in map(str.strip, names) if name]


def _name(author: Any) -> str:
    """From a string, or from the objects of Crossref, Zotero and OpenAlex."""
    if not isinstance(author, dict):
        return _text(author)
    if author.get("creatorType", "author") != "author":
        return ""
    if isinstance(author.get("author"), dict):
        author = author["author"]
    parts = ("family", "lastName", "given", "firstName")
    whole = author.get("name") or author.get("display_name") or author.get("literal")
    return ", ".join(filter(None, (_text(author.get(part)) for part in parts))) or _text(whole)


def _text(cell: Any) -> str:
    cell = cell[0] if isinstance(cell, list) and cell else cell
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = one_line(clean_text(str(cell))) if isinstance(cell, str | int) else ""
    return "" if text == "NA" else text
