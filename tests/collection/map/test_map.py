import csv
import json
import os
import random
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from openpyxl import load_workbook
from processes import ROOT, python
from sample_review import REVIEW, TOPICS

from keyphrase_hf import map_keyphrases
from keyphrase_hf.cli.main import main
from keyphrase_hf.collection.map import field_map
from keyphrase_hf.collection.map.layout import lay_out

OWN = ["map", "review.jsonl", "--phrases", "own"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("review.jsonl").write_text("\n".join(map(json.dumps, REVIEW)), encoding="utf-8")


@pytest.fixture(scope="module")
def tables():
    return map_keyphrases(REVIEW, phrases="own")


def having(*phrases):
    return [row for row in REVIEW if set(phrases) <= set(row.get("keyphrases", ()))]


def labelled(*lists, **rest):
    return [{"title": f"Paper {n}", "keyphrases": p.split()} | rest for n, p in enumerate(lists)]


def test_themes_are_the_topics(tables):
    found = {frozenset(theme["leading_phrases"]) - {"drones"} for theme in tables["themes"]}
    assert found == set(map(frozenset, TOPICS.values()))
    for theme in tables["themes"]:
        assert theme["documents"] == theme["main_theme_of"] == 30
        assert theme["name"].startswith(theme["leading_phrases"][0])


def test_counts_and_years_are_those_of_the_papers(tables):
    assert len(tables["documents"]) == 90 and tables["duplicates"][0]["id"] == "copy"
    for row in tables["phrases"]:
        years = [paper["year"] for paper in having(row["phrase"])]
        assert row["documents"] == len(years)
        assert row["mean_year"] == pytest.approx(np.mean(years), abs=0.051)
    pairs = combinations([row["phrase"] for row in tables["phrases"][:-1]], 2)
    assert {(link["source"], link["target"]): link["documents"] for link in tables["links"]} == {
        pair: shared for pair in pairs if (shared := len(having(*pair)))
    }


def test_what_rises_and_what_is_general(tables):
    assert [row["phrase"] for row in tables["phrases"] if row["rising"]] == ["drones"]
    last = tables["phrases"][-1]
    assert (last["phrase"], last["general"], last["theme"]) == ("study", True, None)


def test_spreadsheets_hold_the_tables(tables):
    assert main([*OWN, "-o", "map.xlsx"]) == main([*OWN, "-o", "map.csv"]) == 0
    book = load_workbook("map.xlsx")
    assert book.sheetnames == ["Phrases", "Themes", "Links", "Documents", "Duplicates"]
    assert [sheet.max_row - 1 for sheet in book] == list(map(len, tables.values()))
    with Path("map.csv").open(encoding="utf-8-sig", newline="") as text:
        rows = [row[:4] for row in csv.reader(text)]
    assert rows == [[str(cell or "") for cell in row[:4]] for row in book["Phrases"].values]


def test_a_formula_stays_text():
    rows = labelled("=SUM(A1) tide", "=SUM(A1) tide", title="=1+1")
    map_keyphrases(rows, "map.xlsx", phrases="own")
    map_keyphrases(rows, "map.csv", phrases="own")
    cells = [cell for sheet in load_workbook("map.xlsx") for row in sheet for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}
    assert "\n'=SUM(A1),2" in Path("map.csv").read_text(encoding="utf-8")


def test_vosviewers_format(tables):
    assert main([*OWN, "-o", "map.json"]) == 0
    network = json.loads(Path("map.json").read_bytes())["network"]
    items = {item["id"]: item for item in network["items"]}
    assert [(i["label"], i["weights"]["Documents"], i["cluster"]) for i in items.values()] == [
        (row["phrase"], row["documents"], row["theme"]) for row in tables["phrases"][:-1]
    ]
    assert len(network["links"]) == len(tables["links"])
    for link in network["links"]:
        ends = items[link["source_id"]]["label"], items[link["target_id"]]["label"]
        assert link["strength"] == len(having(*ends))
    assert [cluster["cluster"] for cluster in network["clusters"]] == [1, 2, 3]


def test_vosviewer_reads_labels_as_html():
    map_keyphrases(labelled("<digit> p<q R&D A&copy a>b 2.0 2019"), "map.json", phrases="own")
    network = json.loads(Path("map.json").read_bytes())["network"]
    labels = [item["label"] for item in network["items"]]
    assert labels == ["&lt;digit&gt;", "p&lt;q", "R&D", "A&amp;copy", "a>b", "&#50;.0", "2019"]
    assert network["clusters"][0]["label"].startswith("<digit> · p<q")  # shown as it is


def test_the_same_page_in_any_process_and_from_python():
    script = f"import sys; sys.path[:0] = [{str(ROOT)!r}]; from keyphrase_hf.cli.main import main; "
    script += f"main({[*OWN, '-o', 'other.html']}); print('torch' in sys.modules)"
    assert python("-c", script, env=os.environ | {"PYTHONHASHSEED": "1"}) == "False\n"
    map_keyphrases("review.jsonl", "map.html", phrases="own")
    assert Path("map.html").read_bytes() == Path("other.html").read_bytes()


def test_a_data_frame_is_read_like_a_file(tables):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(REVIEW).rename(columns={"keyphrases": "Author Keywords"})
    assert map_keyphrases(frame, phrases="own") == tables


def test_generated_phrases_and_both():
    text = "Tidal turbines wear out. We inspect tidal turbines in a fast channel."
    rows = [{"title": f"Tidal turbines {n}", "abstract": text, "keywords": "zebra"} for n in (1, 2)]
    generated, both = (
        {row["phrase"].lower() for row in map_keyphrases(rows, phrases=kind)["phrases"]}
        for kind in ("generated", "both")
    )
    assert "tidal turbines" in generated and both - generated == {"zebra"}
    assert len(map_keyphrases(rows, top_k=1)["documents"][0]["phrases"]) == 1


def test_threshold_and_thesaurus_flags():
    Path("terms.txt").write_text("label\treplace by\nwheat\tcereal\nsepsis\t\n", encoding="utf-8")
    assert main([*OWN, "--min-documents", "11", "--thesaurus", "terms.txt", "-o", "map.csv"]) == 0
    text = Path("map.csv").read_text(encoding="utf-8")
    assert "\ncereal," in text and "sepsis" not in text and "drones" not in text


def test_the_default_threshold_leaves_a_legible_number(monkeypatch):
    monkeypatch.setattr(field_map, "_BEST_SIZE", 10)
    rows = labelled(*(f"common{n % 10} rare{n % 50} once{n}" for n in range(100)))
    found = map_keyphrases(rows, phrases="own")
    assert {row["phrase"] for row in found["phrases"]} == {f"common{n}" for n in range(10)}
    assert found["documents"][0]["phrases"] == ["common0", "rare0", "once0"]


def test_phrases_past_the_limit_are_listed_and_it_says_so(monkeypatch, caplog):
    monkeypatch.setattr(field_map, "MAX_DRAWN", 16)
    assert main([*OWN, "-o", "map.csv"]) == 0
    assert "Only the 16 commonest of 19 phrases are drawn" in caplog.text
    themes = {r["phrase"]: r["theme"] for r in map_keyphrases(OWN[1], phrases="own")["phrases"]}
    assert themes["drones"] == themes["wheat"] is not None


def test_no_mark_or_leading_label_covers_another():
    chance = random.Random(0)
    labels = ["x" * chance.randint(3, 40) for _ in range(200)]
    themes = np.arange(200) % 5
    weights = (themes[:, None] == themes) - np.eye(200)
    marks = lay_out(labels, 400 // np.arange(2, 202), weights, themes)
    assert all(mark.has_room for mark in marks[:60])
    for a, b in combinations(marks, 2):
        upper, lower = sorted((a, b), key=lambda mark: mark.y - mark.radius)
        is_below = lower.y - lower.radius + 0.2 >= upper.y - upper.radius + upper.size[1]
        assert is_below or abs(a.x - b.x) >= (a.size[0] + b.size[0]) / 2


@pytest.mark.parametrize("suffix", ["html", "xlsx", "json"])
@pytest.mark.parametrize(
    ("rows", "options", "note"),
    [
        (labelled("tide"), {}, "With only 1 document,"),
        (labelled("a1 b1", "a1 c1", "d1 e1"), {}, "With only 3 documents"),
        (labelled("a1 b1", "a1 b1"), {}, "no years"),
        (labelled("a1 b1", "a1 b1", year=2020), {}, "all of one year"),
        (labelled("a1", "b1", "a1"), {}, "no links"),
        (labelled("a1 b1", ""), {}, "No phrases for 1 of the 2 documents"),
        (labelled("a1 b1", "a1"), {"min_documents": 9}, "in 9 or more documents"),
        (labelled("a1 b1", "c1", "d1"), {}, "Only 1 of the 3 documents have a theme"),
        (labelled("???"), {}, "No document has a phrase"),
    ],
)
def test_a_thin_collection_says_so(rows, options, note, suffix):
    found = map_keyphrases(rows, f"map.{suffix}", phrases="own", **options)
    assert len(found["documents"]) == len(rows)
    assert suffix != "html" or note in Path("map.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-o", "map.png"], "should end in .html"),
        (["-o", "map.html", "--model", "m"], "--model cannot be used with --phrases own"),
        (["-o", "map.html", "--thesaurus", "none.txt"], "none.txt: no such"),
        (["-o", "terms.csv", "--thesaurus", "terms.csv"], "also an input"),
        (["-o", "map.csv", "--duplicates", "map.csv"], "also the output"),
    ],
)
def test_bad_flags_write_nothing(flags, message, capsys):
    Path("terms.csv").write_text("label,replace by\n", encoding="utf-8")
    assert main([*OWN, *flags]) == 1
    assert message in capsys.readouterr().err
    assert sorted(path.name for path in Path().iterdir()) == ["review.jsonl", "terms.csv"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([], {}, "no documents"),
        ([{"title": "Tides"}], {"phrases": "own"}, "keywords of its own"),
        ([{"name": "Tides"}], {}, "Row 1: no title or abstract"),
        ([{"title": "Tides"}], {"phrases": "all"}, "generated, own, both"),
        ([{"title": "Tides"}], {"min_documents": 0}, "min_documents"),
        ([{"title": "Tides"}], {"phrases": "own", "model": "m"}, "model cannot be used"),
    ],
)
def test_bad_arguments(rows, options, message):
    with pytest.raises(ValueError, match=message):
        map_keyphrases(rows, **options)


def test_giant_titles_and_keywords_are_kept_whole():
    title, word = "Tides" + " [a]" * 20_000, "ACGT" * 20_000
    found = map_keyphrases(labelled(f"{word} tide", title=title), "map.html", phrases="own")
    assert found["documents"][0]["title"] == title
    assert found["documents"][0]["phrases"] == [word, "tide"]


def test_a_vocabulary_gives_its_terms_and_their_ids():
    Path("terms.tsv").write_text("<urn:t:1>\twheat\n<urn:t:2>\tsepsis\n", encoding="utf-8")
    assert main(["map", "review.jsonl", "--vocabulary", "terms.tsv", "-o", "map.csv"]) == 0
    with Path("map.csv").open(encoding="utf-8-sig", newline="") as text:
        found = {row["phrase"]: row["concept"] for row in csv.DictReader(text)}
    assert found == {"wheat": "urn:t:1", "sepsis": "urn:t:2"}
