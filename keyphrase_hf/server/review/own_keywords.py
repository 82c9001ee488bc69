"""Changes a record's own keywords, wherever a writer would find them, and nothing else of it."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import regex

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.keywords import split_keyphrases, tidy_keyphrases
from keyphrase_hf.documents.latex import decode_latex
from keyphrase_hf.documents.record import Original, Record

_RIS_FIELD = r"(?m)^(KW|K1|DE)  - (.*\n(?:(?![A-Z][A-Z0-9]  - ).*\n)*)"
_BIBTEX_FIELD = (  # its start, and then its text up to the closing mark
    r"(?i)([,\s](?:author[-_])?keywords?\s*=\s*)"
    r'(?:\{(?<text>(?:\\.|[^{}\\]|\{(?&text)\})*+)|"(?:\\.|[^"\\])*+)'
)
_CUT = "\ufdd1"  # between an entry's head and tail; Unicode keeps it for such use
_PIECE = re.compile(r"(?s)(?:\\.|[^,;|•·，、；،؛])*.?")  # up to what may be a separator
_LONGEST = 4  # pieces of one keyword

Split = Callable[[str], list[str]]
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

    def split(text: str) -> list[str]:
        """At commas only if the reader did."""
        keywords = split_keyphrases(text, commas=False)
        is_read = any(keyword.casefold() in own for keyword in keywords)
        return keywords if is_read else split_keyphrases(text, commas=True)

    def sift(text: str) -> list[str] | None:
        keywords = split(text)
        return None if left(keywords) == keywords else left(keywords)

    def cell(value: Any) -> Any:
        if isinstance(value, list):
            return left(tidy_keyphrases(map(str, value)))
        rest = None if value is None else sift(str(value))
        return value if rest is None else "; ".join(rest)

    names = record.layout.keyphrases if record.layout else []
    original = record.original
    if original and original.format == "ris":
        original = _ris(original, sift)
    elif original:
        original = _bibtex(original, split, rejected)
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

    head = re.sub(_RIS_FIELD, field, original.head)
    left = (text for tag, text in re.findall(_RIS_FIELD, head) if tag == "KW")
    return replace(original, head=head, keywords="".join(left).replace("\n", ";"))


def _bibtex(original: Original, split: Split, rejected: set[str]) -> Original:
    """The other keywords keep their LaTeX."""

    def keywords(latex: str) -> set[str]:
        text = decode_latex(one_line(re.sub(r"(?<!\\)[{}]", "", latex) if _stray(latex) else latex))
        return {keyword.casefold() for keyword in split(text)}

    def sifted(latex: str) -> str:
        """A keyword may hold a separator, so a run of pieces goes only if no other suffers."""
        wanted, pieces = keywords(latex) - rejected, _PIECE.findall(latex)
        for size in range(_LONGEST, 0, -1):
            for at in range(len(pieces) - size + 1):
                run = "".join(pieces[at : at + size])
                if (found := keywords(run)) and found <= rejected:
                    rest = [*pieces[:at], _stray(run), *[""] * (size - 1), *pieces[at + size :]]
                    pieces = rest if wanted <= keywords("".join(rest)) else pieces
        text = "".join(pieces)
        return latex if text == latex else re.sub(r"^\s+|(?<!\\)[\s,;|]+(?=\}*$)", "", text)

    def field(found: Any) -> str:
        start = found.end(1) + 1 - found.start()
        text = found[0][start:]
        return found[0][:start] + sifted(text.replace(_CUT, "")) + _CUT * (_CUT in text)

    entry = original.head + _CUT + original.tail
    head, _, tail = regex.sub(_BIBTEX_FIELD, field, entry).partition(_CUT)
    return replace(original, head=head, tail=tail, keywords=sifted(original.keywords))


def _stray(latex: str) -> str:
    """The braces whose partners are outside it."""
    braces = "".join(re.findall(r"(?<!\\)[{}]", latex))
    while "{}" in braces:
        braces = braces.replace("{}", "")
    return braces
