"""Every format gives the same documents, in every form in which it is saved."""

import csv
import gzip
import io
import json
import textwrap
from xml.sax.saxutils import escape

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

DOCUMENTS = [
    {
        "id": "11",
        "title": "Café heat pumps",
        "abstract": 'In Zürich, "heat pumps" save 30% when a<b; that’s R&D.',
        "keyphrases": ["heat pump", "énergie"],
    },
    {"id": "12", "title": "Tides", "abstract": "", "keyphrases": []},
    {"id": "13", "title": "Cuts", "abstract": "They are fast.", "keyphrases": ["cuts, graph"]},
]
HEADER = ["ID", "Document Title", "Abstract", "Author Keywords"]


def table(documents):
    rows = [[d["id"], d["title"], d["abstract"], "; ".join(d["keyphrases"])] for d in documents]
    return [HEADER, *rows]


def delimited(rows, **dialect):
    csv.writer(text := io.StringIO(), lineterminator="\n", **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def parquet(documents):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(documents), content := io.BytesIO())
    return content.getvalue()


def wrapped(tag, text):
    options = {"break_long_words": False, "break_on_hyphens": False}
    lines = textwrap.wrap(text, 30, initial_indent=tag, subsequent_indent=" " * len(tag), **options)
    return "".join(f"{line}\n" for line in lines)


def ris(d):
    return (
        f"TY  - JOUR\nID  - {d['id']}\n{wrapped('TI  - ', d['title'])}"
        f"{wrapped('AB  - ', d['abstract'])}"
        + "".join(f"KW  - {phrase}\n" for phrase in d["keyphrases"])
        + "ER  - \n\n"
    )


def web_of_science(d):
    return (
        f"PT J\n{wrapped('TI ', d['title'])}{wrapped('DE ', '; '.join(d['keyphrases']))}"
        f"ID INDEX TERM\n{wrapped('AB ', d['abstract'])}DI {d['id']}\nER\n\n"
    )


def medline(d):
    return (
        f"PMID- {d['id']}\n{wrapped('TI  - ', d['title'])}{wrapped('AB  - ', d['abstract'])}"
        "MH  - Humans\nOTO - NOTNLM\n"
        + "".join(wrapped("OT  - ", phrase) for phrase in d["keyphrases"])
        + "OTO - NLM\nOT  - index term\n\n"
    )


def bibtex(d):
    return (
        f"@Article{{key,\n Title = {{{d['title']}}},\n"
        f"{wrapped('  ', 'abstract={' + d['abstract'])}}},"
        f"keywords = {{{'; '.join(d['keyphrases'])}}}, Keywords-Plus={{X}}, doi = {d['id']}}}"
    )


def pubmed(d):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{d['id']}</PMID><Article>\n"
        f"<ArticleTitle>{escape(d['title'])}</ArticleTitle><Abstract>\n"
        f"<AbstractText>{escape(d['abstract'])}</AbstractText></Abstract></Article>\n"
        "<KeywordList><Keyword>index term</Keyword></KeywordList><KeywordList Owner='NOTNLM'>"
        + "".join(f"<Keyword>{escape(phrase)}</Keyword>" for phrase in d["keyphrases"])
        + "</KeywordList></MedlineCitation></PubmedArticle>\n"
    )


def each(write, before="", after=""):
    return lambda documents: before + "".join(map(write, documents)) + after


TEXT = {
    "jsonl": each(lambda d: json.dumps(d, ensure_ascii=False) + "\n"),
    "json": lambda documents: json.dumps(documents, ensure_ascii=False, indent=1),
    "csv": lambda documents: delimited(table(documents)),
    "tsv": lambda documents: delimited(table(documents), delimiter="\t"),
    "bib": each(bibtex, "% Encoding: UTF-8\n"),
    "ris": each(ris),
    "ciw": each(web_of_science, "FN Web of Science\nVR 1.0\n", "EF"),
    "nbib": each(medline),
    "xml": each(
        pubmed, '<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>', "</PubmedArticleSet>"
    ),
}
FORMATS = {kind: lambda d, write=write: write(d).encode() for kind, write in TEXT.items()} | {
    "xlsx": lambda documents: workbook(Data=table(documents)),
    "parquet": parquet,
}


@pytest.mark.parametrize("kind", FORMATS)
def test_recognised_by_content(read, kind):
    content = FORMATS[kind](DOCUMENTS)
    for name in (f"a.{kind}", f"a.{kind.upper()}", "a", "a.txt", "a.csv", "a.json"):
        assert read(content, name) == DOCUMENTS, name
    assert read(gzip.compress(content)) == DOCUMENTS


@pytest.mark.parametrize("kind", TEXT)
def test_encodings_and_line_ends(read, kind):
    text = TEXT[kind](DOCUMENTS)
    encodings = "utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac_roman"
    for encoding in encodings.split():
        for end in ("\n", "\r\n", "\r"):
            content = f"\n{text}\n \n".replace("\n", end).encode(encoding)
            assert read(content, f"a.{kind}") == DOCUMENTS, (encoding, end)


words = st.text("abzAZ09éß图-+(),'\"<>=%#@", min_size=1, max_size=8).filter(
    lambda word: "''" not in word and "--" not in word  # LaTeX's quote and dash
)
texts = st.lists(words, max_size=12).map(lambda rest: " x".join(["x", *rest]))
documents = st.fixed_dictionaries(
    {
        "id": st.integers(1, 10**8).map(str),
        "title": texts,
        "abstract": st.just("") | texts,
        "keyphrases": st.just([]) | st.lists(texts.map("{}x".format), min_size=2, max_size=4),
    }
)


@pytest.mark.parametrize("kind", FORMATS)
@settings(max_examples=25)
@given(st.lists(documents, min_size=1, max_size=3))
def test_round_trip(read, kind, documents):
    assert read(FORMATS[kind](documents), f"a.{kind}") == documents


@pytest.mark.parametrize("kind", FORMATS)
@settings(max_examples=40)
@given(
    st.floats(0, 1),
    st.integers(0, 400),
    st.binary(max_size=3) | st.sampled_from([b'"', b"{", b"}"]),
)
@example(0.5, 10**6, b"")
def test_damage_gives_documents_or_a_short_error(read, kind, where, length, junk):
    content = FORMATS[kind](DOCUMENTS)
    at = int(where * len(content))
    try:
        found = read(content[:at] + junk + content[at + length :], f"a.{kind}")
    except ValueError as error:
        assert f"a.{kind}" in str(error)
        assert len(str(error)) < 600
    else:
        assert all(list(document)[:4] == list(DOCUMENTS[0]) for document in found)


TABLES = {
    "title above": lambda rows: [["Search results"], [], *rows],
    "details above": lambda rows: [["Title:", "My search"], ["Date", "2020"], *rows],
    "groups above": lambda rows: [["Record", "Text", "", "Labels"], *rows],
    "empty rows": lambda rows: [rows[0], [], rows[1], [""] * 4, [" "], *rows[2:]],
    "offset": lambda rows: [[], *([""] + row for row in rows)],  # noqa: RUF005
    "trailing column": lambda rows: [[*row, ""] for row in rows],
    "header twice": lambda rows: [*rows[:2], rows[0], *rows[2:]],
    "header case": lambda rows: [[f"{name.upper()} " for name in rows[0]], *rows[1:]],
    "reversed": lambda rows: [row[::-1] for row in rows],
}


@pytest.mark.parametrize("change", TABLES)
def test_untidy_tables(read, change):
    rows = TABLES[change](table(DOCUMENTS))
    assert read(workbook(Notes=[["Description"], ["Made in May"]], Data=rows)) == DOCUMENTS
    for delimiter in ",;\t|":
        assert read(delimited(rows, delimiter=delimiter), "a.csv") == DOCUMENTS, delimiter


def test_every_sheet_of_documents_is_read(read, caplog):
    first, second = table(DOCUMENTS[:1]), table(DOCUMENTS[1:])
    first[1][0] = 11.0
    assert read(workbook(A=first, Notes=[["Made in May"]], B=second)) == DOCUMENTS
    assert "sheet 'Notes'" in caplog.text


def test_unescaped_quotation_marks(read):
    tabs = 'PT\tTI\tID\tAB\nJ\t"Smart" homes\tX\tA 5" disk\t\nJ\t"Open\tY\tB\t\nJ\tC\tZ\tD"\t\n'
    assert [list(d.values())[:3] for d in read(tabs, "savedrecs.txt")] == [
        ["1", '"Smart" homes', 'A 5" disk'],
        ["2", '"Open', "B"],
        ["3", "C", 'D"'],
    ]
    assert read('"title","abstract"\n"A "big" one","B"\n', "a.csv")[0]["title"] == 'A "big" one'


@pytest.mark.parametrize(
    "content",
    [
        json.dumps({"total": 3, "results": DOCUMENTS}),
        "".join(json.dumps(document, indent=2) for document in DOCUMENTS),
        json.dumps({k: {i: d[k] for i, d in enumerate(DOCUMENTS)} for k in DOCUMENTS[0]}),
    ],
    ids=["wrapped", "end to end", "pandas"],
)
def test_json_layouts(read, content):
    assert read(content, "a.json") == DOCUMENTS


def test_bibtex_syntax(read):
    found = read(
        '@comment{x}\n@string{hp = "Heat pumps"}\n% @misc{old, title={No}}\n'
        '@misc(a b,\n % a note\n title = hp # " in {"}Z{\\"u}rich{"}",\n'
        " doi={https://doi.org/10.1/a\\_b--c}, keywords={one, two},)\n"
        "@misc{b, title={B}, keywords={Index}, source={Scopus}}\n"
        "@misc{c, title={C}, keywords={Index}, author_keywords={Own}, source={Scopus}}\n"
    )
    assert [(d["id"], d["title"], d["keyphrases"]) for d in found] == [
        ("10.1/a_b--c", 'Heat pumps in "Zürich"', ["one", "two"]),
        ("2", "B", []),
        ("3", "C", ["Own"]),
    ]


def test_ris_keywords_one_a_line_or_all_on_one(read):
    assert read("Provider: X\n\nTY  - JOUR\nT1  - A\nKW  - a\nb c\nER  -")[0]["keyphrases"] == [
        "a",
        "b c",
    ]
    assert read("TY  - JOUR\nT1  - A\nKW  - a, b c\nER  -")[0]["keyphrases"] == ["a", "b c"]


def test_tags_pasted_from_a_word_processor(read):
    assert read("TY  - JOUR\nN2\xa0\xa0–\xa0Tides\nER  -")[0]["abstract"] == "Tides"
    assert read("PT J\nTI A\nAB\xa0Tides\nER")[0]["abstract"] == "Tides"


def test_pubmed_mixed_content_books_and_old_files(read):
    [book, old] = read(
        "<MedlineCitationSet><PubmedBookArticle><BookDocument><PMID>1</PMID>"
        "<Book><BookTitle>On <i>E. coli</i></BookTitle></Book><Abstract>"
        '<AbstractText Label="AIM">Peak <m:math xmlns:m="urn:m">\n <m:mi>VO</m:mi>\n <m:mn>2</m:mn>'
        "</m:math> rose.</AbstractText><AbstractText>More.</AbstractText>"
        "<CopyrightInformation>Ours</CopyrightInformation></Abstract></BookDocument>"
        "</PubmedBookArticle><MedlineCitation><PMID>2</PMID><Article><ArticleTitle/>"
        "<VernacularTitle>Mer</VernacularTitle></Article></MedlineCitation></MedlineCitationSet>"
    )
    assert (book["title"], book["abstract"]) == ("On E. coli", "AIM: Peak VO2 rose. More.")
    assert (old["id"], old["title"]) == ("2", "Mer")


@pytest.mark.parametrize(
    "text",
    [
        "Abstract\nTides  rise <i>twice</i> a day. © 2020 IEEE.",
        "Title, abstract and text are read.\nThen, and only then, we rank.",
        "[1] shows it.\nWe agree, mostly.",
        "@home is a project.",
        f"Our review\n{'_' * 60}\nWe searched ProQuest.",
        "Document 1 of 3\nTides rise.",
    ],
)
def test_plain_text_is_one_document_as_it_stands(read, text):
    assert read(f"{text}\n", "a.txt") == [
        {"id": "1", "title": "", "abstract": text, "keyphrases": []}
    ]
