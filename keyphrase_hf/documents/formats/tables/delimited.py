"""CSV and TSV, with any usual separator."""

import csv
import logging
from collections import deque
from collections.abc import Iterator
from itertools import islice

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import PlacedRows
from keyphrase_hf.documents.limits import MAX_RECORD
from keyphrase_hf.documents.streams import InputFile

from .headers import HEADER_SEARCH, Header, filled, find_header, is_data, named, report_preamble

logger = logging.getLogger(__name__)


def is_table(head: str, columns: Columns) -> bool:
    """Whether text that could be prose starts with a header and rows that fit it."""
    delimiter, header, rows = _sniff(head, columns)
    width = len(header.names)
    if width < 2:
        return False
    below = [cells for cells in rows[header.row + 1 :] if filled(cells)]
    fitting = sum(_fits(cells, width) for cells in below) > len(below) / 2
    punctuation = f"{header.names[0]}{delimiter} " in head  # prose has a space after a comma
    if header.parts > 1:
        return fitting or not punctuation
    terse = all(len(name.split()) < 5 for name in header.names)
    return header.row == 0 and fitting and terse and not punctuation


def read(file: InputFile, columns: Columns) -> PlacedRows:
    delimiter, header, top = _sniff(file.head_text, columns)
    width = len(header.names)
    lines = _Lines(file.lines())
    for _ in range(header.row + 1):
        heading = lines.next_row(delimiter, strict=False) or []
    report_preamble(file.name, top[: header.row])

    layout = columns.find(header.names)
    text_columns = layout.title + layout.abstract + layout.keyphrases
    past_text = max(map(header.names.index, text_columns), default=width) + 1
    short = 0

    while True:
        place = f"line {lines.number + 1}"
        try:
            cells = lines.next_row(delimiter)
        except csv.Error as error:
            cells = _split_literally(lines.keep_first(), delimiter)
            if not _fits(cells, width):
                yield place, ValueError(f"a quotation mark is not closed or not doubled ({error})")
                continue
        if cells is None:
            break
        if delimiter == "\t" and filled(cells) and not _fits(cells, width):
            cells = _split_literally(lines.keep_first(), delimiter)
        if not is_data(cells, heading):
            continue
        if _holds_rows(lines.taken, delimiter, width):
            logger.warning(
                "%s, %s: one cell runs on to line %d, over lines that look like rows. "
                "If they are, remove the stray quotation marks on those two lines.",
                *(file.name, place, lines.number),
            )
        if _fits(cells, width):
            yield place, named(cells, header.names)
        elif past_text < len(cells) < width:  # some exports leave out empty cells at the end
            if (short := short + 1) == 1:
                logger.warning(
                    "%s, %s: this row and perhaps others lack the last columns, read as empty.",
                    *(file.name, place),
                )
            yield place, named(cells, header.names)
        elif _is_divider(cells) and past_text < width and header.names[0] not in text_columns:
            logger.warning("%s, %s: passed over the heading %.80r.", file.name, place, cells[0])
        else:
            yield place, ValueError(f"the row has {len(cells)} field(s) and the header {width}")


def _is_divider(cells: list[str]) -> bool:
    return len(cells) == 1 and len(cells[0]) < 100 and len(cells[0].split()) > 2


def _holds_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether most lines of one record would each be a row, as between two stray quotes."""
    if len(lines) < (2 if width > 1 else 20):
        return False

    def is_row(line: str) -> bool:
        count = line.count(delimiter)  # prose has a space after a comma
        return count == width - 1 or count - line.count(f"{delimiter} ") >= width - 1

    return sum(map(is_row, lines)) > len(lines) / 2


class _Lines:
    """Lines that can be given back, so that an unclosed quotation mark costs only its own line."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.number = 0
        self.taken: list[str] = []
        self._lines = lines
        self._returned: deque[str] = deque()

    def next_row(self, delimiter: str, strict: bool = True) -> list[str] | None:
        self.taken = []
        rows = csv.reader(self._take(), delimiter=delimiter, skipinitialspace=True, strict=strict)
        return next(rows, None)

    def keep_first(self) -> str:
        """Give back all but the first line of the last row."""
        first, *rest = self.taken
        self._returned.extendleft(reversed(rest))
        self.number -= len(rest)
        self.taken = [first]
        return first

    def _take(self) -> Iterator[str]:
        while (
            line := self._returned.popleft() if self._returned else next(self._lines, None)
        ) is not None:
            self.number += 1
            self.taken.append(line)
            yield line


def _sniff(head: str, columns: Columns) -> tuple[str, Header, list[list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    lines = [f"{line}\n" for line in head.split("\n", 20 * HEADER_SEARCH)[: 20 * HEADER_SEARCH]]
    options = []
    for delimiter in ",\t;|":
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows = list(islice(reader, HEADER_SEARCH))
        options.append((delimiter, find_header(rows, columns), rows))
    return max(options, key=lambda option: (option[1].parts, -option[1].row, len(option[1].names)))


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not filled(cells[width:])


def _split_literally(line: str, delimiter: str) -> list[str]:
    """For exports that do not escape quotation marks: they quote no cell, or every cell."""
    line = line.rstrip("\n")
    if delimiter == "\t":
        return line.split("\t")
    return line[1:-1].split(f'"{delimiter}"') if line[:1] == line[-1:] == '"' else []
