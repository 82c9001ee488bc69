"""Authors' names, from a list in any database's style."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import regex

from keyphrase_hf.documents.cleaning import clean_text, one_line

_LONGEST = 400  # characters; more is no name, and is kept as it is
_INITIAL = r"(?:\p{Lu}\p{Ll}?\.|\p{Lu}(?!\p{Ll}))"  # J, J. or Yu.
_INITIALS = regex.compile(rf"{_INITIAL}(?:[- ]?(?:{_INITIAL}|(?<=-)\p{{Ll}}\.)){{0,4}}")
_SUFFIX = regex.compile(r"(?:[JS]n?r\.?|II|III|2nd|3rd|4th)")
_WITH_INITIALS = regex.compile(  # "J Smith", "J.A. SMITH", "JA Smith", "Smith JA Jr" or "SMITH JA"
    rf"^(?:\p{{Lu}}[. ]|\p{{Lu}}{{2,3}} \p{{Lu}}\p{{Ll}})"
    rf"|(?:\p{{Ll}} {_INITIALS.pattern}| \p{{Lu}}{{1,2}}|\p{{Lu}}\.)(?: {_SUFFIX.pattern})?\.?$"
)
_PARTICLE = regex.compile("(?i)v[ao]n|de[lrn]?|della|d[aiou]|dos|l[ae]|te[nr]|[ae]l")
_PATRONYMIC = regex.compile(r"(?:ич|вна|чна)$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")
_COMPANY = regex.compile(r"(?i)(?:inc|ltd|llc|gmbh)\.?")
_BODY = regex.compile(
    r"\b(?:groups?|grupo|groupe|teams?|investigators|collaborat\w+|consortium|committee|network"
    r"|stud(?:y|ies)|trial(?:ists)?|project|program(?:me)?|initiative|task ?force|panel|council"
    r"|organi[sz]a\w+|associa\w+|soci[eé][td]\w+|academy|board|college|universi\w+|institut\w*"
    r"|cent(?:er|re)s?|department|minist[eé]?r\w+|agency|administration|commission|foundation"
    r"|federation|services?|bureau|office|nations|bank|union|inc|ltd|llc|gmbh|corporation)\b",
    regex.IGNORECASE,
)
_NOBODY = regex.compile(
    r"\W*+(?:anon(?:ymous)?|others|et,? al|unknown|n/?a|nan|null|no author.*)?\W*", regex.IGNORECASE
)
# Scopus's and Web of Science's ids, marks of affiliations, and a closing "et al."
_EXTRAS = regex.compile(r" ?\(\d+\)| ?\[[\d, ]{1,20}\]|,? et al\b\.?")
# The last is EndNote's list with its line breaks lost: "Adeli K.Lewis G. F."
_SEPARATOR = regex.compile(
    rf"[;；|，、]|(?<={_UNSPACED.pattern}),(?={_UNSPACED.pattern})"
    r"|(?<=\.)(?<=\w\w,?(?: ?-?\p{Lu}\.){1,4})(?=\p{L}['’]?\p{L}[^.])"
)
_AND = regex.compile(r"(,? (?:and|AND|&) )")


class Name(NamedTuple):
    family: str  # all of it, for an organisation or a name with no parts
    given: str = ""
    suffix: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, self))


def as_texts(cell: Any) -> tuple[str, ...]:
    """A cell's lists of names. Braces hold a name that is not to be taken apart."""
    if isinstance(cell, dict):  # Europe PMC's
        cell = cell.get("author")
    return tuple(filter(None, map(_as_text, cell if isinstance(cell, list) else [cell])))


def _as_text(author: Any) -> str:
    """From a string, or from the objects of Crossref, Zotero, OpenAlex and their like."""
    if not isinstance(author, dict):
        return author if isinstance(author, str) else ""
    if author.get("creatorType", "author") != "author":
        return ""
    if isinstance(author.get("author"), dict):
        author = author["author"]

    def first(*keys: str) -> str:
        return next((v for key in keys if (v := author.get(key)) and isinstance(v, str)), "")

    family = first("family", "lastName", "familyName")
    if family and (given := first("given", "firstName", "givenName", "initials")):
        return f"{family}, {given}"
    is_whole = "creatorType" in author or "sequence" in author  # their `name` is a body's
    if whole := family or first("literal", "collectiveName", "name" * is_whole):
        return f"{{{whole}}}"
    return first("name", "display_name", "fullName")


def read_names(texts: Iterable[str]) -> Iterator[Name]:
    return (name for text in texts for name in _names(text))


def _names(text: str) -> Iterator[Name]:
    if text[0] == "{" and text[-1] == "}" and text.count("{") == 1:
        yield Name(one_line(clean_text(text[1:-1])))
        return
    for line in text.splitlines():
        line = _EXTRAS.sub("", clean_text(line))
        is_inverted = ";" in line and line.count(",") * 2 >= line.count(";")
        for item in _SEPARATOR.splititer(line):
            if is_inverted and not (_is_person(item.strip()) or _is_body(item)):
                item += ","  # among names such as "Roe, Jo", it is an organisation's
            parts = _around_and(one_line(item))
            is_prose = len(parts) > 1 and "," not in parts[-1] and not _is_body(parts[-1])
            parts = [part for part in parts if not _NOBODY.fullmatch(part)]
            for part in parts:
                yield from _between_commas(part, is_prose and len(parts) == 2)


def _around_and(text: str) -> list[str]:
    """But not in "Food and Drug Administration" or "Centre for Health and Care"."""
    parts = _AND.split(text)
    names = parts[:1]
    for link, after in zip(parts[1::2], parts[2::2], strict=True):
        before = names[-1]
        is_open = len(before) < _LONGEST and not (_is_person(before) or _is_person(after))
        if is_open and (
            (" " not in before and _is_body(after))
            or (_is_body(before) and regex.search(" (?:for|of|on) ", before))
        ):
            names[-1] += link + after
        else:
            names.append(after)
    return names


def _between_commas(text: str, is_prose: bool) -> Iterator[Name]:
    """A comma may part two names, or one name's family from the rest.

    `is_prose` marks a list such as "Jo Roe, Al Poe and Li Wu".
    """
    pieces = [piece for piece in map(str.strip, text.split(",")) if piece]
    is_one_body = len(pieces) > 1 and (_is_body(pieces[0]) or _COMPANY.fullmatch(pieces[1]))
    if is_one_body and not any(map(_has_initials, pieces)):
        yield Name(text.strip(" ,"))
        return
    if len(pieces) == 1 and text.endswith(",") and not _has_initials(pieces[0]):
        yield Name(pieces[0])  # how EndNote marks an organisation
        return
    suffixes = {n - 1: piece for n, piece in enumerate(pieces) if n and _SUFFIX.fullmatch(piece)}
    proper = [(n, piece) for n, piece in enumerate(pieces) if n - 1 not in suffixes]
    all_whole = (is_prose or len(proper) > 2) and all(" " in piece for _, piece in proper)
    at = 0
    while at < len(proper):
        (n, piece), (m, after) = proper[at], proper[min(at + 1, len(proper) - 1)]
        is_whole = _has_initials(piece) or _is_body(piece) or _is_unspaced(piece, after)
        if m == n or ((is_whole or all_whole) and not _INITIALS.fullmatch(after)):
            name, at = _whole_name(piece), at + 1
        else:
            name, at = Name(piece, _given(after, piece), suffixes.get(m, "")), at + 2
        yield name._replace(suffix=suffixes.get(n, name.suffix))


def _whole_name(text: str) -> Name:
    """With no comma: "Smith JA", "Smith J.A.", "J. A. Smith" or "Ludwig van Beethoven"."""
    if len(text) > _LONGEST or _is_body(text) or _UNSPACED.search(text):
        return Name(text.removesuffix("."))
    *words, suffix = text.split()
    if len(words) < 2 or not _SUFFIX.fullmatch(suffix):
        words, suffix = [*words, suffix], ""
    if len(words) == 1:
        return Name(words[0])
    starts_short = len(words[0].replace(".", "")) == 1 or words[0].endswith(".")
    for at in range(1, len(words)):
        family, rest = " ".join(words[:at]), " ".join(words[at:])
        if _is_initials(rest, family) and not (starts_short and _is_initials(words[0], rest)):
            return Name(family, _given(rest, family), suffix)
    if len(words) == 3 and _PATRONYMIC.search(words[2]):
        return Name(words[0], " ".join(words[1:]))
    last = len(words) - 1
    at = next((n for n in range(1, last) if _PARTICLE.fullmatch(words[n])), last)
    return Name(" ".join(words[at:]).removesuffix("."), " ".join(words[:at]), suffix)


def _given(text: str, family: str) -> str:
    """MEDLINE's "JA" gets its stops, or it would be taken for one name."""
    letters = text.removesuffix(".")
    if letters.isalpha() and letters.isupper() and len(letters) <= (2 if family.isupper() else 4):
        return "".join(f"{letter}." for letter in letters)
    return text


def _is_initials(text: str, beside: str) -> bool:
    """Beside a name in capitals, four of them are a word."""
    is_word = beside.isupper() and text.isalpha() and len(text) > 3
    return not is_word and bool(_INITIALS.fullmatch(text))


def _has_initials(text: str) -> bool:
    return bool(_WITH_INITIALS.search(text)) and not (_INITIALS.fullmatch(text) or _is_body(text))


def _is_body(text: str) -> bool:
    """Whether it names an organisation, which "Bank" and "Bank J." do not."""
    if not _BODY.search(text):
        return False
    words = text.split()
    return len(words) > 2 or (len(words) == 2 and all(len(w.replace(".", "")) > 2 for w in words))


def _is_person(text: str) -> bool:
    return "," in text or _has_initials(text)


def _is_unspaced(piece: str, after: str) -> bool:
    """Two whole Chinese, Japanese or Korean names, and not one's family and given name."""
    return bool(_UNSPACED.match(piece)) and len(piece) > 1 and len(piece + after) > 4
