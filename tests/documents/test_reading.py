import gzip
import json
import subprocess
import sys
import tracemalloc

import pytest

from keyphrase_hf.corpora.fingerprint import fingerprint
from keyphrase_hf.corpora.topics import is_about
from keyphrase_hf.documents.limits import MAX_DOCUMENT, MAX_RECORD
from keyphrase_hf.documents.reading import RecordReader, read_documents


def test_files_folders_and_wildcards(tmp_path, caplog):
    (tmp_path / "in [1]" / "deep").mkdir(parents=True)
    names = [
        "in [1]/b.txt",
        "in [1]/deep/c.txt",
        "in [1]/.d.txt",
        "in [1]/e.png",
        "x2.txt",
        "x1.txt",
    ]
    for name in names:
        (tmp_path / name).write_text(name, encoding="utf-8")
    found = read_documents([tmp_path / "x*.txt", str(tmp_path / "in [1]")])
    assert [(d["id"], d["abstract"]) for d in found] == [
        ("1", "x1.txt"),
        ("2", "x2.txt"),
        ("3", "in [1]/b.txt"),
        ("4", "in [1]/deep/c.txt"),
    ]
    assert "e.png" in caplog.text
    assert len(list(read_documents(tmp_path / "**" / "*.txt"))) == 4
    with pytest.raises(FileNotFoundError, match=r"nothing\.csv"):
        next(read_documents([tmp_path / "x1.txt", tmp_path / "nothing.csv"]))


def test_columns_can_be_named_and_errors_list_them(read):
    content = "n,body,tags\n7,Tides rise,a;b\n"
    for name in ("a.csv", "a"):
        with pytest.raises(ValueError, match=r"\['n', 'body', 'tags'\].*--abstract-column"):
            read(content, name)
    assert read(content, id_column="N", abstract_column="body", keyphrases_column="Tags") == [
        {"id": "7", "title": "", "abstract": "Tides rise", "keyphrases": ["a", "b"]}
    ]
    for option in ("id_column", "title_column", "keyphrases_column"):
        with pytest.raises(ValueError, match="no 'typo' among"):
            read(content, abstract_column="body", **{option: "typo"})


def test_a_data_cell_is_not_taken_for_the_header(read):
    with pytest.raises(ValueError, match=r"\['kind', 'body'\]"):
        read("kind,body\ntext,Tides\ntext,Cuts\n", "a.csv")


def test_only_author_keywords_and_the_first_filled_id(read):
    content = "EID,DOI,Title,Index Keywords,Author Keywords\ne1,,A,x,\ne2,10.1/b,B,y,own\n"
    assert [(d["id"], d["keyphrases"]) for d in read(content)] == [("e1", []), ("10.1/b", ["own"])]


def test_labels_can_be_demanded(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"title": "A", "year": 1}\n', encoding="utf-8")
    with pytest.raises(ValueError, match=r"a\.jsonl: no keyphrases among .*'title', 'year'"):
        list(RecordReader(labelled=True).read(path))


def test_what_spans_index(tmp_path):
    (tmp_path / "a.txt").write_text("Tides", encoding="utf-8")
    (tmp_path / "b.jsonl").write_text('{"text": "Tides"}', encoding="utf-8")
    text, row = RecordReader().read(tmp_path)
    assert (text.source, row.source) == ("Tides", row.document)


def test_empty_documents_are_kept_and_counted(read, caplog):
    assert len(read('{"title": null}\n{"title": "A", "abstract": NaN}\n')) == 2
    assert "1 record(s) have neither" in caplog.text


BAD_RECORDS = {
    "a.jsonl": ('{"title": "A"}\n{"title": \n{"title": "C"}', "line 2: not valid JSON"),
    "b.jsonl": ('{"title": "A"}\n{"title": {"x": 1}}\n{"title": "C"}', "line 2: the title should"),
    "c.jsonl": ('{"title": "A"}\n{"body": "B"}\n{"title": "C"}', "line 2: no title or abstract"),
    "d.jsonl": ('{"title": "A"}\n' + "[" * 9999 + '\n{"title": "C"}', "line 2: .* too deeply"),
    "a.json": ('[{"title": "A"}, 5, {"title": "C"}]', "record 2: .* JSON object"),
    "a.csv": ("title,year\nA,1\nB,2,3\nC,4\n", "line 3: the row has 3"),
    "b.csv": ('title,year\nA,1\n"B,2\nC,4\n', "line 3: a quotation mark"),
    "a.bib": ("@a{a,title={A}}\n@a{b,title={B{}\n@a{c,title={C}}", "line 2: .* not closed"),
    "b.bib": (
        "@a{a,title={A}}\n@a{b,title={B}},\nabstract={x}}\n@a{c,title={C}}",
        "line 2: .* astray",
    ),
    "a.ris": (
        "TY  - J\nTI  - A\nER  -\nTY  - J\nTI  - B\nTY  - J\nTI  - C\nER  -",
        "line 4: .* ER",
    ),
    "b.ris": ("TY  - J\nTI  - A\nER  -\nTI  - B\nER  -\nTY  - J\nTI  - C\nER  -", "line 4: .* TY"),
    "long.csv": (f"title\nA\n{'x' * (MAX_DOCUMENT + 1)}\nC\n", "line 3: .* limit is 1,000,000"),
}


@pytest.mark.parametrize("name", BAD_RECORDS)
def test_a_bad_record_is_named_or_skipped_and_counted(read, name, caplog):
    content, message = BAD_RECORDS[name]
    with pytest.raises(ValueError, match=f"{name}, {message}"):
        read(content, name)
    found = read(content, name, skip_bad=True)
    assert [(d["id"], d["title"]) for d in found] == [("1", "A"), ("3", "C")]
    assert "Skipped 1 bad record(s) of 3" in caplog.text


BAD_FILES = {
    "empty.csv": (b"", "empty"),
    "cut.jsonl.gz": (gzip.compress(b'{"title": "A"}\n' * 99)[:-12], "cut short"),
    "cut.xml": ("<PubmedArticleSet><PubmedArticle>", "record 1: not well-formed"),
    "reply.xml": (
        "<?xml version='1.0'?><eFetchResult><ERROR>No id</ERROR></eFetchResult>",
        "No id",
    ),
    "page.xml": ("<html><body/></html>", "root element is <html>"),
    "entities.xml": ('<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><a>&b;</a>', "entities"),
    "comma.json": ('[\n{"title": "A"},\n]', "line 3: not valid JSON"),
    "prose.bib": ("Tides rise.", "not BibTeX"),
    "prose.ris": ("Tides rise.", "not RIS"),
    "prose.xlsx": ("Tides rise.", "not a readable xlsx"),
    "prose.xyz": ("Tides rise.", "not recognised"),
    "page.pdf": ("<html>Please sign in</html>", "is no PDF"),
    "old.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as xlsx"),
    "paper.txt": (b"%PDF-1.7", "PDF"),
    "noise.txt": (bytes(range(256)), "not text"),
    "long.txt": ("x" * (MAX_DOCUMENT + 1), "limit of 1,000,000"),
    "line.jsonl": ('{"title": "' + "x" * MAX_RECORD, "limit of 20,000,000"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_named_with_the_cause(read, name):
    content, message = BAD_FILES[name]
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read(content, name)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "ris", "bib", "xml"])
def test_memory_is_flat(tmp_path, article, suffix, monkeypatch):
    monkeypatch.setattr("keyphrase_hf.documents.reading._SAMPLE", 10)
    text = "Tides " + "x" * 1500
    before, record, after = {
        "jsonl": ("", json.dumps({"title": text}) + "\n", ""),
        "csv": ("title\n", f"{text}\n", ""),
        "ris": ("", f"TY  - JOUR\nTI  - {text}\nER  -\n", ""),
        "bib": ("", f"@misc{{a, title={{{text}}}}}\n", ""),
        "xml": ("<PubmedArticleSet>", article(1, text), "</PubmedArticleSet>"),
    }[suffix]

    def peak(count):
        (path := tmp_path / f"a.{suffix}").write_text(before + record * count + after, "utf-8")
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_documents(path)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)  # imports and caches
    assert peak(200) * 1.5 > peak(2000)


def test_fingerprint_follows_content_and_settings(tmp_path):
    (path := tmp_path / "a").write_bytes(b"1")
    before = fingerprint([path], "x")
    assert before == fingerprint([path], "x") != fingerprint([path], "y")
    path.write_bytes(b"2")
    assert fingerprint([path], "x") != before


@pytest.mark.parametrize(
    ("topic", "title", "expected"),
    [
        ("cancer", "Glioblastoma in mice", True),
        ("Cancer", "Tumours of the skin", True),
        ("cancer", "Tumor necrosis factor in metastable states", False),
        ("heat pump", "Heat pumps at home", True),
        ("art", "Smart grids", False),
    ],
)
def test_topics(topic, title, expected):
    document = {"id": "1", "title": title, "abstract": f"On {topic}.", "keyphrases": []}
    assert is_about(document, topic) == expected
    assert is_about({**document, "title": "", "keyphrases": [title]}, topic) == expected


def test_a_reader_left_unfinished_exits_quietly(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"abstract": "Tides"}\n' * 2000, encoding="utf-8")
    code = "import sys, keyphrase_hf as k; rows = k.read_documents(sys.argv[1]); next(rows)"
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "a.jsonl"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    ("columns", "year", "doi"),
    [
        ({"Year": 2019.0, "DOI": "https://doi.org/10.5555/a%3Cb"}, 2019, "10.5555/a<b"),
        *(({"Year": year}, 2019, None) for year in ("2,019", "2.019E+03", "２０１９年")),
        ({"Y1": "1-6 Oct. 2023", "DO": "doi: 10.5555/A.1."}, 2023, "10.5555/A.1"),
        ({"DP": "2021 Sep", "LID": "S01 [pii]; 10.5555/a(1)b [doi]"}, 2021, "10.5555/a(1)b"),
        ({"issued": {"date-parts": [[1998, 6]]}, "URL": "http://doi.org/10.5/a"}, 1998, "10.5/a"),
        ({"year": "in press", "date": "20190512", "url": "http://x.org/10.5/a/pdf"}, 2019, None),
        ({"PT": "J", "UT": "1", "DA": "2024-01-01", "DI": "none"}, None, None),
    ],
)
def test_year_and_doi(tmp_path, columns, year, doi):
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"title": "A", **columns}), "utf-8")
    assert [(d["year"], d["doi"]) for d in read_documents(path)] == [(year, doi)]
