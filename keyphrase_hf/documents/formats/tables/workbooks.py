"""Excel workbooks, old and new: every sheet that holds a table of documents."""

import io
import logging
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import PlacedRows
from keyphrase_hf.documents.limits import (
    MAX_BINARY,
    MAX_CELLS,
    MAX_MARKUP,
    MAX_RECORD,
    MAX_SHEET_ROWS,
    MAX_WORKBOOK,
)
from keyphrase_hf.documents.streams import InputFile

from .headers import HEADER_SEARCH, find_header, is_data, named, report_preamble

_NEVER_PARSED = re.compile(r"media/|pivot|calcChain|embeddings/|externalLinks/|model/|comments")
_ROW_OR_STRING_END = re.compile(rb"</(?:\w{1,9}:)?(?:row|si)>|<row [^<>]{0,300}/>")
_LEAST_WIDTH = 50  # what a row counts for, so that many long empty sheets reach the limit soon
logger = logging.getLogger(__name__)

Sheet = tuple[str, Iterator[list[Any]]]  # its title and rows


def read_xlsx(file: InputFile, columns: Columns) -> PlacedRows:
    from .xlsx_cells import sheets_of  # which loads openpyxl

    with file.seekable() as stream:
        try:
            _check_sizes(stream)
            yield from _read_sheets(file.name, sheets_of(stream), columns)
        except Exception as error:  # openpyxl passes on whatever its zip and XML layers raise
            cause = f"{error.__cause__ or error}"[:300]
            raise ValueError(f"not a readable xlsx workbook ({cause})") from error


def read_xls(file: InputFile, columns: Columns) -> PlacedRows:
    import xlrd

    content = file.content()
    try:
        workbook = xlrd.open_workbook(
            file_contents=content, logfile=io.StringIO(), ragged_rows=True, on_demand=True
        )
        sheets = [(sheet.name, _xls_rows(sheet, workbook.datemode)) for sheet in workbook]
        yield from _read_sheets(file.name, sheets, columns)
    except Exception as error:  # as above
        raise ValueError(
            "this is a damaged or password-protected Office file, or an old Word file "
            f"({error!s:.100}); save it as xlsx or docx, with no password"
        ) from error


def read_html_tables(file: InputFile, columns: Columns) -> PlacedRows:
    """What some services call an Excel export."""
    from keyphrase_hf.documents.manuscripts.web_page import parse_html

    tables = parse_html(file.text(MAX_MARKUP)).iter("table")
    rows = (
        ([cell.text_content() for cell in row.xpath("td|th")] for row in table.xpath("tr|*/tr"))
        for table in tables
    )
    return _read_sheets(file.name, [(str(n), sheet) for n, sheet in enumerate(rows, 1)], columns)


def _check_sizes(stream: IO[bytes]) -> None:
    with zipfile.ZipFile(stream) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError("it is another kind of zip archive; unpack it, or save it as xlsx")
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK:
            raise ValueError(f"unpacked, it is over the limit of {MAX_WORKBOOK:,} bytes")
        for member in archive.infolist():
            if member.file_size > MAX_RECORD and not _NEVER_PARSED.search(member.filename):
                with archive.open(member) as part:
                    _check_rows(part)
                if "sharedStrings" in member.filename and member.file_size > MAX_BINARY:
                    raise ValueError(f"its text is over the limit of {MAX_BINARY:,} bytes")


def _check_rows(part: IO[bytes]) -> None:
    """openpyxl holds a row, a string or any other part whole, so none of them may be huge."""
    size = 0
    for block in iter(partial(part.read, 1 << 20), b""):
        size = 0 if _ROW_OR_STRING_END.search(block) else size + len(block)
        if size > MAX_RECORD:
            raise ValueError(f"a cell or row is over the limit of {MAX_RECORD:,} characters")


def _read_sheets(name: str, sheets: Iterable[Sheet], columns: Columns) -> PlacedRows:
    cells_left = MAX_CELLS

    def counted(rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
        nonlocal cells_left
        for number, cells in enumerate(rows, start=1):
            if number > MAX_SHEET_ROWS:
                raise ValueError(f"a row's number is over Excel's limit of {MAX_SHEET_ROWS:,}")
            if (cells_left := cells_left - max(len(cells), _LEAST_WIDTH)) < 0:
                raise ValueError(
                    f"it is over the limit of {MAX_CELLS:,} cells, empty ones included"
                )
            yield cells

    tables = []
    for title, rows in sheets:
        top = list(islice(rows := counted(rows), HEADER_SEARCH))
        tables.append((title, find_header(top, columns), top, rows))
    most = max((header.parts for _, header, _, _ in tables), default=0)
    for title, header, top, rows in tables:
        if not header.names and not any(map(any, rows)):
            continue
        if header.parts < min(most, 2) or not header.names:
            logger.warning("%s: passed over sheet %r, which has no documents.", name, title)
            continue
        report_preamble(name, top[: header.row])
        for number, cells in islice(enumerate(chain(top, rows), start=1), header.row + 1, None):
            if cells.count(None) < len(cells) and is_data(cells, top[header.row]):
                yield f"sheet {title!r}, row {number}", named(cells, header.names)


def _xls_rows(sheet: Any, datemode: int) -> Iterator[list[Any]]:
    import xlrd

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_TEXT:
            return cell.value.replace("\r\n", "\n")
        if cell.ctype == xlrd.XL_CELL_DATE:
            with suppress(OverflowError):  # a number that only has a date's format
                return xlrd.xldate_as_datetime(cell.value, datemode)
        if cell.ctype in {xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE}:
            return int(cell.value) if cell.value.is_integer() else cell.value
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else None

    return ([value(cell) for cell in row] for row in sheet.get_rows())
