"""XML, by its root element: PubMed, JATS, EndNote, Atom and OAI-PMH."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import OTHER_LANGUAGES, PlacedRows
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.documents.translations import pair

from . import pubmed
from .elements import elements, local_name, text_of, texts

# Each column with the paths of its values.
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
_DUBLIN_CORE = {
    "Title": "{*}title",
    "Abstract": "{*}description",
    "Keywords": "{*}subject",
    "Authors": "{*}creator",
    "Date": "{*}date",
    "Link": "{*}identifier",
    "Publisher": "{*}publisher",
}


def _by_paths(paths: Mapping[str, str], record: Element) -> dict[str, Any]:
    found = {name: texts(record, *path.split()) for name, path in paths.items()}
    title, abstract, others = pair(found["Title"], found["Abstract"])
    row = {name: "; ".join(values) for name, values in found.items()}
    row |= {"Title": title, "Abstract": abstract}
    if (kind := record.find("ref-type")) is not None:
        row["Reference type"] = kind.get("name", "")
    return row | ({OTHER_LANGUAGES: "\n".join(others)} if others else {})


_ROWS: dict[str, Callable[[Element], dict[str, Any]]] = {
    **dict.fromkeys(pubmed.ARTICLES, pubmed.row),
    "record": partial(_by_paths, _ENDNOTE),
    "entry": partial(_by_paths, _ATOM),
    "dc": partial(_by_paths, _DUBLIN_CORE),
}
_RECORDS_OF_ROOT = {
    **dict.fromkeys(pubmed.SETS, ("*",)),
    **dict.fromkeys(["eFetchResult", "ePostResult", "eSummaryResult"], ("*",)),  # error replies
    **{name: (name,) for name in (*pubmed.ARTICLES, "article", "entry", "dc")},
    **dict.fromkeys(["pmc-articleset", "articles"], ("article", "error")),
    **dict.fromkeys(["xml", "records"], ("record",)),
    "feed": ("entry",),
    "OAI-PMH": ("dc", "article", "error"),
}


def read(file: InputFile, columns: Columns) -> PlacedRows:
    number = 0
    try:
        for root, element in elements(file, _records_of):
            name = local_name(element)
            if name in {"DeleteCitation", "DeleteDocument"}:
                file.deleted_ids += map(text_of, element.iter("PMID"))
                continue
            if name.lower() == "error" or "/api/errors" in element.findtext("{*}id", ""):
                message = text_of(element)
                raise ValueError(f"this is an error message from the service: {message!r:.300}")
            number += 1
            row: dict[str, Any] | ValueError
            try:
                if name == "article":
                    from . import jats  # which loads the rules for manuscripts

                    row = jats.paper(file, element) if root == "article" else jats.row(element)
                elif name in _ROWS:
                    row = _ROWS[name](element)
                else:
                    raise ValueError(f"<{name:.40}> is not a PubMed article")
            except ValueError as error:
                row = error
            yield f"record {number}", row
    except ParseError as error:
        raise ValueError(f"record {number + 1}: not well-formed XML ({error})") from error


def _records_of(root: str) -> Collection[str]:
    if root not in _RECORDS_OF_ROOT:
        raise ValueError(
            f"not PubMed, JATS, EndNote, Atom or OAI-PMH XML: the root element is <{root:.40}>"
        )
    return _RECORDS_OF_ROOT[root]
