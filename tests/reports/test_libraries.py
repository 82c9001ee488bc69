"""RIS and BibTeX output, read back by independent parsers."""

import bibtexparser
import pytest
import rispy
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import ABSTRACT, DOI, EXPORTS, KEYWORDS, MANUSCRIPTS, TITLE, YEAR

from keyphrase_hf import read_documents
from keyphrase_hf.collection.duplicates import unique_records
from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports import open_output
from keyphrase_hf.reports.destination import Destination

NEW = ["Slate Roof", "north slope", "north slopes"]


def write(path, records, phrases=NEW):
    with open_output(Destination({"output": path})) as add:
        for record in records:
            add(record, [{"phrase": phrase} for phrase in phrases])
    return path


def saved(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return RecordReader().read(path)


def parse_ris(path):
    return rispy.loads(path.read_text("utf-8-sig"))


def parse_bib(path):
    library = bibtexparser.parse_string(path.read_text("utf-8-sig"))
    assert library.failed_blocks == []
    return [{name.lower(): value for name, value in entry.items()} for entry in library.entries]


def test_ris_keeps_every_field(tmp_path):
    content = (
        "TY  - CHAP\nAU  - Roe, J.\nTI  - Moss <i>cover</i>\nAB  - It grows. © 2020 ACM.\n"
        "N1  - My note\nKW  - slate roofs\nZZ  - odd\nL1  - file:///a.pdf\nER  - \n"
    )
    once = write(tmp_path / "once.ris", saved(tmp_path / "in.ris", content))
    [before], [after] = parse_ris(tmp_path / "in.ris"), parse_ris(once)
    assert after == before | {"keywords": ["slate roofs", "north slope"]}
    assert (
        write(tmp_path / "twice.ris", RecordReader().read(once)).read_bytes() == once.read_bytes()
    )


LIBRARY = r"""% Encoding: Cp1252
@string{jr = "Journal of Roofs"}
@string{kw = "moss"}
@Article{a, title = {{M}oss in Z{\"u}rich}, journal = jr, month = jan, keywords = {slate roofs}}
@set{s, entryset = {a,b}}
@Book{b, title = "Lichen", file = {:a\_b.pdf:PDF},}
@Misc{c, title = {Ferns}, keywords = kw}
@Comment{jabref-meta: databaseType:bibtex;}
"""


@pytest.mark.parametrize("unique", [False, True])
def test_bibtex_keeps_every_entry_as_it_was(tmp_path, unique):
    records = saved(tmp_path / "in.bib", LIBRARY)
    once = write(tmp_path / "once.bib", unique_records(records, []) if unique else records)
    assert once.read_text("utf-8").replace("\n\n", "\n") == (
        LIBRARY.replace("Cp1252", "UTF-8")
        .replace("roofs}}", "roofs, north slope}}")
        .replace("PDF},", "PDF},\n  keywords = {Slate Roof, north slope},")
        .replace("= kw}", "= kw # {, Slate Roof, north slope}}")
    )
    assert len(parse_bib(once)) == 4
    assert (
        write(tmp_path / "twice.bib", RecordReader().read(once)).read_bytes() == once.read_bytes()
    )


def test_bibtex_keeps_its_file_s_separator(tmp_path):
    content = "@misc{a, title={A}, keywords={x}}\n@misc{b, title={B}, keywords={x;y, z}}"
    found = read_documents(write(tmp_path / "out.bib", saved(tmp_path / "in.bib", content), ["n"]))
    assert [document["keyphrases"] for document in found] == [["x", "n"], ["x", "y, z", "n"]]


@pytest.mark.parametrize("name", ["endnote.xml", "zotero.json", "savedrecs.xls", "paper.xml"])
def test_another_format_gives_what_is_known(tmp_path, name):
    records = list(saved(tmp_path / name, (EXPORTS | MANUSCRIPTS)[name])) * 2
    keywords = [*KEYWORDS, "north slope"]
    expected = {"title": TITLE, "abstract": ABSTRACT, "year": str(YEAR), "doi": DOI}
    for entry in parse_ris(write(tmp_path / "out.ris", records)):
        assert entry.items() >= (expected | {"keywords": keywords}).items()
    first, second = parse_bib(write(tmp_path / "out.bib", records))
    assert first.items() >= (expected | {"keywords": ", ".join(keywords)}).items()
    assert (first["id"], second["id"]) == ("2011moss", "2011moss-2")


def test_authors_and_venue_cross_formats(tmp_path):
    content = (
        "@inproceedings{a, title={A}, author={Roe, Jo and Al Poe}, booktitle={B}, pages={1--9}}"
    )
    ris = write(tmp_path / "out.ris", saved(tmp_path / "in.bib", content), [])
    assert parse_ris(ris) == [
        {"type_of_reference": "CONF", "authors": ["Roe, Jo", "Poe, Al"], "title": "A"}
        | {"secondary_title": "B", "start_page": "1", "end_page": "9"}
    ]
    assert parse_bib(write(tmp_path / "out.bib", RecordReader().read(ris), [])) == [
        {"entrytype": "inproceedings", "id": "roe", "author": "Roe, Jo and Poe, Al", "title": "A"}
        | {"booktitle": "B", "pages": "1--9"}
    ]


pieces = st.sampled_from([*"{}%&$#_~^\"é-'", "--", " @misc{x, ", "\nER  - x", "\\x", "a"])


@settings(max_examples=40)
@given(st.lists(pieces, max_size=8).map(lambda parts: f"x{''.join(parts)}x"))
def test_text_stays_text(tmp_path_factory, text):
    record = Record({"id": "1", "title": text, "abstract": text, "keyphrases": []})
    for name, parse in (("out.ris", parse_ris), ("out.bib", parse_bib)):
        path = write(tmp_path_factory.getbasetemp() / name, [record], [text])
        [document] = read_documents(path)
        assert len(parse(path)) == 1
        assert document["title"] == document["abstract"] == " ".join(text.split())


def test_real_libraries_lose_nothing(shared, tmp_path):
    for path in sorted((shared / "formats").glob("*.[rb]i[sb]")):
        parse = parse_ris if path.suffix == ".ris" else parse_bib
        output = write(tmp_path / path.name, RecordReader().read(path), ["zebra moss"])
        for before, after in zip(parse(path), parse(output), strict=True):
            assert str(after.pop("keywords")).count("zebra moss") == 1
            before.pop("keywords", None)
            assert after == before, path.name
