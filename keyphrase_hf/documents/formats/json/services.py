"""Brings the nested records of OpenAlex, Crossref, Zotero and their like to flat columns."""

from typing import Any

from keyphrase_hf.documents.formats import datacite
from keyphrase_hf.documents.formats.placed_rows import OTHER_LANGUAGES
from keyphrase_hf.documents.limits import check_record_size
from keyphrase_hf.documents.translations import pair

# Where a service keeps a record's fields, and a name that shows them to be such.
_ENVELOPES = {
    "data": "itemType",
    "attributes": "titles",
    **dict.fromkeys(["bibjson", "_source", "metadata"], "title"),
}
# Each column with the paths to its value: Europe PMC's, Semantic Scholar's, OpenAlex's, then
# those of DOAJ and Zenodo.
_NESTED = {
    "DOI": "externalIds.DOI",
    "keywords": "keywordList.keyword",
    "authors": "authorList.author",
    "volume": "journalInfo.volume journalVolume journal.volume biblio.volume",
    "issue": "journalInfo.issue biblio.issue journal.number journal.issue",
    "pages": "pageInfo journal.pages",
    "start page": "biblio.first_page",
    "end page": "biblio.last_page",
    "ISSN": "journalInfo.journal.issn primary_location.source.issn_l",
    "publisher": "bookOrReportDetails.publisher journal.publisher",
    "type": "pubTypeList.pubType pubType publicationTypes resource_type.subtype",
    "url": "primary_location.landing_page_url links.self_html",
    "journal": "journalInfo.journal.title journal.name publicationVenue.name "
    "primary_location.source.display_name journal.title",
}
_PATHS = [(name, path.split(".")) for name, paths in _NESTED.items() for path in paths.split()]
_SIGNS = {*_ENVELOPES, *(path[0] for _, path in _PATHS)}
_SIGNS |= {"abstract_inverted_index", "authorships", "itemType", "DOI", "titles", "authorString"}


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    if _SIGNS.isdisjoint(record):
        return record
    row = dict(record)
    for name, sign in _ENVELOPES.items():
        is_bare = row.keys().isdisjoint({"title", "abstract", "text"})
        if is_bare and isinstance(row.get(name), dict) and sign in row[name]:
            row |= row.pop(name)
    if datacite.is_record(row):
        return datacite.row(row)
    nested: dict[str, Any] = {}
    for name, path in _PATHS:
        value: Any = row
        for step in path:
            value = value.get(step) if isinstance(value, dict) else None
        if value and (not row.get(name) or isinstance(row[name], dict)):
            nested.setdefault(name, value)
    row |= nested
    if isinstance(row.get("authorString"), str):
        _europe_pmc(row)
    if isinstance(nested.get("type"), list):  # the most telling may come last
        row["type"] = "; ".join(map(str, nested["type"]))
        row.pop("publicationTypes", None)
    if "abstract_inverted_index" in row or "authorships" in row:
        _open_alex(row)
    if "itemType" in row and isinstance(tags := row.get("tags"), list):  # Zotero; 1 is automatic
        own = [tag.get("tag") for tag in tags if isinstance(tag, dict) and not tag.get("type")]
        row["manual tags"] = own
    if "DOI" in row and "type" in row:  # Crossref: a title is a list of versions, or missing
        titles, abstract = row.setdefault("title", []), row.get("abstract")
        if isinstance(titles, list) and all(isinstance(title, str) for title in titles):
            row["title"], _, others = pair(titles, [abstract] if isinstance(abstract, str) else [])
            row |= {OTHER_LANGUAGES: "\n".join(others)} if others else {}
    return row


def is_attachment(row: dict[str, Any]) -> bool:
    return row.get("itemType") in ("attachment", "note", "annotation")


def _europe_pmc(row: dict[str, Any]) -> None:
    if isinstance(authors := row.get("authors"), list) and all(
        isinstance(a, dict) for a in authors
    ):
        row["authors"] = [
            ", ".join(str(a[part]) for part in ("lastName", "firstName") if part in a)
            or a.get("collectiveName")
            or a.get("fullName")
            for a in authors
        ]
    else:
        row.setdefault("authors", row["authorString"].removesuffix(".").split(", "))
    if "source" in row and "id" in row:
        row.setdefault("url", f"https://europepmc.org/article/{row['source']}/{row['id']}")


def _open_alex(row: dict[str, Any]) -> None:
    if isinstance(keywords := row.get("keywords"), list) and not all(
        isinstance(keyword, str) for keyword in keywords
    ):
        row["machine keywords"] = row.pop("keywords")
    index = row.get("abstract_inverted_index")
    if isinstance(index, dict) and all(
        isinstance(places, list) and all(isinstance(place, int) for place in places)
        for places in index.values()
    ):
        words = sorted((place, word) for word, places in index.items() for place in places)
        check_record_size(sum(len(word) for _, word in words))
        row["abstract"] = row.get("abstract") or " ".join(word for _, word in words)
        del row["abstract_inverted_index"]
    elif index:  # so that it is refused as an abstract, not taken for none
        row.setdefault("abstract", index if isinstance(index, dict) else [index, None])
    else:
        row.pop("abstract_inverted_index", None)
        row.setdefault("abstract", "")
