"""Input that would cost endless time or memory is refused, or is read in linear time."""

import gzip
import io
import json
import zipfile
import zlib
from itertools import pairwise

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_files import EXPORTS, MANUSCRIPTS, SUBTITLES, docx, pdf

from keyphrase_hf.documents.formats.json import records as json_records
from keyphrase_hf.documents.manuscripts import pdf as pdf_reader

SAMPLES = {
    name: content if isinstance(content, bytes) else content.encode()
    for name, content in (EXPORTS | MANUSCRIPTS | SUBTITLES).items()
}


def rewritten(content, old, new):
    with (
        zipfile.ZipFile(io.BytesIO(content)) as source,
        zipfile.ZipFile(changed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out,
    ):
        for name in source.namelist():
            out.writestr(name, source.read(name).replace(old, new))
    return changed.getvalue()


def xlsx(old, new):
    book = openpyxl.Workbook()
    for cell in ("title", "CELL"):
        book.active.append([cell])
    book.save(content := io.BytesIO())
    return rewritten(content.getvalue(), old, new)


def doubling(first, step):
    names = [chr(code) * 2 for code in range(ord("a"), ord("z"))]
    return first + "".join(step.format(new=b, old=a) for a, b in pairwise(names))


BOMBS = {
    "macros.bib": (
        lambda: doubling('@string{aa="moss"}\n', "@string{{{new} = {old} # {old} # {old}}}\n"),
        "line 11: @string abbreviations expand past the limit of 100,000",
    ),
    "spaces.json.gz": (lambda: gzip.compress(b" " * 10**6) * 5000, "over 500 times its size"),
    "long.srt": (lambda: SUBTITLES["talk.srt"] + " " * 10**7, "limit of 10,000,000"),
    "long.txt": (lambda: EXPORTS["proquest.txt"] + f"{'x' * 999}\n" * 21_000, "of 20,000,000"),
    "deep.jsonl": (lambda: '{"title": "A", "x": ' + "[" * 600 + "]" * 600 + "}", "100 levels"),
    "deep.json": (lambda: '[{"title": "A", "x": ' + "[" * 600 + "]" * 600 + "}]", "100 levels"),
    "index.json": (
        lambda: json.dumps({"title": "A", "abstract_inverted_index": {"x" * 10**5: [0] * 10**5}}),
        "limit of 20,000,000",
    ),
    "cell.xlsx": (lambda: xlsx(b"CELL", b"x" * 23_000_000), "cell or row is over the limit"),
    "row.xlsx": (lambda: xlsx(b'<row r="2"', b'<row r="1000000000"'), "limit of 1,048,576"),
    "maths.xml": (lambda: "<PubmedArticleSet><PubmedArticle>" + "<math>" * 10**5, "100 levels"),
    "macros.tex": (
        lambda: doubling(r"\def\aa{moss}", r"\def\{new}{{\{old}\{old}}}") + r"\yy",
        "over the limit of 2,000,000 tokens",
    ),
    "self.tex": (lambda: r"\input{self}", "limit of 500 included files"),
    "tags.html": (lambda: "<html>" + "<p>" * 600_000, "limit of 500,000 tags"),
    "deep.html": (lambda: "<html>" + "<div>" * 5000 + "Moss", "limit of 255 levels"),
    "tags.docx": (
        lambda: rewritten(docx(), b"<w:body>", b"<w:body>" + b"<w:p/>" * 1_600_000),
        "limit of 1,500,000 tags",
    ),
    "pages.pdf": (lambda: pdf(*[[]] * 2001), "limit of 2,000 pages"),
    "marks.md": (lambda: "[" * 900_000, "limit of 100,000 Markdown marks"),
    "front.md": (lambda: "---\n" + "a: b\n" * 30_000 + "---\n", "limit of 100,000"),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_file_past_a_limit_is_refused(read, name):
    build, message = BOMBS[name]
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read(build(), name)


def test_a_huge_json_file_is_sent_to_json_lines(read, monkeypatch):
    monkeypatch.setattr(json_records, "MAX_JSON", 1000)
    with pytest.raises(ValueError, match="limit of 1,000 characters; JSON Lines has no"):
        read(json.dumps([{"title": "Moss"}] * 100), "a.json")


def test_a_pdf_that_fills_the_memory_is_refused(read, monkeypatch):
    pytest.importorskip("resource")
    monkeypatch.setattr(pdf_reader, "MAX_PDF_MEMORY", 150_000_000)
    with pytest.raises(ValueError, match="over the limit"):
        read(pdf([], stream=zlib.compress(b"BT/F 9 Tf(a)Tj ET\n" * 3_000_000, 1)), "a.pdf")


PLACES = {  # quadratic time would make each of these take minutes
    "a.jsonl": '{"title": "a@b", "abstract": "x <i@. &@y", "keywords": "[@x"}',
    "a.csv": "title,abstract,keywords\na@b,x. @ y,a@b\n",
    "a.bib": "@misc{a,@title@=@{a@b}@,@\n@abstract={$a@b}@}@".replace("@misc", "\0misc"),
    "a.ris": "TY  - JOUR\nTI  - a@b\n@\nAB@x\nER  -\n",
    "a.nbib": "PMID- 1\nTI  - a@b\nABCD@x\n",
    "a.xml": "<PubmedArticle><ArticleTitle>a@b</ArticleTitle></PubmedArticle>",
    "a.html": "<html><h1>a@b</h1><p>Keywords@(@x",
    "a.md": "# a@b\n\nKeywords@x [@",
    "a.tex": r"\title{a@b}\foo@x (@",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000@\na@b [@<i@\n@\n",
    "ebsco.txt": "TI- a\nAU- x\n@x\nSO- x@1@(\nAB@-\n",
    "ovid.txt": "<1>\nTitle\n  a@b\nSource@\n  x@1\n",
    "proquest.txt": "Document 1 of 1\na\nPublication title: x@y\nAbstract@: x\n",
    "a.txt": "[@a@b,@\n%@",
}


@pytest.mark.parametrize("run", [" ", "\u0301\u0316"], ids=["spaces", "marks"])
@pytest.mark.parametrize("name", PLACES)
def test_long_runs_are_read(read, name, run):
    template = PLACES[name]
    if run != " " and name == "a.bib":
        template = "\0misc{a, title={a@b}}"
    content = template.replace("@", run * (150_000 // len(run))).replace("\0", "@")
    [found] = read(content, name)
    assert (found["title"] or found["abstract"]).lstrip("[ ")[0] in "aá\u0301\u0316"


def test_no_long_run_of_marks_is_passed_on(read):
    [found] = read("title\nx" + "\u0301\u0316" * 1000, "a.csv")
    runs = found["title"][1:].split("\u034f")
    assert (max(map(len, runs)), sum(map(len, runs))) == (60, 2000)


def test_nested_maths_is_read(read):
    maths = "<math>" * 90 + "<mi> x </mi>" * 20_000 + "</math>" * 90
    [found] = read(f"<PubmedArticle><ArticleTitle>{maths}</ArticleTitle></PubmedArticle>", "a.xml")
    assert found["title"] == "x" * 20_000


def check_damage(read, name, content):
    try:
        found = read(content, name)
    except ValueError as error:
        assert name in str(error) and len(str(error)) < 700
    else:
        assert all(isinstance(d["title"] + d["abstract"], str) for d in found)
        assert all(isinstance(phrase, str) for d in found for phrase in d["keyphrases"])


marks = st.sampled_from([bytes([mark]) for mark in b'"{}[]<>&\\$%#\n\0'])
damages = st.tuples(
    st.floats(0, 1), st.integers(0, 60) | st.just(10**6), st.binary(max_size=3) | marks
)


def damaged(content, damages):
    for where, length, junk in damages:
        at = int(where * len(content))
        content = content[:at] + junk + content[at + length :]
    return content


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "paper.pdf"])
@settings(max_examples=30)
@given(st.lists(damages, min_size=1, max_size=3))
def test_cut_and_mutated_files_give_documents_or_a_short_error(read, name, damages):
    check_damage(read, name, damaged(SAMPLES[name], damages))


@settings(max_examples=6)  # each starts a process
@given(st.lists(damages, min_size=1, max_size=3))
def test_a_cut_or_mutated_pdf(read, damages):
    check_damage(read, "paper.pdf", damaged(SAMPLES["paper.pdf"], damages))


texts = st.sampled_from(["Abstract", "Keywords:", "References", "a, b", "1 x", "co\xad", "-", "É"])
sizes = st.sampled_from([0, 8, 10, 16])
lines = st.tuples(
    texts | st.just("we saw the moss " * 3), *[st.integers(0, 60)] * 3, sizes, st.booleans()
)


@settings(max_examples=150)
@given(st.lists(st.lists(lines, max_size=12), max_size=3))
def test_any_layout_of_a_pdf(read, pages):
    with pytest.MonkeyPatch.context() as patch:
        found = {"pages": pages, "metadata": {"Title": "", "Keywords": ""}}
        patch.setattr(pdf_reader, "_extract", lambda content: found)
        check_damage(read, "a.pdf", b"%PDF")


names = st.sampled_from(
    "title abstract data itemType tags tag type DOI message items keywords authorships "  # noqa: SIM905
    "abstract_inverted_index keywordList keyword issued".split()
)
values = st.recursive(
    st.none() | st.integers(0, 3) | st.just("a"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(names, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=150)
@given(st.dictionaries(names, values, max_size=5))
def test_any_shape_of_json(read, value):
    check_damage(read, "a.json", json.dumps(value))
