"""RIS and BibTeX output, read back by independent parsers."""

import re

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


@pytest.mark.parametrize(
    ("name", "content", "authors", "venue"),
    [
        ("scopus.csv", 'Title,Authors,Source title\nT,"Roe J.A., Poe B.",Tides\n',
         ["Roe, J.A.", "Poe, B."], "Tides"),
        ("dspace.csv", 'dc.title[en],dc.contributor.author[]\nT,"Roe, Jo||Poe, Al"\n',
         ["Roe, Jo", "Poe, Al"], None),
        ("europe-pmc.json",
         '{"resultList": {"result": [{"title": "T", "authorString": "Roe JA, Poe B.", '
         '"journalTitle": "Tides"}]}}', ["Roe, J.A.", "Poe, B."], "Tides"),
        ("semantic-scholar.json",
         '{"data": [{"title": "T", "venue": "Tides", "journal": null, '
         '"authors": [{"authorId": "1", "name": "J. Roe"}]}]}', ["Roe, J."], "Tides"),
        ("in.bib", "@misc{a, title={T}, author={{Salt and Tide} and Al Poe and {Red Cross}}}",
         ["Salt and Tide,", "Poe, Al", "Red Cross,"], None),
    ],
    ids=lambda value: str(value)[:12],
)  # fmt: skip
def test_ris_has_family_names_first(tmp_path, name, content, authors, venue):
    [entry] = parse_ris(write(tmp_path / "out.ris", saved(tmp_path / name, content)))
    assert (entry["authors"], entry.get("secondary_title")) == (authors, venue)


def test_bibtex_names(tmp_path):
    content = 'Title,Authors\nT,"Roe JA Jr; Food and Drug Administration"\n'
    [entry] = parse_bib(write(tmp_path / "out.bib", saved(tmp_path / "in.csv", content)))
    assert entry["author"] == "Roe, Jr, J.A. and {Food and Drug Administration}"


def test_arxiv_keeps_its_link(tmp_path):
    link = "http://arxiv.org/abs/0000.00001v1"
    content = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>{link}</id><title>T</title>'
    records = saved(tmp_path / "in.xml", f"{content}</entry></feed>")
    assert parse_bib(write(tmp_path / "out.bib", records))[0]["url"] == link


@pytest.mark.parametrize("field", ["keyword = {a {B}; moss", 'Keyword="a {B}; moss'])
def test_a_keyword_field_is_extended(tmp_path, field):
    entry = "@misc{k, " + field + "%s" + ('"' if '"' in field else "}") + ", title={T}}"
    once = write(tmp_path / "once.bib", saved(tmp_path / "in.bib", entry % ""), ["Moss", "n"])
    assert once.read_text("utf-8").strip() == entry % "; n"
    twice = write(tmp_path / "twice.bib", RecordReader().read(once), ["Moss", "n"])
    assert twice.read_bytes() == once.read_bytes()


def test_an_entry_keeps_its_own_separator(tmp_path):
    content = "@misc{a, title={A}, keywords={x, y}}\n@misc{b, title={B}, keywords={x; y}}"
    entries = parse_bib(write(tmp_path / "out.bib", saved(tmp_path / "in.bib", content), ["n"]))
    assert [entry["keywords"] for entry in entries] == ["x, y, n", "x; y; n"]


def test_a_keyword_is_not_split(tmp_path):
    """Zotero splits BibTeX's at every comma and semicolon, and RIS's at semicolons."""
    record = Record({"id": "1", "title": "T", "abstract": "", "keyphrases": []})
    phrases = ["Stress, Physiological", "t(9;22)"]
    once = write(tmp_path / "once.bib", [record], phrases)
    assert parse_bib(once)[0]["keywords"] == "Stress‚ Physiological, t(9‚22)"
    twice = write(tmp_path / "twice.bib", RecordReader().read(once), phrases)
    assert twice.read_bytes() == once.read_bytes()
    [entry] = parse_ris(write(tmp_path / "out.ris", [record], phrases))
    assert entry["keywords"] == ["Stress, Physiological", "t(9,22)"]


def test_bibtex_has_the_escapes_that_zotero_knows(tmp_path):
    title = "~5 x^2 {a} HOTEL why?!"
    path = write(
        tmp_path / "o.bib", [Record({"id": "1", "title": title, "abstract": "", "keyphrases": []})]
    )
    assert parse_bib(path)[0]["title"] == r"\~{}5 x\^{}2 \{a\} HOT{}EL why?{}!"
    assert [document["title"] for document in read_documents(path)] == [title]


def test_ris_hides_what_zotero_would_take_for_a_tag(tmp_path):
    text = "If p<q and q < 5"
    path = write(
        tmp_path / "o.ris", [Record({"id": "1", "title": text, "abstract": text, "keyphrases": []})]
    )
    [entry], [document] = parse_ris(path), read_documents(path)
    assert (entry["title"], entry["abstract"]) == ("If p&lt;q and q < 5", text)
    assert document["title"] == text


def test_two_dollar_signs_outlast_zotero(tmp_path):
    title = "From $5 to $10, or $$"
    record = Record({"id": "1", "title": title, "abstract": "", "keyphrases": []})
    path = write(tmp_path / "o.bib", [record])
    without_maths = re.sub(r"\$([^$]+)\$", r"\1", parse_bib(path)[0]["title"])
    assert re.sub(r"[{}\\]", "", without_maths) == title
    assert [document["title"] for document in read_documents(path)] == [title]


@pytest.mark.parametrize(
    ("title", "own", "offered", "added"),
    [
        ("The cost of care", "hospitals", ["Hospital", "hospitalization"], ["hospitalization"]),
        ("The speed of compilers", "C", ["c", "C++", "C#"], ["C++", "C#"]),
        ("El uso de las redes y los medios", "redes sociales", ["red social", "redes"], ["redes"]),
    ],
)
def test_a_record_gains_every_phrase_but_a_form_of_its_own(tmp_path, title, own, offered, added):
    records = saved(tmp_path / "in.ris", f"TY  - JOUR\nTI  - {title}\nKW  - {own}\nER  - \n")
    [entry] = parse_ris(write(tmp_path / "out.ris", records, offered))
    assert entry["keywords"] == [own, *added]
