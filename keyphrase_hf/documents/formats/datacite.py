"""DataCite's records, in the shape of its JSON, to which its XML is brought."""

from typing import Any

from keyphrase_hf.documents.translations import Tagged

from .placed_rows import text_cells

_KINDS = {"ConferencePaper": "conference paper", "BookChapter": "chapter", "Text": ""}


def is_record(record: dict[str, Any]) -> bool:
    is_flat = not record.keys().isdisjoint({"title", "abstract", "text"})
    return (
        isinstance(record.get("titles"), list)
        and not is_flat
        and ("creators" in record or "doi" in record or "descriptions" in record)
    )


def row(record: dict[str, Any]) -> dict[str, Any]:
    def tagged(name: str, *kinds: str | None, kind: str = "Type") -> list[Tagged]:
        entries = _entries(record, f"{name}s")
        return [
            (str(entry.get("lang") or ""), text)
            for wanted in kinds
            for entry in entries
            if (entry.get(name + kind) or None) == wanted
            and isinstance(text := entry.get(name), str)
            and text.strip()
        ]

    titles = tagged("title", None, "TranslatedTitle") or tagged(
        "title", "AlternativeTitle", "Other"
    )
    subtitles = dict(reversed(tagged("title", "Subtitle")))
    titles = [(tag, ": ".join(filter(None, [t, subtitles.pop(tag, "")]))) for tag, t in titles]
    abstracts = tagged("description", "Abstract")
    abstracts = abstracts or tagged("description", None, "Other", "Methods", "TechnicalInfo")
    keywords = [  # the rest are a classification's or a thesaurus's
        (str(entry.get("lang") or ""), text)
        for entry in _entries(record, "subjects")
        if isinstance(text := entry.get("subject"), str)
        and not text.startswith("FOS: ")
        and "keyword" in str(entry.get("subjectScheme") or "keyword").lower()
    ]
    issued = [e.get("date") for e in _entries(record, "dates") if e.get("dateType") == "Issued"]
    host, types = _object(record, "container"), _object(record, "types")
    kind = str(types.get("resourceTypeGeneral") or "")
    return text_cells(titles, abstracts, keywords) | {
        "Authors": [
            creator.get("name") or _name(creator) for creator in _entries(record, "creators")
        ],
        "Year": record.get("publicationYear") or next(iter(issued), ""),
        "DOI": record.get("doi") or record.get("id"),
        "Journal": host.get("title"),
        "Volume": host.get("volume"),
        "Issue": host.get("issue"),
        "Start page": host.get("firstPage"),
        "End page": host.get("lastPage"),
        "Publisher": _object(record, "publisher").get("name") or record.get("publisher"),
        "Type": _KINDS.get(kind, kind) or types.get("resourceType"),
        "URL": record.get("url"),
    }


def _name(creator: dict[str, Any]) -> str:
    return ", ".join(
        str(creator[part]) for part in ("familyName", "givenName") if creator.get(part)
    )


def _entries(record: dict[str, Any], name: str) -> list[dict[str, Any]]:
    found = record.get(name)
    return [entry for entry in found if isinstance(entry, dict)] if isinstance(found, list) else []


def _object(record: dict[str, Any], name: str) -> dict[str, Any]:
    return found if isinstance(found := record.get(name), dict) else {}
