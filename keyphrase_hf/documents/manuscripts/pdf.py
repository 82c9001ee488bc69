"""A PDF's lines as a title and paragraphs, without the furniture of its pages."""

import json
import logging
import os
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from keyphrase_hf.documents.columns import fold
from keyphrase_hf.documents.identifiers import find_doi
from keyphrase_hf.documents.limits import MAX_DOCUMENT, MAX_PAGES, MAX_PDF_MEMORY, MAX_PDF_SECONDS
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.text.back_matter import back_matter, is_references_heading

from .labels import ABSTRACT, FILING, KEYWORDS, SECTION, keyword_list
from .line_ends import UNSPACED, unwrapped, with_whole_words
from .outline import Block, Kind, Manuscript, is_prose
from .pdf_front import is_cover, without_contents
from .pdf_pages import Line, in_reading_order, without_furniture

_LOOK_ALIKE = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")  # ligatures; radicals for Han characters
_LOOSE_ACCENT = re.compile("([¨´ˆ˜]) ?([aeiouyınAEIOU])")  # as older TeX sets them
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303"}
_FIRST_WORD = re.compile(rf"[{UNSPACED}가-힣]|[^\s{UNSPACED}]*")  # where a line may end
_GOES_ON = re.compile(rf"[^。．！？：]{{30}}(?<=[{UNSPACED}가-힣])\n[{UNSPACED}가-힣]")
_BANNER = re.compile(r"(?i)journal|proceedings|transactions|university|\bvol\b|issn|www\.|©")
_MARKED_NAME = re.compile(r"\b[A-Z][a-z]{2,},? ?[\d∗*†‡]")  # as authors point to addresses
_NOTE_MARKS = "∗*†‡§⋆☆✩, "
_CAPTION = re.compile(r"(?i)(?:fig\.?|figure|table) ?\d+ ?[.:|]|(?:Figure|Table) \d+\s(?-i:[A-Z])")
_NOTICE = re.compile(r"(?i)©|permission to make digital|\*? ?correspond(?:ence|ing author)\b")
logger = logging.getLogger(__name__)


def read(file: InputFile) -> Manuscript:
    found = _extract(file.content())
    printed = [[Line(_letters(text), *rest) for text, *rest in page] for page in found["pages"]]
    stated, cover = found["metadata"], []
    for _ in range(2):  # a repository's sheet may come before the publisher's
        if len(printed) > 1 and printed[1]:
            title = _title(printed[1], printed[1], _body_size(printed[:4]), stated["Title"])
            if is_cover(printed[0], printed[1], _text_of(title)):
                cover = printed.pop(0)
    pages = [in_reading_order(page) for page in without_furniture(without_contents(printed))]
    _check_text(file.name, printed, pages)
    body_size = _body_size(pages)

    first, front = next(filter(None, pages)), next(filter(None, printed))
    title = _title(first, front, body_size, stated["Title"])
    title = title or (cover and _title(cover, cover, body_size, stated["Title"]))
    blocks = [Block(_text_of(title).rstrip(_NOTE_MARKS), "title")] if title else []
    for page in filter(None, pages):
        lines = [line for line in page if line not in title] if page is first else page
        blocks += _blocks(lines, body_size, page is first)
    return Manuscript(
        list(_mended(_rejoined(blocks))),
        keywords=keyword_list(stated["Keywords"]),
        details={"year": None, "doi": None} | _details(_text_of(cover)) | _details(_text_of(front)),
    )


def _text_of(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _body_size(pages: list[list[Line]]) -> float:
    lines = list(chain.from_iterable(pages))
    left_out = back_matter([line.text for line in lines])
    sizes: Counter[float] = Counter()
    for at, line in enumerate(lines):
        sizes[line.size] += len(line.text) * (at not in left_out)
    return sizes.most_common(1)[0][0]


def _extract(content: bytes) -> dict[str, Any]:
    limits = (MAX_PAGES, 2 * MAX_DOCUMENT, MAX_PDF_MEMORY)
    try:
        done = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("pdf_lines.py"), *map(str, limits)],
            input=content,
            capture_output=True,
            timeout=MAX_PDF_SECONDS,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"the PDF is over the limit of {MAX_PDF_SECONDS} s to read") from None
    if b"ModuleNotFoundError" in done.stderr:
        raise ImportError("Reading a PDF needs pypdfium2: run pip install pypdfium2.")
    if done.returncode:
        raise ValueError(
            f"the PDF is damaged, or is over the limit of {MAX_PDF_MEMORY:,} bytes of memory"
        )
    if "error" in (found := json.loads(done.stdout)):
        raise ValueError(found["error"])
    return found


def _letters(text: str) -> str:
    text = _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)


def _check_text(name: str, printed: list[list[Line]], pages: list[list[Line]]) -> None:
    text = "".join(line.text for page in pages for line in page).replace(" ", "")
    letters = sum(map(str.isalpha, text))
    if len(text) < 20 * len(pages) or not text:
        raise ValueError("the PDF has no text, as with a scan; run OCR on it first")
    if letters < len(text) / 3:
        raise ValueError("the PDF's fonts do not say which letters they draw; run OCR on it first")
    if (blank := printed.count([])) > len(printed) / 4:
        logger.warning("%s: %d of %d pages have no text.", name, blank, len(printed))


def _title(page: list[Line], printed: list[Line], body_size: float, stated: str) -> list[Line]:
    """The largest lines above the abstract, unless they are the journal's name."""
    label = next((line for line in page[1:] if ABSTRACT.match(line.text)), None)
    above = [line for line in page if label and line.baseline > label.baseline] or page
    runs: list[list[Line]] = []
    for line in above:
        last = runs[-1][-1] if runs else None
        is_near = last and -line.size < last.baseline - line.baseline < 2.6 * line.size
        is_alike = last and abs(last.size - line.size) < 0.06 * line.size
        if (
            last
            and is_near
            and is_alike
            and (last.bold == line.bold or line.size > 1.2 * body_size)
        ):
            runs[-1].append(line)
        else:
            runs.append([line])
    whole_page = fold(" ".join(line.text for line in printed))

    def merit(run: list[Line]) -> float:
        text = " ".join(line.text for line in run)
        if not 3 < len(text) < 400 or SECTION.fullmatch(text):
            return 0
        if len(fold(stated)) > 15 and fold(text) == fold(stated):
            return float("inf")
        if run[0].size < 1.05 * body_size and not run[0].bold:
            return 0
        is_short = len(text.split()) < 4 and text.isascii()
        is_banner = len(text) < 90 and (_BANNER.search(text) or whole_page.count(fold(text)) > 1)
        is_authors = len(_MARKED_NAME.findall(text)) > 1
        return run[0].size * 0.7 ** (is_short + bool(is_banner) + 2 * is_authors)

    best = max(runs, key=merit)
    return best if merit(best) else []


def _blocks(lines: list[Line], body_size: float, is_first_page: bool) -> Iterator[Block]:
    steps = ((a.baseline - b.baseline) / max(b.size, 1) for a, b in pairwise(lines))
    spacings = sorted(step for step in steps if step > 0.5)
    spacing = max(spacings[len(spacings) // 3], 1.1) if spacings else 1.2
    paragraphs: list[list[Line]] = []
    for line in lines:
        if paragraphs and _continues(paragraphs[-1], line, spacing):
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
    for paragraph in paragraphs:
        text, size = _text_of(paragraph), paragraph[-1].size
        stands_out = size > 1.08 * body_size or (paragraph[-1].bold and size > 0.9 * body_size)
        kind: Kind = "paragraph"
        if _CAPTION.match(text) or (is_first_page and _NOTICE.match(text)):
            continue
        is_small_prose = not is_first_page and len(text) > 200 and is_prose(text)  # as methods are
        if size < body_size * (0.8 if is_small_prose else 0.93):
            kind = "small print"
        elif stands_out and len(text) < 120 and not text.endswith((".", "。", "．")):
            kind = "heading"
        yield Block(text, kind)


def _continues(paragraph: list[Line], line: Line, spacing: float) -> bool:
    last = paragraph[-1]
    step = last.baseline - line.baseline
    if abs(step) < 0.5 * line.size and line.left > last.left:  # after a wide space
        return not KEYWORDS.match(line.text) and not ABSTRACT.fullmatch(line.text)
    if abs(last.size - line.size) > 0.6 or not 0 < step < 1.35 * spacing * line.size:
        return False
    if any(SECTION.fullmatch(x.text) or is_references_heading(x.text) for x in (last, line)):
        return line.text[0].islower() and not last.bold and len(paragraph) > 1
    if (KEYWORDS.match(line.text) or FILING.match(line.text)) and not line.text[0].islower():
        return False
    if (
        (found := ABSTRACT.match(line.text))
        and found["mark"] is not None
        and not found[0].islower()
    ):
        return False
    if KEYWORDS.fullmatch(paragraph[0].text) and not re.search("[,;·，；、]", last.text):
        return True  # one keyword a line
    if last.text[-1] in "\xad,;·，；、":
        return True
    room = max(line.right, *(earlier.right for earlier in paragraph[-5:])) - last.right
    first_word = _FIRST_WORD.findall(line.text)[0]
    would_fit = room > (len(first_word) + 2) * (0.55 if first_word < "\u2e80" else 1) * line.size
    return not would_fit and (last.bold == line.bold or line.text[0].islower())


def _rejoined(blocks: list[Block]) -> list[Block]:
    """Paragraphs that a column's or a page's end has cut, with what stood between them after."""
    joined: list[Block] = []
    last = None  # the latest paragraph
    for block in blocks:
        before = joined[last].text if last is not None and block.kind == "paragraph" else ""
        goes_on = block.text[0].islower() or _GOES_ON.search(f"{before[-30:]}\n{block.text[0]}")
        if last is not None and before and goes_on:
            is_label = ABSTRACT.match(block.text) or KEYWORDS.match(block.text)
            is_list = KEYWORDS.match(before) and before[-1] not in ",;\xad"
            if before[-1] not in ".!?:" and not is_label and not is_list and len(before) < 20_000:
                joined[last] = Block(f"{before}\n{block.text}")
                continue
        if block.kind != "small print":
            last = len(joined) if block.kind == "paragraph" else None
        joined.append(block)
    return joined


def _mended(blocks: list[Block]) -> Iterator[Block]:
    """A line's end still counts after a label, and among keywords, which may be one a line."""
    for text, block in zip(with_whole_words([b.text for b in blocks]), blocks, strict=True):
        label = ABSTRACT.match(text)
        start = len(text) if KEYWORDS.match(text) else label.end() if label else 0
        yield Block(text[:start] + unwrapped(text[start:]), block.kind)


def _details(first_page: str) -> dict[str, Any]:
    """The year of the copyright, and the DOI if the page has just one and cites none."""
    lines = first_page.split("\n")
    dois = {find_doi(line, marked=True) for line in lines} - {None}
    is_own = len(dois) == 1 and not any(map(is_references_heading, lines))
    year = re.search(r"(?:©|Copyright)\D{0,30}((?:19|20)\d\d)\b", first_page)
    return ({"year": year[1]} if year else {}) | ({"doi": dois.pop()} if is_own else {})
