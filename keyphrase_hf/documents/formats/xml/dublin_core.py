"""Dublin Core, plain or qualified, as repositories serve it over OAI-PMH and export it."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from keyphrase_hf.documents.formats.placed_rows import text_cells
from keyphrase_hf.documents.formats.source_line import source_parts
from keyphrase_hf.documents.identifiers import find_doi, find_year
from keyphrase_hf.documents.translations import Tagged

from .elements import language, local_name, text_of

# A description may be a remark on the work and no abstract.
_NOTE = re.compile(
    r"Comments?:|Made available in DSpace|Submitted by .{1,99} on \d|Approved for entry"
    r"|(?:Ph\.? ?D\.? |Master'?s |Doctoral )?(?:Thesis|Dissertation|Tese|Tesis|Dissertação) ?[(:]"
    r"|Includes (?:bibliograph|index)|(?:Non[- ])?Peer[- ][Rr]eviewed\.?$|https?://\S+$"
)
_SHORT = 80  # characters of a note such as "Published version"
_CODE = re.compile(r"info:eu-repo/|https?://|ddc:|[\d.]+$")  # as a subject
_TIME_STAMP = re.compile(r"T(?!\d\d:00:00)\d\d:")  # of a deposit; a date may come with a full hour


def row(record: Element) -> dict[str, Any]:
    fields: dict[str, list[Tagged]] = {}
    for name, value in _fields(record):
        fields.setdefault(name, []).append(value)

    def tagged(names: str) -> list[Tagged]:
        return [value for name in names.split() for value in fields.get(name, [])]

    def values(names: str) -> list[str]:
        return [text for _, text in tagged(names)]

    descriptions = tagged("description")
    abstracts = tagged("abstract description.resumo description.abstract") or _without_notes(
        descriptions
    )
    keywords = tagged("subject subject.keyword subject.keywords subject.other")
    links = values("identifier.doi identifier.uri identifier")
    dois = [find_doi(link, marked=not link.startswith("10.")) for link in links]
    dois += [find_doi(text) for text in values("source relation") if text[:3] == "10."]  # OJS's
    hosts = [source_parts(line) for line in values("relation.ispartof isPartOf")]
    hosts += [host for host in map(source_parts, values("source")) if "Volume" in host]
    return {
        **text_cells(
            tagged("title title.alternative alternative"),
            abstracts,
            [(tag, term) for tag, term in keywords if not _CODE.match(term)],
        ),
        "Authors": values("creator contributor.author"),
        "Date": _date(values("issued date.issued") or values("date") or values("created")),
        "DOI": next(filter(None, dois), ""),
        **(hosts[0] if hosts else {}),
        "Publisher": "; ".join(values("publisher")),
        "Type": "; ".join(values("type")),
        "Link": next((link for link in links if link.startswith("http")), ""),
        "Notes": "; ".join(text for tag, text in descriptions if (tag, text) not in abstracts),
    }


def _fields(record: Element) -> Iterator[tuple[str, Tagged]]:
    for field in record:
        steps = filter(None, [field.get("element") or local_name(field), field.get("qualifier")])
        if text := text_of(field):  # DSpace's own forms name a field in attributes
            yield ".".join(steps).removesuffix(".none"), (language(field), text)


def _without_notes(descriptions: list[Tagged]) -> list[Tagged]:
    texts = [(tag, text) for tag, text in descriptions if not _NOTE.match(text)]
    longest = max((len(text) for _, text in texts), default=0)

    def is_note(text: str) -> bool:
        is_sentence = text[-1] in ".?!。" and len(text.encode()) > _SHORT / 2
        return len(text) < min(_SHORT, longest / 2) and not is_sentence

    return [(tag, text) for tag, text in texts if not is_note(text)]


def _date(dates: list[str]) -> str:
    """The earliest, as later ones are revisions or an embargo's end."""
    dates = [d for d in dates if find_year(d) and not _TIME_STAMP.search(d) and "embargo" not in d]
    return min(dates, key=lambda date: (":" in date, find_year(date)), default="")
