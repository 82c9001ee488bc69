"""Joins a text's words into terms, so that low-rank, TCP/IP and Parkinson's are one each."""

import re
from functools import lru_cache
from typing import NamedTuple

from keyphrase_hf.text.matching import Key, Span, match_key
from keyphrase_hf.text.stop_words import STOP_WORDS
from keyphrase_hf.text.words import word_spans

_JOINT = re.compile(r"[-‐‑–/_'’]|\+\+?-?|\.(?=[a-z\d])|")  # but not the dot of "abuse.In"
_POSSESSIVE = re.compile(r"['’][sS]\b")
_NOT_CONTENT = re.compile(r"e\.g|i\.e|et|al|vs|cf|and/or|\w+n['’]t|\w+['’](re|ve|ll)|(it|let)['’]s")


class Term(NamedTuple):
    lower: str
    key: Key
    word: str  # what is counted and ranked: the joined key, or "" for a stop word or a number
    stop: bool


def split_terms(text: str) -> tuple[list[Term], list[Span]]:
    """The terms and their spans. Links, LaTeX and the `<digit>` of prepared data are not terms."""
    spans: list[Span] = []
    for start, end in word_spans(text.replace("\n", " ")):  # a term stays on one line
        if text[start] != "<":
            if spans and (joint := _JOINT.match(text, spans[-1][1])) and joint.end() == start:
                start = spans.pop()[0]
            spans.append((start, end + 2 if _POSSESSIVE.match(text, end) else end))
    return [_term(text[start:end]) for start, end in spans], spans


@lru_cache(maxsize=1 << 18)
def _term(spelling: str) -> Term:
    lower, key = spelling.lower(), match_key(spelling)
    listed = lower in STOP_WORDS and spelling not in ("S", "T")  # as in "T cells"
    stop = listed or bool(_NOT_CONTENT.fullmatch(lower))
    counted = not stop and any(map(str.isalpha, lower))
    return Term(lower, key, " ".join(key) if counted else "", stop)
