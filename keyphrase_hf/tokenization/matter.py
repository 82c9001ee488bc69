"""Which words of a whole paper are its matter, and the windows that those are read in."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from keyphrase_hf.schema.document import join_source
from keyphrase_hf.text.matching import Span
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.windows import cover

LONG_WINDOW = 256  # words: as long as the abstracts that the network learnt from
_LINE_START = r"(?im)^[ \t#*]{0,8}(?:[\dIVX]{1,4}\.?[ \t]{1,4})?"
_BACK_MATTER = re.compile(
    _LINE_START + r"(?:references?(?: cited| and notes| list)?|bibliograph(?:y|ie)|bibliograf[ií]a"
    r"|(?:literature|works) cited|r[eé]f[eé]rences|refer[eê]ncias(?: bibliográficas)?"
    r"|literatur(?:verzeichnis)?|(?:список )?литератур[аы]|参考文献|致谢|acknowledge?ments?"
    r"|remerciements|agradecim(?:ie|e)ntos|danksagung|funding|author contributions"
    r"|(?:conflicts? of|(?:declaration of )?competing) interests?)(?:[ \t*:.]{0,4}\r?$|[:.] (?=\w))"
)
_MATTER_AGAIN = re.compile(
    _LINE_START + r"(?:(?:appendix|annex|chapter)\b.{0,80}|abstract|introduction|methods)\r?$"
)
_NOTICE = re.compile(
    r"(?is)(?:permission to make digital or hard copies.{0,600}?(?:a fee|owner/author\(s\))"
    r"|this (?:article|work|paper|content) is (?:licensed|distributed|published) under"
    r"|this is an open[ -]access article|authorized licensed use limited to"
    r"|(?:©|copyright)\s{0,3}(?:\(c\) |© )?(?:19|20)\d\d\b|all rights reserved)"
    r".{0,500}?(?:(?<!\d)\.(?=\s|\Z)|\n\s*\n|\Z)"
)
_NOTICE_HINT = re.compile(r"©|opyright|ights [rR]eserved|ermission to|icensed|s article|ed under")
_LINE = re.compile(r"(?m)^.{12,140}$")
_PAGE_NUMBER = re.compile(r"\d+")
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
    """Licence text, references, acknowledgements and running heads."""
    if _NOTICE_HINT.search(string, start):
        yield from (notice.span() for notice in _NOTICE.finditer(string, start))
    if string.find("\n", start) < 0:
        return

    end = start + 1
    while heading := _BACK_MATTER.search(string, end):
        again = _MATTER_AGAIN.search(string, heading.end())
        end = again.start() if again else len(string)
        if end - heading.start() > 3 * heading.start():  # too early: a table of contents, a preface
            end = heading.end()
        yield heading.start(), end

    lines: dict[str, list[Span]] = defaultdict(list)
    for line in _LINE.finditer(string, start):
        lines[_PAGE_NUMBER.sub("", line[0]).strip()].append(line.span())
    for repeats in lines.values():
        if len(repeats) >= _PAGES and repeats[-1][0] - repeats[0][0] > _PAGE * (len(repeats) - 1):
            yield from repeats
