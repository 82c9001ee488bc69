"""Finds a year or a DOI in a cell, however the export dresses it."""

import re
from typing import Any
from unicodedata import normalize
from urllib.parse import unquote

_YEAR = re.compile(r"(?<!\d)(?:1[4-9]|20)\d\d(?=(?:[01]\d[0-3]\d)?(?!\d))")  # 20190512 too
_AS_NUMBER = re.compile(r"([12])[,. '](\d{3})(?:0*[Ee]\+?0?3)?")  # as a spreadsheet shows it
_DOI = r"(?P<doi>10\.\d{1,9}(?:\.\d{1,9}){0,3}(?:/|%2F)\S{1,300})"
_ANY_DOI = re.compile(rf"(?<![\d.]){_DOI}", re.IGNORECASE)
_MARKED_DOI = re.compile(
    rf"(?:doi\.org/|\bdoi:? ?|(?<!\S)(?=\S{{1,300}} \[doi\])){_DOI}", re.IGNORECASE
)


def find_year(cell: Any) -> int | None:
    """From a number, a date, a text such as "1-6 Oct. 2023", or CSL's `date-parts`."""
    text = str(cell) if str(cell).isascii() else normalize("NFKC", str(cell)[:200])
    if number := _AS_NUMBER.fullmatch(text):
        text = number[1] + number[2]
    found = _YEAR.search(text)
    return int(found[0]) if found else None


def find_doi(text: str, *, marked: bool = False) -> str | None:
    """The bare DOI. With `marked`, only one that the text calls a DOI."""
    if not (found := (_MARKED_DOI if marked else _ANY_DOI).search(text)):
        return None
    doi = found["doi"].rstrip(".,;")
    if doi.count(")") > doi.count("("):
        doi = doi.rstrip(").,;")
    return unquote(doi) if "doi.org/" in text or "/" not in doi else doi
