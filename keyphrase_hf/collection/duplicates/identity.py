"""What a record says about which paper it is."""

import hashlib
import re
from typing import NamedTuple
from urllib.parse import unquote

from keyphrase_hf.documents.citation import citation_of
from keyphrase_hf.documents.columns import fold
from keyphrase_hf.documents.identifiers import find_doi
from keyphrase_hf.documents.record import Record

from .places import Place
from .titles import Title

_NOTICE_TYPE = re.compile(r"erratum|(?:^|; )correction(?:$|;)|(?:^|; )retraction", re.IGNORECASE)
_OPENING, _NAMES = 500, 200  # characters of an abstract, and of a list of authors


class Identity(NamedTuple):
    doi: str  # these are empty or 0 if not known
    pmid: str
    year: int
    title: Title
    authors: tuple[str, ...]  # the first few, as written
    place: Place
    kind: str  # a RIS type
    is_notice: bool  # by its title or its type
    opening: str  # of the abstract
    digest: str  # of the whole text, where there is no title

    @classmethod
    def read(cls, record: Record) -> "Identity":
        document, citation = record.document, citation_of(record)
        doi = document.get("doi") or find_doi(document["id"]) or ""
        title = Title.read(document["title"])
        return cls(
            unquote(doi).replace("\\", "").lower(),
            citation.details.get("pmid", ""),
            document.get("year") or 0,
            title,
            tuple(text[:_NAMES] for text in citation.people["authors"][:8]),
            Place.read(citation),
            citation.kind or "",
            title.is_notice or bool(_NOTICE_TYPE.search(citation.details.get("genre", ""))),
            document["abstract"][:_OPENING],
            "" if title.words else _digest(document["abstract"]),
        )


def _digest(text: str) -> str:
    return (letters := fold(text)) and hashlib.sha256(letters.encode()).hexdigest()
