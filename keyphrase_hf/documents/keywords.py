"""Reads a cell of keyphrases: a list, or a string with the file's own separator."""

import ast
import re
from collections.abc import Iterable
from typing import Any

from .cleaning import clean_text, one_line

_SEPARATORS = (";", "|", " · ", "•", "\n")  # by trust; unlike commas, never in a phrase
# Chinese and Japanese, Arabic, N'Ko, Ethiopic, Burmese and Mongolian.
_OTHER_COMMAS = "，、､﹐﹑،߸፣၊᠂"
_AS_LATIN = str.maketrans(dict.fromkeys("；﹔؛፤", ";") | {"｜": "|"})
_COMMA = re.compile(  # not 2,4-D or (a, b)
    rf"(?:(?<!\d)[,{_OTHER_COMMAS}]|[,{_OTHER_COMMAS}](?!\d)|、)(?![^()（）]{{0,80}}[)）])"
)
_WIDE_SPACE = re.compile(r"(?<=\w)\u3000++(?=\w)")
_STAR = re.compile(r"(?:^|(?<=/))\*+(?=[\w\"'])")  # how Ovid and EBSCO mark a major term
_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_PRINTED_LIST = re.compile(rf"\[\s*+(?:(?:{_QUOTED})[\s,]*+)*\]")  # as pandas saves a list in a CSV


def commas_separate(cells: Iterable[Any]) -> bool:
    """Whether a file uses commas. If it uses semicolons, "stress, physiological" is one phrase."""
    return sum(map(comma_vote, cells)) > 0


def comma_vote(cell: Any) -> int:
    text = _plain(cell) if isinstance(cell, str) else ""
    return -1 if any(mark in text for mark in _SEPARATORS) else bool(_COMMA.search(text))


def split_keyphrases(text: str, commas: bool) -> list[str]:
    if _PRINTED_LIST.fullmatch(text.strip()):
        try:
            return tidy_keyphrases(map(ast.literal_eval, re.findall(_QUOTED, text)))
        except SyntaxError:
            raise ValueError(f"the keyphrase list {text[:60]!r} has a broken escape") from None
    plain = _plain(text)  # first, as entities end in semicolons
    if "||" in plain:  # between DSpace's values, in each of which a depositor may have typed a list
        return tidy_keyphrases(re.split(r"\|\||;", plain))
    for mark in _SEPARATORS:
        if mark in plain:
            return tidy_keyphrases(plain.split(mark))
    # One comma may be a heading's, as in "stress, physiological"; several such as 、 make a list.
    if (commas or sum(map(plain.count, _OTHER_COMMAS)) > 1) and _COMMA.search(plain):
        return tidy_keyphrases(_COMMA.split(plain))
    return tidy_keyphrases(_WIDE_SPACE.split(text))


def _plain(text: str) -> str:
    text = clean_text(text)
    return text if text.isascii() else text.translate(_AS_LATIN)


def tidy_keyphrases(phrases: Iterable[str]) -> list[str]:
    phrases = (phrase.replace("\u201a ", ", ") for phrase in phrases)  # as we write it in BibTeX
    tidy = (one_line(clean_text(phrase)).strip(f" ,;。{_OTHER_COMMAS}") for phrase in phrases)
    return [_STAR.sub("", phrase) if "*" in phrase else phrase for phrase in tidy if phrase]
