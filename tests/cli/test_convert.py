import gzip
import io
import json
import os

import pytest

from keyphrase_hf.cli.main import main
from keyphrase_hf.documents.reading import RecordReader

TIDES = {"id": "1", "title": "Marées", "abstract": "They rise.", "keyphrases": ["a", "b"]}
TIDES |= {"year": None, "doi": None}
CSV = "Title,Abstract,Keywords\nMarées,They rise.,a;b\n"


@pytest.fixture
def export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "export.csv").write_text(CSV, encoding="utf-8")
    return path


def test_real_exports(shared, capsys):
    folder = shared / "formats"
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
        assert main(["convert", str(folder / name)]) == 0
        found = [json.loads(line) for line in io.StringIO(capsys.readouterr().out)]
        abstracts, row = [d["abstract"] for d in found if d["abstract"]], found[expected["row"]]
        assert (len(found), len(abstracts)) == (expected["records"], expected["with_abstract"]), (
            name
        )
        assert (row["title"], row["keyphrases"]) == (expected["title"], expected["keyphrases"]), (
            name
        )
        assert row["abstract"].endswith(expected.get("abstract_ends", "")), name
        assert expected.get("some_abstract_has", "") in "\n".join(abstracts), name


def test_standard_input_to_a_gzipped_file(export, monkeypatch):
    monkeypatch.setattr(
        "sys.stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CSV.encode())), "ascii")
    )
    assert main(["convert", "-", "export.csv", "-o", "out.jsonl.gz"]) == 0
    lines = gzip.decompress(export.with_name("out.jsonl.gz").read_bytes()).splitlines()
    assert list(map(json.loads, lines)) == [TIDES, TIDES | {"id": "2"}]


def test_flags(export, capsys):
    export.write_text("n,head,body,tags\n1,Marées,They rise.,a;b\n2\n", encoding="cp850")
    flags = "--id-column n --title-column head --abstract-column body --encoding cp850 --skip-bad"
    assert main(["convert", "export.csv", *flags.split(), "--keyphrases-column", "tags"]) == 0
    assert json.loads(capsys.readouterr().out) == TIDES
    assert main(["convert", "export.csv", *flags.split(), "--keyphrases-column", "tag"]) == 1


def test_a_failure_leaves_the_old_output(export, capsys):
    export.write_text(CSV * 600 + "cut,short\n", encoding="utf-8")
    (output := export.with_name("out.jsonl")).write_bytes(b"old")
    assert main(["convert", "export.csv", "-o", "out.jsonl"]) == 1
    assert "export.csv, line 1201: the row has 2" in capsys.readouterr().err
    assert output.read_bytes() == b"old"
    assert sorted(export.parent.iterdir()) == [export, output]


@pytest.mark.parametrize("source", ["in.jsonl", "*.jsonl", ".", "link.json", "-"])
def test_an_input_is_never_overwritten(export, source, monkeypatch, capsys):
    (path := export.with_name("in.jsonl")).write_bytes(content := b'{"title": "A", "year": 1}')
    os.link(path, "link.json")
    with path.open(encoding="utf-8") as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        assert main(["convert", source, "-o", str(path)]) == 1
    assert "also an input" in capsys.readouterr().err
    assert path.read_bytes() == content


def test_a_page_is_not_written(export, capsys):
    assert main(["convert", "export.csv", "-o", "out.html"]) == 1
    assert "should end in .jsonl" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.ris", "out.bib"])
def test_other_formats_hold_the_same_documents(export, name):
    assert main(["convert", "export.csv", "-o", name]) == 0
    [record] = RecordReader().read(name)
    assert record.document == TIDES
    assert "generated_keyphrases" not in record.columns
