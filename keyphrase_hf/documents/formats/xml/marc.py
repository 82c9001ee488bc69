"""MARC 21 records in MARCXML."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from keyphrase_hf.documents.formats.placed_rows import text_cells
from keyphrase_hf.documents.formats.source_line import source_parts
from keyphrase_hf.documents.identifiers import find_doi, find_year

from .elements import first_text, text_of

_KINDS = {"aa": "chapter", "ab": "article", "am": "book"}  # by the leader's positions 6 and 7
# What a catalogue puts between subfields. The full stop of an initial stays.
_CLOSING = re.compile(r" ?[/:;=,]$|(?<!\b\w)(?<!\.\.)\.$")
_NOT_SORTED = re.compile("[\x98\x9c]|<<|>>")  # around a title's article


def is_record(record: Element) -> bool:
    return any(record.find(f"{{*}}{name}") is not None for name in ("datafield", "leader"))


def row(record: Element) -> dict[str, Any]:
    fields: dict[str, list[Element]] = {}
    for field in record.iterfind("{*}datafield"):
        tag = field.get("tag", "")
        if tag == "880":  # another field, in the work's own script
            tag = f"880-{_joined(field, '6')[:3]}"
        fields.setdefault(tag, []).append(field)
    if "200" in fields and "245" not in fields:
        raise ValueError("this is UNIMARC; export it as MARC 21, MODS or Dublin Core")

    def each(tags: str) -> list[Element]:
        return [field for tag in tags.split() for field in fields.get(tag, [])]

    def values(tags: str, code: str) -> list[str]:
        return [_bare(value) for field in each(tags) for value in _subfields(field, code)]

    def first(tags: str, code: str) -> str:
        return next(iter(values(tags, code)), "")

    titles = each("880-245 245 242") + [f for f in each("246") if f.get("ind2") == "1"]
    summaries = [f for f in each("880-520") or each("520") if f.get("ind1") != "4"]  # no warnings
    free = each("653") + [f for f in each("650") if f.get("ind2") == "4"]  # from no thesaurus
    published = [f for f in each("264 260") if f.get("tag") == "260" or f.get("ind2") == "1"]
    dates = [_joined(field, "c") for field in published]
    dates += [record.findtext("{*}controlfield[@tag='008']", "")[7:11], *values("773 502", "gdy")]
    dois = [*map(find_doi, values("024", "a"))]
    dois += [find_doi(link, marked=True) for link in values("856", "u")]
    host = source_parts(f"_, {first('773', 'g')}")
    host["Journal"] = first("773", "t") or first("773", "p")
    return {
        "ID": first_text(record, "{*}controlfield[@tag='001']"),
        **text_cells(
            [("", _title(field)) for field in titles],
            [("", _joined(field, "ab")) for field in summaries],
            [("", _bare(term)) for field in free for term in _subfields(field, "a")],
        ),
        "Subjects": "; ".join(values("650 651", "a")),
        "Authors": [_bare(_joined(f, "a")) for f in each("100 110 700") if _is_author(f)],
        "Year": next(filter(None, map(find_year, dates)), ""),
        "DOI": next(filter(None, dois), ""),
        **host,
        "Publisher": next((_bare(_joined(field, "b")) for field in published), ""),
        "ISSN": first("022", "a") or first("773", "x"),
        "Type": "thesis" if "502" in fields else _KINDS.get(record.findtext("{*}leader", "")[6:8]),
        "URL": first("856", "u"),
    }


def _subfields(field: Element, codes: str) -> list[str]:
    found = (text_of(part) for part in field if part.get("code", "?") in codes)
    return [_NOT_SORTED.sub("", text) for text in found if text]


def _joined(field: Element, codes: str) -> str:
    return " ".join(_subfields(field, codes))


def _bare(text: str) -> str:
    return _CLOSING.sub("", text)


def _title(field: Element) -> str:
    title = ""
    for part in _subfields(field, "abnp"):
        if title.endswith("="):  # the same title in another language
            break
        title = f"{_bare(title)}{' ' if _bare(title)[-1:] in '?!.' else ': '}{part}".strip()
    return _bare(title)


def _is_author(field: Element) -> bool:
    roles = _joined(field, "e4").lower()
    return not roles or "aut" in roles or field.get("tag") != "700"
