"""Which words of a whole paper are its matter, and the windows that those are read in."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from keyphrase_hf.schema.document import join_source
from keyphrase_hf.text.matching import Span
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.windows import cover

LONG_WINDOW = 256  # words: as long as the abstracts that the network learnt from
_LICENCE = re.compile(
    r"(?is:permission to make digital or hard copies.{0,600}?(?:a fee|owner/author\(s\))"
    r"|this (?:article|work|paper|content) is (?:licensed|distributed|published) under"
    r"(?=[^.]{0,80}?(?:licen[cs]e|commons|\bcc\b|terms))"
    r"|this is an open[ -]access article|authorized licensed use limited to)"
    # To its sentence's end, or to a line's end that does not look like a wrap.
    r"(?:[^.\n]|\.(?=\S)|\n(?=[^\sA-Z])|(?<=[a-z,])(?<!icen[cs]e)(?<!national) ?\n(?=\S)){0,500}+"
    r"|(?i:all rights reserved)"
)
_COPYRIGHT = re.compile(
    r"(?:©|(?:Copyright|COPYRIGHT)(?: \([cC]\)| ©)?) {0,3}(?:19|20)\d\d\b(?:[-–]\d{2,4})?"
    # Its holder: capitalised words on the same line, less one that opens a sentence.
    r"(?:,?(?: (?:by|the|of|for|and|&)){0,2} [A-Z][\w&'’/()-]*+(?:\.\w++)*+"
    r"(?! (?!(?:by|of|for|and) (?:the )?[A-Z])[a-z])){0,12}"
)
_NOTICE_HINT = re.compile(
    "©|opyright|OPYRIGHT|ights [rR]eserved|ermission to|icensed|s article|ed under"
)
# A number between two words, as in "Type 2 diabetes", is part of a name.
_PAGE_NUMBER = re.compile(r"(?i)\bpage \d+(?: of \d+)?|(?<![^\W_])\d++(?![ -]?[^\W\d])|^\d+")
_PAGES, _PAGE = 3, 500  # a running head stands on so many pages, each of so many characters or more


def matter_windows(text: Text, size: int) -> list[np.ndarray]:
    """The positions of each window's words. Every window has the title."""
    kept = np.ones(len(text), bool)
    string, abstract_start = join_source(text.source)
    for start, end in _not_matter(string, abstract_start):
        kept[text.word_at(start) : text.word_at(end)] = False
    if not kept[text.title_length :].any():  # it is all that there is
        kept[:] = True
    positions = kept.nonzero()[0]
    if len(positions) > size:
        size = min(size, LONG_WINDOW)
    return [positions[part] for part in cover(len(positions), text.title_length, size) if part]


def _not_matter(string: str, start: int) -> Iterator[Span]:
    """Licence text, back matter and running heads."""
    if _NOTICE_HINT.search(string, start):
        for notice in (_LICENCE, _COPYRIGHT):
            yield from (found.span() for found in notice.finditer(string, start))
    if string.find("\n", start) < 0:
        return
    from keyphrase_hf.text.back_matter import back_matter, is_paper  # its patterns compile slowly

    lines = string[start:].split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=start))
    left_out = back_matter(lines)
    numbered = []
    for first, *repeats in _running_heads(lines, starts):
        left_out.update(repeats)  # it still counts once, as it may be a heading or a refrain
        if lines[first].strip() == string[:start].strip():  # the title is in every window
            left_out.add(first)
        elif first and lines[first].strip() != lines[repeats[0]].strip():
            numbered.append(first)
    if numbered and is_paper(lines):  # with the page's number, it names the journal
        left_out.update(numbered)
    yield from ((starts[at], starts[at + 1]) for at in left_out)


def _running_heads(lines: list[str], starts: list[int]) -> Iterator[list[int]]:
    """The places of each line that recurs page after page."""
    places: dict[str, list[int]] = defaultdict(list)
    for at, line in enumerate(map(str.strip, lines)):
        if 12 <= len(line) <= 140:
            places[_PAGE_NUMBER.sub("", line).strip()].append(at)
    for found in places.values():
        if len(found) >= _PAGES and starts[found[-1]] - starts[found[0]] > _PAGE * (len(found) - 1):
            yield found
