"""Changes a record's own keywords, wherever a writer would find them, and nothing else of it."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import regex

from keyphrase_hf.documents.keywords import split_keyphrases, tidy_keyphrases
from keyphrase_hf.documents.latex import decode_latex
from keyphrase_hf.documents.record import Original, Record

_RIS_FIELD = r"(?m)^(KW|K1|DE)  - (.*\n(?:(?![A-Z][A-Z0-9]  - ).*\n)*)"
_BIBTEX_FIELD = (  # its start, and then its text up to the closing mark
    r"(?i)([,\s](?:author[-_])?keywords?\s*=\s*)"
    r'(?:\{(?<text>(?:\\.|[^{}\\]|\{(?&text)\})*+)|"(?:\\.|[^"\\])*+)'
)
_CUT = "\ufdd1"  # between an entry's head and tail; Unicode keeps it for such use

Sift = Callable[[str], list[str] | None]  # the keywords that are left of a text, if it loses any


def with_keywords_of(record: Record, duplicates: list[Record]) -> Record:
    """With those that only its duplicates have, as well."""
    if not duplicates:
        return record
    own: dict[str, str] = {}
    for copy in (record, *duplicates):
        for keyword in copy.document["keyphrases"]:
            own.setdefault(keyword.casefold(), keyword)
    keywords, columns = list(own.values()), dict(record.columns)
    names = record.layout.keyphrases if record.layout and not record.original else []
    if names and keywords != record.document["keyphrases"]:
        columns[names[0]] = "; ".join(keywords)
    return replace(record, document={**record.document, "keyphrases": keywords}, columns=columns)


def without_keywords(record: Record, rejected: set[str]) -> Record:
    """`rejected` is in folded case."""
    own = {keyword.casefold() for keyword in record.document["keyphrases"]}
    if own.isdisjoint(rejected):
        return record

    def left(keywords: list[str]) -> list[str]:
        return [keyword for keyword in keywords if keyword.casefold() not in rejected]

    def sift(text: str) -> list[str] | None:
        keywords = split_keyphrases(text, commas=False)
        if not any(keyword.casefold() in own for keyword in keywords):
            keywords = split_keyphrases(text, commas=True)
        return None if left(keywords) == keywords else left(keywords)

    def cell(value: Any) -> Any:
        if isinstance(value, list):
            return left(tidy_keyphrases(map(str, value)))
        rest = None if value is None else sift(str(value))
        return value if rest is None else "; ".join(rest)

    names = record.layout.keyphrases if record.layout else []
    original = record.original
    if original:
        original = (_ris if original.format == "ris" else _bibtex)(original, sift)
    return replace(
        record,
        document={**record.document, "keyphrases": left(record.document["keyphrases"])},
        columns={**record.columns, **{name: cell(record.columns[name]) for name in names}},
        original=original,
    )


def _ris(original: Original, sift: Sift) -> Original:
    def field(found: re.Match[str]) -> str:
        lines = [(line, sift(line)) for line in found[2].splitlines()]
        if all(rest is None for _, rest in lines):
            return found[0]
        kept = (k for line, rest in lines for k in ([line.strip()] if rest is None else rest))
        return "".join(f"{found[1]}  - {keyword}\n" for keyword in kept if keyword)

    return replace(original, head=re.sub(_RIS_FIELD, field, original.head))


def _bibtex(original: Original, sift: Sift) -> Original:
    """The other keywords keep their LaTeX."""

    def sifted(text: str, decode: Callable[[str], str]) -> str:
        mark = ";" if ";" in re.sub(r"\\.|&#?\w+;", "", text) else ","
        rests = ((piece, sift(decode(" ".join(piece.split())))) for piece in text.split(mark))
        return mark.join(piece for piece, rest in rests if rest != []).lstrip()

    def field(found: Any) -> str:
        start = found.end(1) + 1 - found.start()
        text = found[0][start:]
        rest = sifted(text.replace(_CUT, ""), decode_latex)
        is_whole = rest.count("{") - rest.count("}") == text.count("{") - text.count("}")
        return found[0][:start] + rest + _CUT * (_CUT in text) if is_whole else found[0]

    entry = original.head + _CUT + original.tail
    head, _, tail = regex.sub(_BIBTEX_FIELD, field, entry).partition(_CUT)
    return replace(original, head=head, tail=tail, keywords=sifted(original.keywords, str))
