"""Splits a text into terms, keeping ones such as C++, R&D, 802.11 and low-rank whole."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from keyphrase_hf.text.matching import Key, match_key
from keyphrase_hf.text.stop_words import STOP_WORDS

_MARKS = "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c)[0] == "M")
_PIECE = rf"[^\W_]+ (?: [{_MARKS}]+ [^\W_]* )*"  # a combining accent is part of its word
_JOINT = r"""
    [-‐‑–&/_'’]
  | (?<=\d) , (?=\d{3})
  | \. (?=[a-z\d]) | (?<=[A-Z]) \. (?=[A-Z](?![a-z]))  # Node.js and ASP.NET, but not "abuse.In"
"""
_MARKUP = r"<digit> | https?://\S+ | \\[a-zA-Z]+ | \$ [^$\s\d] [^$\n]{0,80} \$"
_SIGNS = r"\+\+ (?:\d+\b)? | [+\#] (?!\w)"  # C++11, C#, CD4+
_TERM = re.compile(
    rf"{_MARKUP} | ( {_PIECE} (?: (?:\+\+)? (?:{_JOINT}) {_PIECE} )* (?:{_SIGNS})? )", re.VERBOSE
)
_NOT_CONTENT = re.compile(r"e\.g|i\.e|et|al|vs|cf|and/or|\w+n['’]t|\w+['’](re|ve|ll)|(it|let)['’]s")


class Term(NamedTuple):
    lower: str
    key: Key
    word: str  # what is counted and ranked: the joined key, or "" for a stop word or a number
    stop: bool


def split_terms(text: str) -> tuple[list[Term], list[tuple[int, int]]]:
    """The terms and their spans. Links, LaTeX and the `<digit>` of prepared data are not terms."""
    matches = [match for match in _TERM.finditer(text) if match.lastindex]
    return [_term(match[0]) for match in matches], [match.span() for match in matches]


@lru_cache(maxsize=1 << 18)
def _term(spelling: str) -> Term:
    lower, key = spelling.lower(), match_key(spelling)
    listed = lower in STOP_WORDS and spelling not in ("S", "T")  # as in "T cells"
    stop = listed or bool(_NOT_CONTENT.fullmatch(lower))
    counted = not stop and any(map(str.isalpha, lower))
    return Term(lower, key, " ".join(key) if counted else "", stop)
