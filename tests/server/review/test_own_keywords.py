"""A rejected keyword leaves its record, and the rest stays as it was."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.documents.reading import RecordReader, read_documents
from keyphrase_hf.reports import open_output
from keyphrase_hf.reports.destination import Destination
from keyphrase_hf.server.review.own_keywords import without_keywords

RIS, BIB = "TY  - JOUR\nTI  - T\n{}N1  - sea\nER  - \n\n", "@misc{{k,\n title={{T}},\n {}\n}}\n\n"
KEYWORDS = ["sea", "sea salt", "2,4-D", "{DNA}", r"caf\'{e}", r"R\&D", "ions (Na, K)", "open"]


def rewritten(folder, name, text, rejected, new=()):
    (folder / name).write_text(text, encoding="utf-8")
    (record,) = RecordReader().read(folder / name)
    with open_output(Destination({"output": folder / f"new-{name}"})) as write:
        write(without_keywords(record, set(rejected)), [{"phrase": phrase} for phrase in new])
    return (folder / f"new-{name}").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("KW  - *Sea\nKW  - *sea salt\nKW  - sea salts\n", "KW  - *sea salt\nKW  - sea salts\n"),
        ("KW  - tide\nsea\nsea, open\n", "KW  - tide\nKW  - sea, open\n"),
        ("KW  - tide; sea; wave\n", "KW  - tide\nKW  - wave\n"),
        ("KW  - tide, sea, wave\n", "KW  - tide\nKW  - wave\n"),
        ("KW  - sea\n", ""),
    ],
)
def test_ris(tmp_path, before, after):
    assert rewritten(tmp_path, "a.ris", RIS.format(before), ["sea"]) == RIS.format(after)


def test_another_form_can_take_a_rejected_one_s_place(tmp_path):
    text = rewritten(tmp_path, "a.ris", RIS.format("KW  - seas\n"), ["seas"], ["Sea"])
    assert "KW  - Sea\n" in text and "seas" not in text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (r"keywords={sea, {DNA}, caf\'{e}}", r"keywords={{DNA}, caf\'{e}, new}"),
        ('keywords="sea, open; {S}ea; tide"', 'keywords="sea, open; tide; new"'),
        ("keywords={sea}, note={sea}", "keywords={new}, note={sea}"),
        ("keywords={tide,\n sea,}", "keywords={tide, new}"),
        ("keywords={{tide, sea}}", "keywords={{tide}, new}"),
        ("keywords={tide | sea | wave}", "keywords={tide | wave, new}"),
        ("keyword={sea, tide}", "keyword={tide, new}"),
        ("author_keywords={sea; tide}, keywords={x}", "author_keywords={tide}, keywords={x; new}"),
    ],
)
def test_bibtex(tmp_path, before, after):
    assert rewritten(tmp_path, "a.bib", BIB.format(before), ["sea"], ["new"]) == BIB.format(after)


@given(st.lists(st.sampled_from(KEYWORDS), min_size=2, unique=True), st.booleans(), st.data())
def test_bibtex_loses_only_what_was_rejected(tmp_path_factory, latex, semicolons, data):
    folder = tmp_path_factory.mktemp("library")
    field = ";\n ".join([*latex, "sea, open", "x"]) if semicolons else ", ".join([*latex, "x"])
    rewritten(folder, "a.bib", text := BIB.format(f"keywords={{{field}}}"), [])
    own = next(read_documents(folder / "a.bib"))["keyphrases"]
    gone = data.draw(st.sets(st.sampled_from(own), max_size=len(own) - 2))
    rewritten(folder, "a.bib", text, map(str.casefold, gone))
    left = next(read_documents(folder / "new-a.bib"))["keyphrases"]
    assert left == [keyword for keyword in own if keyword not in gone]


@pytest.mark.parametrize("cell", ["tide; Sea", '"tide, sea"', "\"['tide', 'sea']\""])
def test_table(tmp_path, cell):
    text = rewritten(tmp_path, "a.csv", f"title,keywords,note\nT,{cell},sea\n", ["sea"])
    assert text.splitlines()[1] == "T,tide,sea,,"
