import csv
import datetime
import gzip
import io
import json
import re
import zipfile
from contextlib import redirect_stdout
from html.parser import HTMLParser

import openpyxl
import pytest

from keyphrase_hf import read_documents
from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports import open_output
from keyphrase_hf.reports.destination import Destination


def record(title="Heat pumps", abstract="A heat pump heats.", **columns):
    return Record({"id": "7", "title": title, "abstract": abstract, "keyphrases": []}, columns)


def phrase(text, *spans):
    return {"phrase": text, "score": 0.5, "present": bool(spans), "spans": list(spans)}


PHRASES = [phrase("heat pump", [13, 22]), phrase("énergie")]


def written(path, *rows):
    with open_output(Destination({"output": path})) as write:
        for row in rows:
            write(*row)
    return path


def test_json_lines_to_a_file_or_a_pipe(tmp_path, capsys):
    written(None, (record(), PHRASES))
    path = written(tmp_path / "out.jsonl", (record(), PHRASES))
    assert capsys.readouterr().out == path.read_text("utf-8")
    assert json.loads(path.read_bytes()) == {"id": "7", "keyphrases": PHRASES}


def test_a_text_only_standard_output():
    with redirect_stdout(io.StringIO()) as text:
        written(None, (record(), PHRASES))
    assert json.loads(text.getvalue())["keyphrases"] == PHRASES


def test_a_terminal_gets_a_listing(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    written(None, (record(), PHRASES), (record("", "Of\nthe\x1b"), []))
    assert capsys.readouterr().out == (
        "[7] Heat pumps\n   0.500  heat pump\n   0.500  énergie  (not in the text)\n\n"
        "[7] Of the\n  no keyphrases\n\n"
    )


def test_csv_for_excel(tmp_path):
    path = written(
        tmp_path / "out.CSV",
        (record(Name="=1+1", Change=-2.5, Tags=["a", "b"]), PHRASES),
        (record(**{"Name": 'two\n"lines"', "@new": "-A1"}), [phrase("+x")]),
    )
    assert path.read_bytes().startswith(b"\xef\xbb\xbfName,")
    with path.open(encoding="utf-8-sig", newline="") as lines:
        assert list(csv.reader(lines)) == [
            ["Name", "Change", "Tags", "'@new", "generated_keyphrases", "generated_scores"],
            ["'=1+1", "-2.5", "a; b", "", "heat pump; énergie", "0.5; 0.5"],
            ['two\n"lines"', "", "", "'-A1", "'+x", "0.5"],
        ]


def test_xlsx_keeps_types_and_has_no_formula(tmp_path, caplog):
    day = datetime.datetime(2020, 1, 2)
    columns = {
        "=A1": "=1+1",
        "n": 3,
        "day": day,
        "big": 10**17 + 1,
        "odd": "a\x00b",
        "long": "x" * 40_000,
    }
    path = written(tmp_path / "out.xlsx", (record(**columns, generated_keyphrases="old"), PHRASES))
    header, row = openpyxl.load_workbook(path).active.iter_rows()
    assert [cell.value for cell in header][-3:] == [
        "generated_keyphrases",
        "generated_keyphrases_2",
        "generated_scores_2",
    ]
    assert [cell.value for cell in row] == [
        *("=1+1", 3, day, "100000000000000001", "a b", "x" * 32_767, "old", "heat pump; énergie"),
        "0.5; 0.5",
    ]
    assert "f" not in {cell.data_type for cell in header + row}
    assert "Cut 1 cell" in caplog.text


def test_xlsx_keeps_text_that_looks_like_its_escapes(tmp_path):
    text = "First_x0020_Name _x005F_ _x000d_x000A_"
    path = written(tmp_path / "out.xlsx", (record(title="", Title=text), []))
    assert b"First_x005F_x0020_Name" in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert [document["title"] for document in read_documents(path)] == [text]


def test_a_pipe_gets_each_line_at_once(monkeypatch):
    pipe = io.BytesIO()
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BufferedWriter(pipe), "utf-8"))
    with open_output(Destination({})) as write:
        write(record(), PHRASES)
        assert json.loads(pipe.getvalue())["id"] == "7"


def test_a_bare_text_has_columns_too(tmp_path):
    path = written(tmp_path / "out.csv", (record("", "Tides"), []))
    assert (
        path.read_text("utf-8-sig")
        == "id,abstract,generated_keyphrases,generated_scores\n7,Tides,,\n"
    )


def test_page_highlights_and_counts_every_inflection(tmp_path):
    page = written(
        tmp_path / "out.html",
        (record(), PHRASES),
        (record("", "Big heat pumps"), [phrase("Big heat", [0, 8]), phrase("heat pumps", [4, 14])]),
    ).read_text("utf-8")
    assert re.findall("<mark>(.*?)</mark>", page) == ["Heat pumps", "heat pump", "Big heat pumps"]
    counts = re.findall(r"<span>(.*?)</span> <b>(\d+)", page)
    assert counts == [("heat pump", "2"), ("énergie", "1"), ("Big heat", "1")]


def test_page_keeps_text_as_text_and_loads_nothing(tmp_path):
    text = '<script>a</script> <img src="x"> &lt;'
    row = Record({"id": text, "title": text, "abstract": text, "keyphrases": []})
    parser, tags, data = HTMLParser(), set(), []
    parser.handle_starttag = lambda tag, attributes: tags.update([tag, *dict(attributes)])
    parser.handle_data = data.append
    parser.feed(written(tmp_path / "out.html", (row, [phrase(text)])).read_text("utf-8"))
    assert not tags & {"script", "img", "link", "src", "href"}
    assert "".join(data).count(text) == 5


@pytest.mark.parametrize("suffix", ["jsonl", "jsonl.gz", "csv", "xlsx", "html"])
def test_a_stop_keeps_the_old_output_and_the_finished_rows(tmp_path, suffix):
    (path := tmp_path / f"out.{suffix}").write_bytes(b"old")
    kept = [tmp_path / f"out.partial{number}.{suffix}" for number in ("", 2)]
    for partial in kept:
        with (
            pytest.raises(KeyboardInterrupt) as stop,
            open_output(Destination({"output": path})) as write,
        ):
            write(record(), PHRASES)
            raise KeyboardInterrupt
        assert stop.value.__notes__ == [f"The 1 finished document(s) are in {partial}."]
    with pytest.raises(KeyboardInterrupt), open_output(Destination({"output": path})):
        raise KeyboardInterrupt  # with nothing to keep
    assert path.read_bytes() == b"old"
    assert content(kept[0]) == content(written(path, (record(), PHRASES)))
    assert set(tmp_path.iterdir()) == {path, *kept}


def content(path):
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.values)
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_concepts_are_passed_on(tmp_path):
    rows = (record(), [phrase("a") | {"concept": "c:1"}, phrase("b") | {"concept": "c:2"}])
    lines = written(tmp_path / "out.csv", rows).read_text("utf-8-sig").splitlines()
    assert lines[0].endswith(",generated_keyphrases,generated_concepts,generated_scores")
    assert lines[1].endswith(",a; b,c:1; c:2,0.5; 0.5")
    assert json.loads(written(tmp_path / "a.jsonl", rows).read_bytes())["keyphrases"] == rows[1]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("missing/out.csv", "folder does not exist"),
        ("folder.csv", "cannot be written"),
        ("out.pdf", "should end in"),
        ("in.csv", "also an input"),
    ],
)
def test_a_bad_output_is_found_before_the_work(tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "in.csv").touch()
    with pytest.raises((OSError, ValueError), match=message):
        open_output(
            Destination({"output": tmp_path / name, "files": [tmp_path / "in.csv"]})
        ).__enter__()
