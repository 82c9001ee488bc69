"""Formats that need only a table of columns and paths: EndNote, EBSCO, Atom and arXiv's own."""

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from keyphrase_hf.documents.formats.placed_rows import text_cells
from keyphrase_hf.documents.formats.source_line import source_parts

from .elements import tagged_texts, texts

# Each column with the paths of its values, which may end in an attribute.
_ENDNOTE = {
    "Title": "titles/title titles/translated-title",
    "Abstract": "abstract",
    "Keywords": "keywords/keyword",
    "Authors": "contributors/authors/author",
    "Year": "dates/year",
    "Date": "dates/pub-dates/date",
    "DOI": "electronic-resource-num",
    "Secondary title": "titles/secondary-title",
    "Periodical": "periodical/full-title",
    "Volume": "volume",
    "Issue": "number",
    "Pages": "pages",
    "Publisher": "publisher",
    "ISSN": "isbn",
    "URL": "urls/*/url",
    "Accession number": "accession-num",
    "Record number": "rec-number",
    "Notes": "notes research-notes",
    "Reference type": "ref-type@name",
}
_EBSCO = {
    "Title": ".//artinfo/tig/atl",
    "Abstract": ".//artinfo/ab",
    "Keywords": ".//artinfo/keyword",
    "Subjects": ".//artinfo/su .//artinfo/sug/subj",
    "Authors": ".//artinfo/aug/au",
    "Year": ".//pubinfo/dt@year",
    "DOI": ".//artinfo/ui[@type='doi']",
    "Journal": ".//jinfo/jtl[1]",
    "Volume": ".//pubinfo/vid",
    "Issue": ".//pubinfo/iid",
    "Start page": ".//artinfo/ppf",
    "Document type": ".//artinfo/doctype",
    "URL": ".//pLink/url",
}
_ATOM = {
    "ID": "{*}id",
    "Title": "{*}title",
    "Abstract": "{*}summary",
    "Authors": "{*}author/{*}name",
    "Published": "{*}published",
    "Date": "{*}updated",
    "DOI": "{*}doi",
    "Journal reference": "{*}journal_ref",
}
_ARXIV = {  # over OAI-PMH
    "ID": "{*}id",
    "Title": "{*}title",
    "Abstract": "{*}abstract",
    "Date": "{*}created {*}version/{*}date",
    "DOI": "{*}doi",
    "Journal reference": "{*}journal-ref",
}


def endnote(record: Element) -> dict[str, Any]:
    return _row(record, _ENDNOTE)


def ebsco(record: Element) -> dict[str, Any]:
    return _row(record, _EBSCO)


def atom(entry: Element) -> dict[str, Any]:
    row = _row(entry, _ATOM)
    pages = (e for e in entry.iterfind("{*}link") if e.get("rel", "alternate") == "alternate")
    link = next((page.get("href") for page in pages), row["ID"] if "://" in row["ID"] else "")
    return row | source_parts(row["Journal reference"]) | {"URL": link}


def arxiv(record: Element) -> dict[str, Any]:
    row, people = _row(record, _ARXIV), record.iterfind("{*}authors/{*}author")
    names = [", ".join(texts(person, "{*}keyname", "{*}forenames")) for person in people]
    row["Authors"] = names or "".join(texts(record, "{*}authors")).replace(", ", "; ")
    row["URL"] = f"https://arxiv.org/abs/{row['ID']}"
    return row | source_parts(row["Journal reference"])


def _row(record: Element, columns: Mapping[str, str]) -> dict[str, Any]:
    row = {
        name: "; ".join(value for path in paths.split() for value in _values(record, path))
        for name, paths in columns.items()
    }
    titles, abstracts = (tagged_texts(record, *columns[n].split()) for n in ("Title", "Abstract"))
    cells = text_cells(titles, abstracts)
    del cells["Keywords"]
    return row | cells


def _values(record: Element, path: str) -> list[str]:
    if "@" not in path or path.endswith("]"):
        return texts(record, path)
    path, attribute = path.split("@")
    return [element.get(attribute, "") for element in record.iterfind(path)]
