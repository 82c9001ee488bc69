"""The cells of an xlsx file as Excel has them, where openpyxl would change or lose some."""

import warnings
from collections.abc import Iterator
from typing import IO, Any

from openpyxl.cell.text import Text
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

_NO_DATE = "#VALUE!"  # what openpyxl makes of a number too large for the date format that it has
warnings.filterwarnings("ignore", "Cell .* is marked as a date", module="openpyxl")


class _Workbook(ExcelReader):
    def read_strings(self) -> None:
        """openpyxl drops the `_x005F` that tells a typed "_x0020_" from an escaped space."""
        if (part := self.package.find(SHARED_STRINGS)) is not None:
            with self.archive.open(part.PartName[1:]) as source:
                for _, node in iterparse(source):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        self.shared_strings.append(Text.from_tree(node).content)
                        node.clear()


def sheets_of(stream: IO[bytes]) -> list[tuple[str, Iterator[list[Any]]]]:
    """Each sheet's title and rows."""
    book = _Workbook(stream, read_only=True, data_only=True, keep_links=False)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about styles
        book.read()
        sheets = book.wb.worksheets
        book.read_workbook()  # once more with no styles, where every number stays a number
        book.read_worksheets()
    return [(s.title, _rows(s, bare)) for s, bare in zip(sheets, book.wb.worksheets, strict=True)]


def _rows(sheet: Any, bare: Any) -> Iterator[list[Any]]:
    bare_rows = enumerate(_values(bare))  # read only as far as needed
    for number, row in enumerate(_values(sheet)):
        if _NO_DATE in row:
            numbers = next(cells for at, cells in bare_rows if at == number)
            row = tuple(
                n if cell == _NO_DATE else cell for cell, n in zip(row, numbers, strict=True)
            )
        yield [_unescaped(cell) if isinstance(cell, str) else cell for cell in row]


def _values(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some exporters declare a sheet smaller than it is
    yield from sheet.iter_rows(values_only=True)


def _unescaped(text: str) -> str:
    if "_x" in text:  # an emoji is escaped as two halves
        text = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\r\n", "\n")
