"""A script that reads a PDF from standard input and prints its lines, with their places, as JSON.

It runs in a process of its own and imports nothing of the package: only so can the time and memory
that PDFium spends on a file be limited. Its arguments are the most pages, characters and bytes.
"""

import ctypes
import json
import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_WORD = re.compile(r"[^\s\ufffe\x02]+[\ufffe\x02]?")  # PDFium's marks for a hyphen at a line's end
_BOLD = re.compile(rb"(?i)bold|black|heavy|demi|medi|cmbx|[.-]b(?:\b|i)")
_STRETCH = re.compile(r"(?<=[\u0600-\u06ff])[\x00-\x1f]+")  # what justifies Arabic is no letter
_TWO_CHARACTERS = re.compile("[ぁ-ヶ一-鿿]{2}")
_HANGUL = re.compile("[가-힣]")
_COLUMN_GAP = 1.6  # in font sizes


class PrintedWord(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    angle: int
    joined: bool  # to the word before, with no space


def words_of(page: Any) -> Iterator[PrintedWord]:
    text_page = page.get_textpage()
    handle = text_page.raw  # letter by letter, as the page's whole text has other offsets
    codes = (pdfium.FPDFText_GetUnicode(handle, at) for at in range(text_page.count_chars()))
    text = "".join(chr(code if 0 < code <= sys.maxunicode else 0xFFFD) for code in codes)
    matrix, font = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    x, y = ctypes.c_double(), ctypes.c_double()
    end, edge = 0, 0.0  # of the word before

    def is_guessed(space: int) -> bool:  # PDFium adds a space wherever letters stand apart
        return pdfium.FPDFText_IsGenerated(handle, space) == 1

    is_vertical = _is_vertical(text_page, text)
    has_own_spaces = not all(is_guessed(found.end() - 1) for found in re.finditer("[가-힣] ", text))

    def origin(index: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharOrigin(handle, index, x, y)
        return x.value * cos + y.value * sin, y.value * cos - x.value * sin

    for found in _WORD.finditer(text):
        first, last = found.start(), found.end() - 1
        pdfium.FPDFText_GetMatrix(handle, first, matrix)
        pdfium.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        size = abs(pdfium.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        angle = -math.pi / 2 if is_vertical else math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        (start, baseline), (stop, _) = origin(first), origin(last)
        left, right = min(start, stop), max(start, stop) + size / (1 if _is_wide(text[last]) else 2)
        between = text[end:first].strip("\r\n")
        joined = not between
        if between == " " and left - edge < 0.8 * size and is_guessed(first - 1):
            sides = text[end - 1] + text[first]  # justified, or set off from Latin letters
            joined = has_own_spaces if _HANGUL.search(sides) else any(map(_is_wide, sides))
        letters = _STRETCH.sub("", re.sub("[\ufffe\x02]", "\xad", found[0]))
        word = _decoded(letters.encode("utf-16-le", "surrogatepass"))
        bold, degrees = bool(_BOLD.search(font.value)), round(math.degrees(angle))
        yield PrintedWord(word, left, right, baseline, size, bold, degrees, joined)
        end, edge = found.end(), right


def _is_vertical(text_page: Any, text: str) -> bool:
    """Whether the page's Chinese or Japanese runs downwards."""
    votes = 0
    for pair in islice(_TWO_CHARACTERS.finditer(text), 200):
        (x, y, *_), (next_x, next_y, *_) = (text_page.get_charbox(pair.start() + i) for i in (0, 1))
        votes += 1 if y - next_y > abs(x - next_x) else -1
    return votes > 5


def _is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def _runs_leftwards(word: PrintedWord) -> bool:
    return any(unicodedata.bidirectional(letter) in {"R", "AL"} for letter in word.text[:3])


def _decoded(utf16: bytes) -> str:
    return utf16.decode("utf-16-le", "ignore")  # half a surrogate pair is no letter


def _stated(document: Any, key: str) -> str:
    """A field of the metadata. pypdfium2's own getter fails on half a surrogate pair."""
    name = f"{key}\0".encode()
    buffer = ctypes.create_string_buffer(pdfium.FPDF_GetMetaText(document.raw, name, None, 0))
    pdfium.FPDF_GetMetaText(document.raw, name, buffer, len(buffer))
    return _decoded(buffer.raw).rstrip("\0")


def lines_of(words: list[PrintedWord]) -> Iterator[list[Any]]:
    """Text, left, right, baseline, size and boldness. Stamps and slanted watermarks are dropped."""
    upright = Counter(word.angle for word in words).most_common(1)
    line: list[PrintedWord] = []
    main = None  # the line's largest word, as others may be raised or lowered
    for word in words:
        if abs(word.angle - upright[0][0]) > 5:
            continue
        if main:
            size = max(main.size, word.size)
            gap = word.left - line[-1].right
            if gap < -size and (_runs_leftwards(word) or _runs_leftwards(line[-1])):
                gap = line[-1].left - word.right
            if (
                abs(word.baseline - main.baseline) > 0.6 * size
                or not -size < gap < _COLUMN_GAP * size
            ):
                yield _summary(line)
                line, main = [], None
        line.append(word)
        main = main if main and main.size >= word.size else word
    if line:
        yield _summary(line)


def _summary(line: list[PrintedWord]) -> list[Any]:
    typical = sorted((word for word in line for _ in word.text or " "), key=lambda word: word.size)
    middle = typical[len(typical) // 2]
    text = "".join(word.text if word.joined else f" {word.text}" for word in line).strip()
    bold = sum(word.bold for word in typical) > 0.8 * len(typical)
    left, right = min(word.left for word in line), max(word.right for word in line)
    return [text, left, right, middle.baseline, round(middle.size, 1), bold]


def read(content: bytes, most_pages: int, most_characters: int) -> dict[str, Any]:
    try:
        document = pypdfium2.PdfDocument(content)
        if len(document) > most_pages:
            return {"error": f"the PDF is over the limit of {most_pages:,} pages"}
        pages, characters = [], 0
        for page in document:
            if (characters := characters + page.get_textpage().count_chars()) > most_characters:
                return {"error": f"the PDF is over the limit of {most_characters:,} characters"}
            pages.append(list(lines_of(list(words_of(page)))))
            page.close()
        metadata = {key: _stated(document, key) for key in ("Title", "Keywords")}
        return {"pages": pages, "metadata": metadata}
    except pypdfium2.PdfiumError as error:
        if error.err_code in {pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY}:
            return {"error": "the PDF is locked; save a copy without its password"}
        return {"error": "the PDF is damaged or cut short, or is no PDF"}


if __name__ == "__main__":
    pages, characters, memory = map(int, sys.argv[1:])
    content = sys.stdin.buffer.read()
    with suppress(ImportError, ValueError, OSError):  # Windows and macOS allow no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory + len(content),) * 2)
    json.dump(read(content, pages, characters), sys.stdout)
