"""RIS: each record as it came, or as far as it is known, with its new keywords."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from keyphrase_hf.documents.citation import Name
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase

from .entries import entry_of, gained_details, new_keywords
from .writer import Write

_TAGS = {
    "title": "TI",
    "venue": "T2",
    "series": "T3",
    "year": "PY",
    "volume": "VL",
    "issue": "IS",
    "pages": "SP",
    "last_page": "EP",
    "edition": "ET",
    "publisher": "PB",
    "place": "CY",
    "issn": "SN",
    "isbn": "SN",
    "language": "LA",
    "doi": "DO",
    "url": "UR",
    "abstract": "AB",
    "note": "N1",
}
_LIKE_A_TAG = re.compile("<(?=[A-Za-z/!?])")


@contextmanager
def writer(stream: IO[bytes]) -> Iterator[Write]:
    def write(record: Record, keyphrases: list[Keyphrase]) -> None:
        if original := record.original_in("ris"):
            text = original.head + _lines(_tagged(gained_details(record)))
        else:
            text = _head(record)
        text += _keywords(new_keywords(record, keyphrases, original))
        text = f"{text}ER  - \n\n".replace("\n", "\r\n")  # as the format asks
        stream.write(text.encode("utf-8", "replace"))

    yield write


def _head(record: Record) -> str:
    kind, authors, editors, details = entry_of(record)
    fields = [
        ("TY", kind),
        *(("AU", _name(author)) for author in authors),
        *(("ED" if kind == "BOOK" else "A2", _name(editor)) for editor in editors),
        *_tagged(details),
    ]
    if "pmid" in details:  # as EndNote keeps it
        fields += [("AN", details["pmid"]), ("DB", "PubMed")]
    return _lines(fields) + _keywords(record.document["keyphrases"])


def _tagged(details: dict[str, str]) -> list[tuple[str, str]]:
    return [(tag, details[part]) for part, tag in _TAGS.items() if part in details]


def _name(name: Name) -> str:
    """A closing comma keeps EndNote and JabRef from taking an organisation for a person."""
    return f"{name}," if not name.given and " " in name.family else str(name)


def _keywords(phrases: list[str]) -> str:
    """Zotero splits a keyword at a semicolon."""
    return _lines(("KW", re.sub(" ?;", ",", phrase)) for phrase in phrases)


def _lines(fields: Iterable[tuple[str, str]]) -> str:
    """Zotero reads all but an abstract as HTML, and would drop the rest of "p<q"."""
    return "".join(
        f"{tag}  - {value if tag == 'AB' else _LIKE_A_TAG.sub('&lt;', value)}\n"
        for tag, value in fields
    )
