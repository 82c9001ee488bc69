"""XML: the root element tells where the records are, and each record's name tells its format."""

from collections.abc import Callable, Collection
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import PlacedRows, service_error
from keyphrase_hf.documents.streams import InputFile

from . import by_paths, datacite, dublin_core, marc, mods, pubmed
from .elements import elements, local_name, text_of

_DUBLIN_CORE = ("dc", "qualifieddc", "dim", "dublin_core", "thesis", "uketddc")
_ROWS: dict[str, Callable[[Element], dict[str, Any]]] = {
    **dict.fromkeys(pubmed.ARTICLES, pubmed.row),
    **dict.fromkeys(_DUBLIN_CORE, dublin_core.row),
    **dict.fromkeys(["arXiv", "arXivRaw"], by_paths.arxiv),
    "record": by_paths.endnote,
    "rec": by_paths.ebsco,
    "entry": by_paths.atom,
    "mods": mods.row,
    "resource": datacite.row,
}
_ERRORS = ("error", "ERROR", "diagnostic")
_RECORDS_OF_ROOT: dict[str, Collection[str]] = {
    **{name: (name,) for name in (*_ROWS, "article", "metadata")},
    **dict.fromkeys(pubmed.SETS, ("*",)),
    **dict.fromkeys(["eFetchResult", "ePostResult", "eSummaryResult"], ("*",)),  # error replies
    "eSearchResult": ("Id", *_ERRORS),
    **dict.fromkeys(["pmc-articleset", "articles"], ("article", *_ERRORS)),
    **dict.fromkeys(["xml", "records", "collection"], ("record", "rec", "mods", "dc", "resource")),
    "modsCollection": ("mods",),
    "mets": ("mods",),
    "dcCollection": ("dc",),
    **dict.fromkeys(["resources", "oai_datacite"], ("resource",)),
    "feed": ("entry",),
    **dict.fromkeys(["OAI-PMH", "ListRecords"], ("metadata", *_ERRORS)),
    "searchRetrieveResponse": ("recordData", *_ERRORS),  # SRU
}


def read(file: InputFile, columns: Columns) -> PlacedRows:
    number = 0
    try:
        for root, element in elements(file, _records_of):
            name = local_name(element)
            if name in {"DeleteCitation", "DeleteDocument"}:
                file.deleted_ids += map(text_of, element.iter("PMID"))
                continue
            if element.get("code") == "noRecordsMatch" or _is_deleted(element):
                continue
            if name in _ERRORS or "/api/errors" in element.findtext("{*}id", ""):
                raise service_error(
                    text_of(element, spaced={"uri", "message"}) or element.get("code")
                )
            if name == "Id":
                raise ValueError("this reply only lists ids; get their records with efetch")
            number += 1
            row: dict[str, Any] | ValueError
            try:
                row = _row(file, root, element)
            except ValueError as error:
                row = error
            yield f"record {number}", row
    except ParseError as error:
        raise ValueError(f"record {number + 1}: not well-formed XML ({error})") from error


def _records_of(root: str) -> Collection[str]:
    if root not in _RECORDS_OF_ROOT:
        raise ValueError(
            "not PubMed, JATS, EndNote, Atom, OAI-PMH, Dublin Core, MARC, MODS or DataCite XML: "
            f"the root element is <{root:.40}>"
        )
    return _RECORDS_OF_ROOT[root]


def _is_deleted(element: Element) -> bool:
    """A harvested record that is withdrawn has nothing but its header."""
    is_empty = local_name(element) == "metadata" and not len(element)
    return is_empty or element.find("{*}header[@status='deleted']") is not None


def _row(file: InputFile, root: str, element: Element) -> dict[str, Any]:
    if local_name(element) == "record":  # as a harvester saves it
        element = next(element.iterfind("{*}metadata"), element)
    if local_name(element) in {"metadata", "recordData"} and element.find("{*}title") is None:
        known = (part for part in element.iter() if local_name(part) in {*_ROWS, "article"})
        element = next(known, next(iter(element), element))
    name = local_name(element)
    if name == "article":
        from . import jats  # which loads the rules for manuscripts

        return jats.paper(file, element) if root == "article" else jats.row(element)
    if name == "record" and marc.is_record(element):
        return marc.row(element)
    if name in {"record", "metadata"} and element.find("{*}title") is not None:
        return dublin_core.row(element)
    if name in _ROWS and (name != "record" or root in {"xml", "records"}):  # EndNote's
        return _ROWS[name](element)
    if root in pubmed.SETS:
        raise ValueError(f"<{name:.40}> is not a PubMed article")
    raise ValueError(f"this kind of <{name:.40}> is not known; ask for Dublin Core (oai_dc)")
