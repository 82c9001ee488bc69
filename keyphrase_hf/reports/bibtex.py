"""BibTeX: each entry as it came, or as far as it is known, with its new keywords."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

import regex

from keyphrase_hf.documents.citation import Name
from keyphrase_hf.documents.record import Original, Record
from keyphrase_hf.schema.document import Keyphrase

from .entries import Entry, entry_of, gained_details, new_keywords
from .writer import Write

_KINDS = {  # the entry type, and the fields that it has names of its own for
    "JOUR": ("article", {"venue": "journal"}),
    "CONF": ("inproceedings", {"venue": "booktitle"}),
    "CHAP": ("incollection", {"venue": "booktitle"}),
    "BOOK": ("book", {"venue": "series"}),
    "THES": ("phdthesis", {"venue": "series", "publisher": "school"}),
    "RPRT": ("techreport", {"venue": "series", "publisher": "institution"}),
    "GEN": ("misc", {"venue": "howpublished"}),
}
_FIELDS = {  # each part's field, in order
    part: {"issue": "number", "place": "address", "note": "annote"}.get(part, part)
    for part in (
        *("title", "venue", "series", "year", "volume", "issue", "pages", "edition", "publisher"),
        *("place", "issn", "isbn", "language", "doi", "pmid", "url", "abstract", "note"),
    )
}
# Zotero knows none of \textasciitilde, \textbraceleft and their like, but a backslash
# has no other form.
_ESCAPES = str.maketrans(
    {mark: f"\\{mark}" for mark in "%&$#_{}"}
    | {"~": r"\~{}", "^": r"\^{}", "\\": r"\textbackslash{}"}
)
# Where {} must stand: in what LaTeX or Zotero would make one sign of, and before an entry's @.
_LIGATURE = re.compile(r"(?<=([-`']))(?=\1)|(?<=[!?])(?=[!?`])|(?<=T)(?=EL)|(?<=[\s}])(?=@)")
_LOW_COMMA = "\u201a"  # Zotero and JabRef split keywords at any true comma, even between braces
_KEYWORD_FIELD = regex.compile(  # up to its closing mark
    r'(?i)[,\s]keyword\s*=\s*(?:\{(?<text>(?:\\.|[^{}\\]|\{(?&text)\})*+)|"(?:\\.|[^"\\])*+)'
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
        if original and "keyword" in record.columns and "keywords" not in record.columns:
            original = _at_keyword_field(original, record.columns["keyword"])
        new = new_keywords(record, keyphrases, original)
        if original:
            put_context(record.file, original.context, original.context_before)
            keys[record.columns.get("key", "")] += 1
            put(_extended(original, new, gained_details(record)))
        else:
            entry = entry_of(record)
            key = base = _key(entry)
            while keys[key]:
                keys[f"{base} taken"] += 1
                key = f"{base}-{keys[f'{base} taken'] + 1}"
            keys[key] += 1
            put(_as_text(key, entry, [*record.document["keyphrases"], *new]))

    yield write
    for file, (context, _) in list(copied.items()):
        put_context(file, context, len(context))
    if repeated := [key for key, count in keys.items() if count > 1 and " " not in key and key]:
        logger.warning("%d citation key(s) repeat, such as %r.", len(repeated), repeated[0])


def _at_keyword_field(original: Original, keywords: str) -> Original:
    """Zotero reads `keyword` too, and a later `keywords` would replace the tags in it."""
    text = original.head + original.tail
    if not (found := _KEYWORD_FIELD.search(text)):
        return original
    head, tail = text[: found.end()], text[found.end() :]
    return replace(original, head=head, tail=tail, keywords=keywords, around=("", ""))


def _extended(original: Original, new: list[str], details: dict[str, str]) -> str:
    added = ""
    if new:
        separator = next((f"{m} " for m in ";," if m in original.keywords), original.separator)
        is_open = original.keywords.strip()[-1:] in {"", separator[0]}
        before, after = original.around
        added = f"{before}{'' if is_open else separator}{_joined(new, separator)}{after}"
    gained = "".join(f"\n  {name} = {{{_value(name, text)}}}," for name, text in details.items())
    return f"{original.head}{added}{original.tail}".replace(",", f",{gained}", 1)  # after the key


def _as_text(key: str, entry: Entry, keywords: list[str]) -> str:
    kind, own_fields = _KINDS[entry.kind]
    details = dict(entry.details)
    if "last_page" in details and "pages" in details:
        details["pages"] += f"–{details['last_page']}"
    people = {"author": entry.authors, "editor": entry.editors}
    fields = {role: " and ".join(map(_name, names)) for role, names in people.items()}
    for part, field in (_FIELDS | own_fields).items():
        if part in details:
            fields[field] = _value(field, details[part])
    fields["keywords"] = _joined(keywords, ", ")
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{kind}{{{key},\n{lines}}}"


def _value(field: str, text: str) -> str:
    if field in {"doi", "url"}:  # these are read verbatim
        return re.sub(r"[{}\\]", lambda mark: f"%{ord(mark[0]):X}", text)
    return _escaped(text).replace("–", "--") if field == "pages" else _escaped(text)


def _name(name: Name) -> str:
    """Braces keep an organisation's name whole."""
    if not name.given:
        return f"{{{_escaped(name.family)}}}" if " " in name.family else _escaped(name.family)
    parts = (_escaped(part) for part in (name.family, name.suffix, name.given) if part)
    return ", ".join(f"{{{part}}}" if " and " in part else part for part in parts)


def _joined(phrases: list[str], separator: str) -> str:
    return _escaped(separator.join(re.sub("[,;]", _LOW_COMMA, phrase) for phrase in phrases))


def _escaped(text: str) -> str:
    text = _LIGATURE.sub("{}", text.translate(_ESCAPES))
    # Zotero drops any two dollar signs with text between, escaped or not. Give it empty formulas.
    return text.replace("$", "$${}$") if text.count("$") > 1 else text


def _key(entry: Entry) -> str:
    """Such as smith2020tides."""
    family = entry.authors[0].family if entry.authors else ""
    words = re.findall(r"\w{4,}", entry.details.get("title", ""))
    key = f"{family[:30]}{entry.details.get('year', '')}{words[0] if words else ''}".lower()
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", key[:60])) or "record"
