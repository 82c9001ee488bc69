"""Cells that Excel shows rightly and its libraries do not."""

import datetime
import io
import zipfile

import openpyxl
import pytest
import xlwt

from keyphrase_hf.documents.reading import RecordReader

ROWS = [
    ["id", "title"],
    [datetime.datetime(2011, 5, 1), "A"],
    [31234567, "B"],
    [7, "C"],
    [4e9, "D"],
]


def xls():
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for y, (number, title) in enumerate(ROWS):
        sheet.write(y, 0, number, xlwt.easyxf(num_format_str="General" if y == 3 else "yyyy-mm-dd"))
        sheet.write(y, 1, title)
    return book


def xlsx():
    book = openpyxl.Workbook()
    for y, row in enumerate(ROWS):
        book.active.append(row)
        book.active.cell(y + 1, 1).number_format = "General" if y == 3 else "yyyy-mm-dd"
    return book


@pytest.mark.filterwarnings("ignore:Cell .* is marked as a date")  # pytest resets our own filter
@pytest.mark.parametrize("book", [xls, xlsx])
def test_a_number_too_large_for_a_date_stays_a_number(tmp_path, book):
    book().save(str(path := tmp_path / f"a.{book.__name__}"))
    assert [list(record.columns.values()) for record in RecordReader().read(path)] == ROWS[1:]


def test_escapes_are_undone_once(read):
    cells = {
        "First_x005F_x0020_Name": "First_x0020_Name",
        "First_x0020_Name": "First Name",
        "ax005F_b _xD83D__xDE00_": "ax005F_b 😀",
        "one_x000D_\ntwo": "one\ntwo",
    }
    book = openpyxl.Workbook()
    for number, _ in enumerate(["title", *cells]):
        book.active.append([number])
    book.save(plain := io.BytesIO())
    strings = "".join(f"<si><t>{text}</t></si>" for text in ["title", *cells])
    main = "application/vnd.openxmlformats-officedocument.spreadsheetml"
    kind = f'<Override PartName="/xl/strings.xml" ContentType="{main}.sharedStrings+xml"/><Override'
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(shared := io.BytesIO(), "w") as out:
        for name in source.namelist():
            part = source.read(name).replace(b't="n"', b't="s"')
            out.writestr(name, part.replace(b"<Override", kind.encode(), 1))
        space = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        out.writestr("xl/strings.xml", f'<sst xmlns="{space}">{strings}</sst>')
    assert [d["title"] for d in read(shared.getvalue(), "a.xlsx")] == list(cells.values())
