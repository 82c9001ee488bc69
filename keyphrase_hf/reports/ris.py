"""RIS: each record as it came, or as far as it is known, with its new keywords."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from keyphrase_hf.documents.citation import citation_of
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase

from .keywords import new_keywords
from .writer import Write

_TAGS = {
    "title": "TI",
    "venue": "T2",
    "year": "PY",
    "volume": "VL",
    "issue": "IS",
    "pages": "SP",
    "last_page": "EP",
    "publisher": "PB",
    "issn": "SN",
    "doi": "DO",
    "url": "UR",
    "abstract": "AB",
}


@contextmanager
def writer(stream: IO[bytes]) -> Iterator[Write]:
    def write(record: Record, keyphrases: list[Keyphrase]) -> None:
        original = record.original_in("ris")
        head = original.head if original else _head(record)
        new = "".join(f"KW  - {word}\n" for word in new_keywords(record, keyphrases, original))
        text = f"{head}{new}ER  - \n\n".replace("\n", "\r\n")  # as the format asks
        stream.write(text.encode("utf-8", "replace"))

    yield write


def _head(record: Record) -> str:
    citation = citation_of(record)
    fields = [
        ("TY", citation.kind),
        *(("AU", author) for author in citation.authors),
        *((tag, citation.details[part]) for part, tag in _TAGS.items() if part in citation.details),
        *(("KW", phrase) for phrase in record.document["keyphrases"]),
    ]
    if "title" not in citation.details and record.plain:
        fields.append(("TI", " ".join(record.file.split())))
    return "".join(f"{tag}  - {value}\n" for tag, value in fields)
