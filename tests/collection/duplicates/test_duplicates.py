import csv
import json
from itertools import permutations
from pathlib import Path

import pytest

from keyphrase_hf import map_keyphrases, read_documents
from keyphrase_hf.cli.main import main
from keyphrase_hf.collection.duplicates import grouping, unique_records
from keyphrase_hf.collection.duplicates.rules import Verdict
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


PAPER = {"title": TITLE, "author": "Ito, K.; Roy, P.", "year": 2020, "journal": "Ward Care"}
PAPER |= {"volume": 8, "issue": 2, "pages": "55-61"}
UNPLACED = {"volume": None, "issue": None, "pages": None}
MEETING = {"issue": "Suppl 1", "pages": "S33", "doi": "10.1/supplement"}
URETERAL, URETHRAL = (f"Outcomes of {organ} stricture repair" for organ in ("ureteral", "urethral"))


def listed(*rows):
    """Each status with its two ids, which are the rows' numbers."""
    Path("in.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    list(unique_records(RecordReader().read("in.jsonl"), merges := []))
    return [(row["status"], {row["record"], row["kept_record"]}) for row in merges]


def status(a, b):
    """In either order."""
    [found] = {tuple(s for s, _ in listed(PAPER | x, PAPER | y)) for x, y in ((a, b), (b, a))}
    return found[0] if found else "apart"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({}, {"title": f"{TITLE}: a cohort study"}),
        (UNPLACED, {"title": f"{TITLE}: a cohort study"}),
        ({}, {"title": f"[{TITLE}] LA: Chi"}),
        ({}, {"title": "Movilización precoz"}),
        ({}, {"title": "Ранняя мобилизация", "journal": "Уход"}),
        ({}, {"author": "Ито К.", "journal": "Уход"}),
        (UNPLACED, {"author": "Ken Ito and Pia Roy", "journal": "Ward C.", "year": 2022}),
        (UNPLACED | {"author": "Müller-Ito K"}, {"author": "Ito, K. M."}),
        (UNPLACED | {"author": "Ken, Ito"}, {"author": "Ito K"}),
        (UNPLACED | {"author": "Ward Study Group"}, {}),
        (UNPLACED | {"journal": "ICWC 2020 Proceedings"},
         UNPLACED | {"journal": "8th International Conference on Ward Care"}),
        ({"volume": None, "issue": None, "pages": "1-7"}, {}),
        ({"pages": "01-Jul"}, {"pages": "1-7"}),
        ({"volume": "8 (2 Suppl)", "issue": None, "pages": "33"}, MEETING),
        ({"volume": "1)", "issue": None, "pages": "S33"}, MEETING),
        ({"issue": 3}, {}),
        ({"pages": "e1234"}, {}),
        ({"doi": "10.2307/1"}, {"doi": "10.1/a"}),
        ({"abstract": ABSTRACT}, {"abstract": OTHER}),
        (UNPLACED | {"abstract": f"Background and aims: {ABSTRACT}"}, {"abstract": ABSTRACT}),
        ({"title": "Editorial", "pages": "55"}, {"title": "EDITORIAL", "pages": "55-56"}),
        ({"title": f"Erratum: {TITLE}", "pages": "9"},
         {"title": f"{TITLE} (vol 7, pg 3, 2019)", "pages": "9"}),
    ],
    ids=str,
)  # fmt: skip
def test_copies_of_one_paper(a, b):
    assert status(a, b) == "merged"


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (MEETING, {}, "likely"),
        (MEETING | {"pages": None}, {}, "likely"),
        (UNPLACED | {"journal": "Meeting of Nurses", "year": 2019}, {}, "likely"),
        (UNPLACED | {"journal": None, "type": "thesis"}, {"type": "article"}, "likely"),
        (UNPLACED | {"doi": "10.2/preprint", "journal": None}, {"doi": "10.1/a"}, "likely"),
        (UNPLACED | {"abstract": ABSTRACT}, {"abstract": OTHER}, "likely"),
        (UNPLACED | {"title": URETERAL}, UNPLACED | {"title": URETHRAL}, "likely"),
        ({"title": URETERAL}, {"title": URETHRAL, "pages": "62-70"}, "likely"),
        ({"title": ""}, {"pages": "55"}, "likely"),
        ({"pages": "55"}, {"pages": "55", "author": "Poe, A."}, "likely"),
        ({"pages": "3"}, {"pages": "3", "issue": 3}, "likely"),
        (MEETING, MEETING | {"title": "Tidal turbines in fast channels"}, "likely"),
        (MEETING | {"title": f"{TITLE} with hepatitis B"},
         MEETING | {"title": f"{TITLE} with hepatitis C"}, "likely"),
        (UNPLACED | {"doi": "10.1/book"},
         UNPLACED | {"doi": "10.1/book", "title": "Tidal turbines"}, "likely"),
        (UNPLACED | {"author": "Tide Council", "journal": None},
         UNPLACED | {"author": "Tide Council", "journal": None, "year": 2021}, "likely"),
        (UNPLACED | {"title": "晚期非小细胞肺癌患者的化疗效果及预后因素分析"},
         UNPLACED | {"title": "晚期小细胞肺癌患者的化疗效果及预后因素分析"}, "likely"),
        (UNPLACED | {"doi": "10.1/book", "abstract": ABSTRACT},
         UNPLACED | {"doi": "10.1/book", "abstract": ABSTRACT, "title": "Tides"}, "likely"),
        (MEETING | {"pages": "S4-S9"}, MEETING | {"pages": "S4-S9", "title": "Tides"}, "likely"),
        ({"doi": "10.1/a"}, {"doi": "10.1/a", "title": "Tides", "author": "Poe, A."}, "apart"),
        ({}, {"year": 2021, "volume": 9, "pages": "70-75"}, "apart"),
        ({"pages": "1-9"}, {"pages": "1-9", "title": "Tidal turbines"}, "likely"),
        (MEETING | {"author": None}, MEETING | {"title": "Tides", "pages": "S9"}, "apart"),
        (UNPLACED | {"author": "Smith, John"}, {"author": "Okafor, John"}, "apart"),
        (UNPLACED | {"author": "Smith, John"}, {"author": "Smith, Mary"}, "apart"),
        (UNPLACED | {"author": "张一;李二"}, {"author": "王三"}, "apart"),
        (UNPLACED | {"author": "Иванов И."}, {"author": "Петрова И."}, "apart"),
    ],
    ids=str,
)  # fmt: skip
def test_records_that_may_be_two_papers(a, b, expected):
    assert status(a, b) == expected


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ({"author": "Smith, John"}, {"author": "Okafor, John"}),
        ({"journal": "Ward Care"}, {"journal": "Nursing Meetings"}),
        ({"volume": 8, "pages": "55-61"}, {"volume": 8, "pages": "S3"}),
        ({"abstract": ABSTRACT}, {"abstract": OTHER}),
        ({"pmid": "1"}, {"pmid": "2"}),
    ],
    ids=str,
)
def test_a_bare_record_joins_no_two_papers(a, b):
    for rows in permutations([a, {}, b]):
        assert len(papers(*({"title": TITLE} | row for row in rows))) == 2


def test_a_record_joins_the_paper_that_it_fits_best():
    rows = listed(PAPER | MEETING, PAPER, PAPER | {"issue": None, "journal": None})
    assert rows == [("merged", {2, 3}), ("likely", {1, 2})]


def test_comparisons_grow_as_the_records_do(monkeypatch):
    calls = []
    monkeypatch.setattr(grouping, "Verdict", lambda *two: calls.append(1) or Verdict(*two))
    rows = [PAPER | {"doi": "10.1/a", "author": f"Ito, K.; Roy{n}, P."} for n in range(400)]
    assert len(papers(*rows)) == 1
    assert len(calls) < 20 * len(rows)


def test_the_shared_cases(shared):
    cases = json.loads((shared / "cases" / "expected.json").read_bytes())
    for name, case in cases.items():
        if case["run"] == "unique":
            records = RecordReader().read(shared / "cases" / case["file"])
            assert len(list(unique_records(records, []))) == case["papers"], name


def test_labelled_searches_lose_no_paper(shared):
    left = 0
    for name in ("stroke", "haematology", "diabetes"):
        path = shared / "data" / "duplicates" / name
        lines = path.with_suffix(".groups.txt").read_text("utf-8").split()
        paper = {id: line for line in lines for id in line.strip('"').split(";")}
        records = RecordReader().read(path.with_suffix(".csv.gz"))
        merges = []
        kept = [record.document["id"] for record in unique_records(records, merges)]
        pairs = [(row["id"], row["kept_id"]) for row in merges if row["status"] == "merged"]
        assert [(a, b) for a, b in pairs if paper.get(a, a) != paper.get(b, b)] == []
        left += len(kept) - len({paper.get(id, id) for id in kept})
    assert left <= 25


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


def test_likely_pairs_are_counted_and_listed(caplog):
    rows = [PAPER, PAPER | MEETING]
    Path("in.json").write_text(json.dumps(rows), encoding="utf-8")
    assert main(["convert", "in.json", "--unique", "--duplicates", "pairs.csv"]) == 0
    assert "2 records are 2 papers. 1 more pair(s) may be duplicates" in caplog.text
    [pair] = table("pairs.csv")
    assert (pair["status"], pair["differs"], pair["authors"]) == (
        "likely",
        "pages",
        PAPER["author"],
    )
    assert (pair["source"], pair["kept_source"]) == (
        "Ward Care 8(Suppl 1): S33",
        "Ward Care 8(2): 55-61",
    )
    tables = map_keyphrases([row | {"keywords": "gait"} for row in rows], "m.html", phrases="own")
    assert [row["status"] for row in tables["duplicates"]] == ["likely"]
    assert "duplicate merged" not in Path("m.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("name", "text", "own"),
    [
        ("ris", f"TY  - JOUR\nTI  - {TITLE}\nAB  - {ABSTRACT}\nZZ  - mine\nER  - \n", "ZZ  - mine"),
        (
            "bib",
            f"@article{{k, title={{{TITLE}}}, abstract={{{ABSTRACT}}}, zz={{mine}}}}",
            "zz={mine}",
        ),
    ],
    ids=["ris", "bib"],
)
def test_a_clean_library_keeps_its_record_and_gains_from_the_copies(name, text, own):
    Path(f"in.{name}").write_text(text, encoding="utf-8")
    Path("b.csv").write_text(f"title,year,doi,keywords\n{TITLE},2020,10.1/a_b,gait\n", "utf-8")
    assert main(["convert", "b.csv", f"in.{name}", "--unique", "-o", f"out.{name}"]) == 0
    [found] = read_documents(f"out.{name}")
    assert (found["year"], found["doi"], found["keyphrases"]) == (2020, "10.1/a_b", ["gait"])
    assert own in Path(f"out.{name}").read_text("utf-8")


def test_a_row_gains_the_cells_that_it_lacks():
    rows = f"title,abstract,my note\n{TITLE},,include\n{TITLE},{OTHER},\n"
    Path("in.csv").write_text(rows, encoding="utf-8")
    assert main(["convert", "in.csv", "--unique", "-o", "out.csv"]) == 0
    assert table("out.csv") == [{"title": TITLE, "abstract": OTHER, "my note": "include"}]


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
        *("TY", "Cited by", "generated_keyphrases", "generated_scores"),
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
