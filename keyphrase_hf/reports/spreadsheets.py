"""CSV and xlsx: the user's own columns, and then the keyphrases."""

import codecs
import csv
import datetime
import io
import json
import logging
import math
import pickle
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import compress
from typing import IO, Any

from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase

from .common_columns import Formats, common_row
from .writer import Write

_COLUMNS = ("generated_keyphrases", "generated_concepts", "generated_scores")
_MAX_CELL, MAX_ROWS = 32_767, 1_048_575  # Excel's, the header apart
_FORMULA = re.compile(r"(?![-+][\d.,]+(?:[eE][-+]?\d+)?%?\Z)(?:\s*[-=+@]|[\t\r])")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0020_ as a space
_WIDE = re.compile(r"title|abstract|text|keyword|phrase|variants|^theme$|^name$", re.IGNORECASE)
logger = logging.getLogger(__name__)

Table = Iterator[list[Any]]


def save_csv(stream: IO[bytes], table: Table) -> None:
    # Excel needs the byte order mark to see UTF-8, and shows a cell that starts with ' as text.
    rows = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"))
    for row in table:
        rows.writerow(f"'{text}" if _FORMULA.match(text) else text for text in map(_text, row))


def save_xlsx(stream: IO[bytes], sheets: Mapping[str, Table]) -> None:
    """Each table starts with its header."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    cut = 0

    def cell(sheet: Any, value: Any, font: Font | None = None) -> Any:
        nonlocal cut
        if _is_native(value):
            return value
        text = _LIKE_AN_ESCAPE.sub("_x005F_", _NOT_XML.sub(" ", _text(value)))
        cut += len(text) > _MAX_CELL
        result = WriteOnlyCell(sheet, text[:_MAX_CELL])
        result.data_type = "s"  # never a formula
        if font:
            result.font = font
        return result

    for title, table in sheets.items():
        sheet = workbook.create_sheet(title)
        header = next(table)
        sheet.freeze_panes = "A2"
        for number, name in enumerate(header, start=1):
            width = 60 if _WIDE.search(name) else 16
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.append([cell(sheet, name, Font(bold=True)) for name in header])
        for row in table:
            sheet.append([cell(sheet, value) for value in row])
    workbook.save(packed := io.BytesIO())  # openpyxl cleans up badly after a failed write
    stream.write(packed.getbuffer())
    if cut:
        logger.warning("Cut %d cell(s) to Excel's limit of %d characters.", cut, _MAX_CELL)


@contextmanager
def writer(stream: IO[bytes], suffix: str, generated: bool) -> Iterator[Write]:
    """Hold rows on disk until the last is in, since any of them may bring a new column."""
    own_names: dict[str, None] = {}
    common_names: dict[str, None] = {}
    formats = Formats()
    count, has_concepts = 0, False
    with tempfile.TemporaryFile() as spool:

        def write(record: Record, keyphrases: list[Keyphrase]) -> None:
            nonlocal count, has_concepts
            if suffix == ".xlsx" and count >= MAX_ROWS:
                raise ValueError(f"A worksheet holds {MAX_ROWS:,} rows; write CSV or JSON Lines.")
            row = dict(record.columns) or {k: v for k, v in record.document.items() if v}
            common = common_row(record)
            own_names.update(dict.fromkeys(row))
            common_names.update(dict.fromkeys(common))
            formats.add(record)
            phrases = [keyphrase["phrase"] for keyphrase in keyphrases]
            concepts = [str(dict(keyphrase).get("concept") or "") for keyphrase in keyphrases]
            has_concepts = has_concepts or any(concepts)
            # A phrase that a person accepted has none.
            scores = [f"{found['score']:.3g}" for found in keyphrases if "score" in found]
            spool.write(pickle.dumps((row, common, [phrases, concepts, scores])))
            count += 1

        def table() -> Table:
            several = formats.several
            names = common_names if several else own_names
            shown = [generated, generated and has_concepts, generated]
            ours = columns = tuple(compress(_COLUMNS, shown))
            number = 1
            while names.keys() & columns:  # the input is an earlier output
                number += 1
                columns = tuple(f"{column}_{number}" for column in ours)
            yield [*names, *columns]
            spool.seek(0)
            for _ in range(count):
                row, common, cells = pickle.load(spool)
                yield [*map((common if several else row).get, names), *compress(cells, shown)]

        yield write
        if suffix == ".xlsx":
            save_xlsx(stream, {"Keyphrases" if generated else "Records": table()})
        else:
            save_csv(stream, table())


def _is_native(value: Any) -> bool:
    """Whether Excel holds this value exactly, as a number, a date or an empty cell."""
    if isinstance(value, int | float):
        return abs(value) < 1e15  # NaN is not
    dated = isinstance(value, datetime.date | datetime.time)
    return value is None or (dated and getattr(value, "tzinfo", None) is None)


def _text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
