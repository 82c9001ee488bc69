"""BibTeX: each entry as it came, or as far as it is known, with its new keywords."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from keyphrase_hf.documents.citation import Citation, citation_of
from keyphrase_hf.documents.record import Original, Record
from keyphrase_hf.schema.document import Keyphrase

from .keywords import new_keywords
from .writer import Write

_KINDS = {  # the entry type, and its field for the venue
    "JOUR": ("article", "journal"),
    "CONF": ("inproceedings", "booktitle"),
    "CHAP": ("incollection", "booktitle"),
    "BOOK": ("book", "series"),
    "THES": ("phdthesis", "school"),
    "RPRT": ("techreport", "institution"),
    "GEN": ("misc", "howpublished"),
}
# BibTeX counts braces even after a backslash, so they go by name.
_NAMED = {"{": "braceleft", "}": "braceright", "\\": "backslash", "~": "asciitilde"}
_ESCAPES = str.maketrans(
    {mark: rf"\text{name}{{}}" for mark, name in (_NAMED | {"^": "asciicircum"}).items()}
    | {mark: f"\\{mark}" for mark in "%&$#_"}
)
_ENCODING = re.compile(r"(?m)^% ?Encoding: .*")  # JabRef obeys this comment
logger = logging.getLogger(__name__)


@contextmanager
def writer(stream: IO[bytes]) -> Iterator[Write]:
    keys: Counter[str] = Counter()
    copied: dict[str, tuple[list[str], int]] = {}  # each file's context, and how much is written

    def put(text: str) -> None:
        stream.write(f"{text.strip()}\n\n".encode("utf-8", "replace"))

    def put_context(file: str, context: list[str], end: int) -> None:
        start = copied.get(file, (context, 0))[1]
        for text in context[start:end]:
            put(_ENCODING.sub("% Encoding: UTF-8", text))
        copied[file] = context, max(start, end)

    def write(record: Record, keyphrases: list[Keyphrase]) -> None:
        original = record.original_in("bib")
        new = new_keywords(record, keyphrases, original)
        if original:
            put_context(record.file, original.context, original.context_before)
            keys[record.columns.get("key", "")] += 1
            put(_extended(original, new))
        else:
            citation = citation_of(record)
            key = base = _key(citation)
            while keys[key]:
                keys[f"{base} taken"] += 1
                key = f"{base}-{keys[f'{base} taken'] + 1}"
            keys[key] += 1
            put(_entry(key, citation, [*record.document["keyphrases"], *new]))

    yield write
    for file, (context, _) in list(copied.items()):
        put_context(file, context, len(context))
    if repeated := [key for key, count in keys.items() if count > 1 and " " not in key and key]:
        logger.warning("%d citation key(s) repeat, such as %r.", len(repeated), repeated[0])


def _extended(original: Original, new: list[str]) -> str:
    if not new:
        return original.head + original.tail
    separator = "; " if ";" in original.keywords else original.separator
    is_open = original.keywords.strip()[-1:] in {"", separator[0]}
    before, after = original.around
    added = ("" if is_open else separator) + _joined(new, separator)
    return f"{original.head}{before}{added}{after}{original.tail}"


def _entry(key: str, citation: Citation, keywords: list[str]) -> str:
    kind, venue = _KINDS[citation.kind]
    names = {"venue": venue, "issue": "number"}
    authors = (f"{{{a}}}" if " and " in a else a for a in map(_escaped, citation.authors))
    fields = {"author": " and ".join(authors), "title": ""}
    for part, text in citation.details.items():
        is_link = part in {"doi", "url"}  # these are read verbatim
        fields[names.get(part, part)] = _as_link(text) if is_link else _escaped(text)
    if (last := fields.pop("last_page", None)) and "pages" in fields:
        fields["pages"] += f"--{last}"
    fields["keywords"] = _joined(keywords, ", ")
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}"


def _joined(phrases: list[str], separator: str) -> str:
    """Braces keep a phrase whole that has the separator in it."""
    texts = map(_escaped, phrases)
    return separator.join(f"{{{text}}}" if re.search("[,;]", text) else text for text in texts)


def _escaped(text: str) -> str:
    return re.sub(r"([-`'])(?=\1)|(?<=[\s}])(?=@)", r"\g<0>{}", text.translate(_ESCAPES))


def _as_link(text: str) -> str:
    return re.sub(r"[{}\\]", lambda mark: f"%{ord(mark[0]):X}", text)


def _key(citation: Citation) -> str:
    """Such as smith2020tides."""
    author = citation.authors[0] if citation.authors else ""
    family = author.partition(",")[0] if "," in author else max(author.split() or [""], key=len)
    words = re.findall(r"\w{4,}", citation.details.get("title", ""))
    key = f"{family}{citation.details.get('year', '')}{words[0] if words else ''}".lower()
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", key[:60])) or "record"
