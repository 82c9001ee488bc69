"""A record's bibliographic details, whatever its format calls them."""

import re
from dataclasses import dataclass
from typing import Any

from keyphrase_hf.documents.cleaning import clean_text, one_line
from keyphrase_hf.documents.latex import decode_latex
from keyphrase_hf.documents.record import Original, Record

from .fields import PEOPLE, cells_of
from .names import Name, as_texts, read_names

__all__ = ["Citation", "Name", "citation_of"]

_KINDS = {  # how formats name each, as a RIS type
    "CONF": re.compile("conf|cpaper|proceedings"),
    "CHAP": re.compile("chap|incollection|inbook|book ?section"),
    "BOOK": re.compile("book$|monograph"),
    "THES": re.compile("thes|dissertation"),
    "RPRT": re.compile("rprt|(?<!case )report$"),
    "JOUR": re.compile("jour|article|review"),
}
_DEGREE = re.compile(r"ph\.? ?d|[dm]\.? ?(?:sc|phil)\b|(?:ed|psy)\.? ?d\b|doctor|master", re.I)
_MISSING = {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "#N/A", "UNKNOWN", "Unknown", "unknown"}
_SOURCE = re.compile(  # "Ward Care. 2015 May;8(2):55-61" or "Ward Care. 8(2):55-61, 2015"
    r"(?P<venue>.{1,300}?)\.? (?:\d{4}[^;.]{0,20}; ?)?(?P<volume>\d{1,5}) ?"
    r"(?:\((?P<issue>[^()]{1,30})\))? ?: ?(?P<pages>[A-Za-z]{0,3}\d+(?:[-–][A-Za-z]{0,3}\d+)?)"
)
_RANGE = re.compile(r"(?:pp?\. ?)?([^-–—‐]*)[-–—‐]*(.*)")
_BRACED = re.compile(
    r'(?i)(?:(?:auth|edit)or\s*+=\s*+[{"]|\sand\s)\s*+\{([^{}]{1,300})\}(?=\s+and\s|\s*[}"])'
)
_ISBN = re.compile(r"(?:\d-?){9}")
_PMID = r"0*([1-9]\d{0,8})(?!\d)"
_BARE_PMID = re.compile(rf"{_PMID}(?:\.0)?")
_MARKED_PMID = re.compile(
    rf"(?:\bpmid\W{{0,3}}|\bmedline:|pubmed(?:\.ncbi\.nlm\.nih\.gov|\.gov)?[/:]){_PMID}", re.I
)


@dataclass(frozen=True)
class Citation:
    """`details` has the parts of fields.py, and `year` and `doi`. None of them is empty."""

    details: dict[str, str]
    people: dict[str, tuple[str, ...]]  # as written: telling names apart is slow

    @property
    def authors(self) -> list[Name]:
        return list(read_names(self.people["authors"]))

    @property
    def editors(self) -> list[Name]:
        return list(read_names(self.people["editors"]))

    @property
    def kind(self) -> str | None:
        """A RIS type, if the record states one."""
        if _DEGREE.match(self.details.get("volume", "")):  # where EndNote keeps it
            return "THES"
        named = self.details.get("type", "").lower()
        return next((kind for kind, names in _KINDS.items() if named and names.search(named)), None)


def citation_of(record: Record) -> Citation:
    cells = cells_of(record.columns)
    people = {role: next(filter(None, map(as_texts, cells.pop(role, ()))), ()) for role in PEOPLE}
    if original := record.original_in("bib"):
        people = {role: _with_braces(texts, original) for role, texts in people.items()}
    details = {"pmid": _pmid(cells), "doi": record.document.get("doi") or ""}
    details["year"] = str(record.document.get("year") or "")
    for part, found in cells.items():
        details[part] = next(filter(None, map(_text, found)), "")
    details = {part: text for part, text in details.items() if text}

    whole = details.pop("citation", "")
    if "volume" not in details and (source := _SOURCE.match(whole or details.get("venue", ""))):
        parts = {part: text for part, text in source.groupdict().items() if text}
        details = parts | details if whole else details | parts
    elif whole and "venue" not in details:
        details.setdefault("note", whole)
    if pages := details.get("pages") or details.pop("last_page", ""):  # CNKI's has the range
        details |= _pages(pages, details.get("last_page", ""))
    if _ISBN.match(details.get("issn", "")):  # RIS has one tag for both
        details.setdefault("isbn", details.pop("issn"))
    if "url" not in details and (link := record.document["id"]).startswith(("http:", "https:")):
        details["url"] = link  # arXiv's
    return Citation({part: text for part, text in details.items() if text}, people)


def _with_braces(texts: tuple[str, ...], original: Original) -> tuple[str, ...]:
    """BibTeX marks an organisation by braces, which its cell has lost."""
    bodies = {decode_latex(name) for name in _BRACED.findall(original.head + original.tail)[:20]}
    if not (texts and bodies):
        return texts
    names = "|".join(map(re.escape, sorted(bodies, reverse=True)))
    parts = re.split(rf"(?:^| and )({names})(?= and |$)", texts[0])
    return tuple(
        f"{{{part}}}" if n % 2 else part.removeprefix(" and ")
        for n, part in enumerate(parts)
        if part
    )


def _pages(pages: str, last: str) -> dict[str, str]:
    """The first page and the last, which MEDLINE shortens: 221-8."""
    first, end = map(str.strip, found.groups()) if (found := _RANGE.match(pages)) else (pages, "")
    last = end or last
    if first.isdecimal() and last.isdecimal() and len(last) < len(first):
        last = first[: -len(last)] + last
    return {"pages": first, "last_page": last}


def _pmid(cells: dict[str, list[Any]]) -> str:
    """Takes out the cells that serve only to find it."""
    own, numbers = cells.pop("pmid", []), cells.pop("accession", [])
    others, databases = cells.pop("identifiers", []), cells.pop("database", [])
    if databases and re.search("pubmed|medline", str(databases), re.I):
        own += numbers
    for cell in own:
        if found := _BARE_PMID.fullmatch(_text(cell)):
            return found[1]
    marked = _MARKED_PMID.search(" ".join(map(str, own + others)))
    return marked[1] if marked else ""


def _text(cell: Any) -> str:
    if not isinstance(cell, str):
        cell = cell[0] if isinstance(cell, list) and cell else cell
        cell = cell.get("name") if isinstance(cell, dict) else cell
        cell = int(cell) if isinstance(cell, float) and cell.is_integer() else cell
        cell = str(cell) if isinstance(cell, str | int) else ""
    text = cell if cell.isalnum() and cell.isascii() else one_line(clean_text(cell))
    return "" if text in _MISSING else text
