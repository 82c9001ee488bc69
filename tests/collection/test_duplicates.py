import csv
import json
from pathlib import Path

import pytest

from keyphrase_hf.cli.main import main
from keyphrase_hf.collection.duplicates import unique_records
from keyphrase_hf.documents.reading import RecordReader

TITLE = "Early mobilisation of ventilated patients in intensive care"
ABSTRACT = (
    "We followed 300 ventilated adults in six hospitals, and found that walking within two days "
    "shortened their stay without more falls or lost lines."
)
OTHER = "Tidal turbines in fast channels wear out sooner than their makers expect. " * 2


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def papers(*rows):
    Path("in.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return [record.document for record in unique_records(RecordReader().read("in.jsonl"), [])]


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as rows:
        return list(csv.DictReader(rows))


@pytest.mark.parametrize(
    "spelling",
    [
        {"DOI": "https://doi.org/10.1000/AB_C(1)2"},
        {"doi": "doi: 10.1000/ab_c(1)2."},
        {"DO": "http://dx.doi.org/10.1000%2Fab_c%281%292"},
        {"doi": r"10.1000/ab\_c(1)2"},
        {"id": "10.1000/AB_C(1)2"},
        {"PubMed ID": 123456.0},
        {"PM": "00123456"},
        {"pmid": "PMID: 123456"},
        {"Extra": "PMID: 123456 PMCID: PMC99"},
        {"UR": "https://pubmed.ncbi.nlm.nih.gov/123456/"},
        {"UT": "MEDLINE:123456"},
        {"AN": "123456", "DB": "PubMed"},
    ],
    ids=str,
)
def test_an_identifier_in_any_spelling(spelling):
    first = {"title": TITLE, "doi": "10.1000/ab_c(1)2", "pmid": "123456"}
    assert len(papers(first, {"title": "Movilización precoz"} | spelling)) == 1


def test_another_databases_number_is_no_pmid():
    assert len(papers({"title": TITLE, "pmid": "12"}, {"title": "B", "AN": "12", "DB": "X"})) == 2


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (TITLE, f"{TITLE.upper()}."),
        (TITLE, f"[{TITLE}]."),
        (TITLE, f"{TITLE}. [Review] [45 refs]"),
        (TITLE, f"{TITLE}; [Movilización precoz de 20 pacientes]"),
        (TITLE, f"RETRACTED: {TITLE}"),
        (TITLE, TITLE.replace("mobilisation", "mobilization")),
        (TITLE, TITLE.replace("ventilated", "ventliated")),
        (TITLE, TITLE.replace("in intensive", "in the intensve")),
        (f"{TITLE}: Part II", f"{TITLE} - part 2"),
        (
            "TNF-α & IL-6 in Sjögren’s syndrome flares",
            "TNF-alpha and IL6 in Sjogren's syndrome flares",
        ),
        ("基于深度学习的关键词生成方法研究", "基于深度学习的关键词生成方法研究。"),
    ],
)
def test_near_equal_titles(a, b):
    assert len(papers({"title": a, "year": 2020}, {"title": b, "year": 2021})) == 1


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (f"{TITLE}: Part I", f"{TITLE}: Part II"),
        (f"{TITLE} [Part A]", f"{TITLE} [Part B]"),
        (f"{TITLE}: part one", f"{TITLE}: part two"),
        (TITLE, f"{TITLE}: Part II"),
        (TITLE, f"Erratum: {TITLE}"),
        (TITLE, f"Correction to: {TITLE}"),
        (TITLE, f"{TITLE}: erratum"),
        (TITLE, f"{TITLE} [Corrigendum]"),
        (TITLE, f"{TITLE} (vol 12, pg 33, 2020)"),
        (TITLE, f"{TITLE}: Reply"),
        (f"{TITLE} with type 1 diabetes", f"{TITLE} with type 2 diabetes"),
        (f"{TITLE} with hepatitis B", f"{TITLE} with hepatitis C"),
        (f"{TITLE} with hypertension", f"{TITLE} with hypotension"),
        (f"{TITLE} with microalbuminuria", f"{TITLE} with macroalbuminuria"),
        (f"{TITLE} for men", f"{TITLE} for women"),
        (f"{TITLE} in Ireland", f"{TITLE} in Iceland"),
    ],
)
def test_titles_of_two_papers_even_with_one_abstract(a, b):
    rest = {"year": 2020, "abstract": ABSTRACT}
    assert len(papers({"title": a} | rest, {"title": b} | rest)) == 2


@pytest.mark.parametrize(
    ("title", "a", "b", "count"),
    [
        ("Editorial", {}, {}, 2),
        ("Editorial", {"author": "Ito, K"}, {"author": "Ito, K"}, 2),
        ("Editorial", {"abstract": ABSTRACT}, {"abstract": OTHER}, 2),
        ("Editorial", {"abstract": ABSTRACT}, {"abstract": ABSTRACT}, 1),
        ("Introduction to the special issue", {}, {}, 2),
        ("Deep learning", {}, {}, 2),
        ("Deep learning", {"author": "Ito, Ken"}, {"AU": "ITO K"}, 1),
        ("", {"abstract": ABSTRACT}, {"abstract": ABSTRACT}, 1),
        ("", {"abstract": ABSTRACT * 9 + "Yes."}, {"abstract": ABSTRACT * 9 + "No."}, 2),
        ("", {}, {}, 2),
        (TITLE, {"year": 2018}, {"year": 2020}, 2),
        (TITLE, {"year": 2018}, {}, 1),
        (TITLE, {"doi": "10.1/a"}, {"doi": "10.1/b"}, 2),
        (TITLE, {"author": "Ito, K"}, {"author": "Roy, P"}, 2),
        (TITLE, {}, {"Document Type": "Erratum"}, 2),
        (TITLE, {"abstract": ABSTRACT}, {"title": f"{TITLE}: a trial", "abstract": ABSTRACT}, 1),
        (TITLE, {"abstract": ABSTRACT}, {"title": f"{TITLE}: a trial", "abstract": OTHER}, 2),
    ],
)
def test_what_else_the_records_say(title, a, b, count):
    assert len(papers({"title": title} | a, {"title": title} | b)) == count


def test_a_shared_doi_that_is_not_the_papers_own():
    paper = {"title": TITLE, "abstract": ABSTRACT, "author": "Ito, K", "doi": "10.1/supplement"}
    assert len(papers(paper, paper | {"title": "Tidal turbines", "author": "Roy, P"})) == 2
    assert len(papers(paper, paper | {"title": f"Erratum: {TITLE}", "abstract": ""})) == 2


def test_a_record_that_fits_two_papers_joins_only_one():
    same = {"title": TITLE}
    assert len(papers(same | {"doi": "10.1/a"}, same, same | {"doi": "10.1/b"})) == 2
    assert len(papers(*(same | {"year": year} for year in (2019, 2020, 2021)))) == 2
    assert len(papers(*[same] * 40)) == 1


def test_the_fullest_record_is_kept_and_completed():
    kept, other = papers(
        {"id": "a", "title": TITLE, "year": 2020, "keywords": "walking"},
        {"id": "b", "title": "Tidal turbines"},
        {"id": "c", "title": TITLE, "abstract": ABSTRACT},
    )
    assert (kept["id"], kept["year"], kept["keyphrases"]) == ("c", 2020, ["walking"])
    assert other["id"] == "b"


@pytest.fixture
def exports():
    Path("a.csv").write_text(
        f"Title,Year,Cited by,Sponsors,Author Keywords\n{TITLE},2020,4,,gait\nTides,2019,1,,sea\n",
        encoding="utf-8",
    )
    Path("b.ris").write_text(
        f"TY  - JOUR\nTI  - {TITLE}\nAB  - {ABSTRACT}\nPY  - 2020\nDO  - 10.1/x\nER  -\n",
        encoding="utf-8",
    )
    return ["a.csv", "b.ris"]


def test_convert_says_how_many_and_which(exports, capsys, caplog):
    assert main(["convert", *exports, "--unique"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 2
    assert "Merged 1 duplicate" in caplog.text and "'1' of a.csv is '10.1/x'" in caplog.text
    assert main(["convert", *exports, "--unique", "--duplicates", "merged.csv"]) == 0
    [merge] = table("merged.csv")
    assert (merge["file"], merge["same"], merge["kept_file"]) == ("a.csv", "title", "b.ris")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--duplicates", "merged.csv"], "add --unique"),
        (["--unique", "--duplicates", "merged.pdf"], "end in .csv"),
        (["--unique", "--duplicates", "a.csv"], "also an input"),
    ],
)
def test_a_list_that_cannot_be_written(exports, capsys, flags, message):
    assert main(["convert", *exports, *flags]) == 1
    assert message in capsys.readouterr().err


def test_several_formats_share_their_leading_columns(exports):
    assert main(["generate", *exports, "--method", "tfidf", "--unique", "-o", "out.csv"]) == 0
    first, second = table("out.csv")
    assert list(first) == [
        *("id", "title", "abstract", "year", "doi", "keyphrases", "source_file"),
        *("TY", "Cited by", "generated_keyphrases"),
    ]
    assert list(first.values())[:7] == [
        "10.1/x",
        TITLE,
        ABSTRACT,
        "2020",
        "10.1/x",
        "gait",
        "b.ris",
    ]
    assert (second["title"], second["Cited by"]) == ("Tides", "1")


def test_one_format_keeps_its_own_columns(exports):
    Path("c.csv").write_bytes(Path("a.csv").read_bytes())
    assert main(["generate", "a.csv", "c.csv", "--method", "tfidf", "-o", "out.csv"]) == 0
    assert list(table("out.csv")[0])[:4] == ["Title", "Year", "Cited by", "Sponsors"]
