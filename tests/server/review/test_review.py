"""Suggestions, decisions, and what the downloads make of them."""

import csv
import io
import json

import openpyxl
import pytest
import serving
from processes import ROOT

from keyphrase_hf import find_keyphrases, read_documents
from keyphrase_hf.cli.main import main
from keyphrase_hf.server.finding import Finder
from keyphrase_hf.server.review.routes.common import PAGE


@pytest.fixture
def indexed(collection, tmp_path):
    collection.add("terms.csv", serving.thesaurus(tmp_path / "t.csv").read_bytes(), thesaurus=True)
    return collection


def keywords(content, path):
    path.write_bytes(content)
    return [document["keyphrases"] for document in read_documents(path)]


def test_a_pasted_text_gets_the_library_s_phrases(empty):
    found = empty.client.post("/api/text", json={"text": serving.TEXT}).json()["phrases"]
    expected = find_keyphrases(serving.TEXT)
    assert [(k["phrase"], k["score"]) for k in found] == [
        (k["phrase"], k["score"]) for k in expected
    ]


def test_the_list_is_paged_and_searched(empty):
    empty.add("a.csv", "title,abstract\n" + "".join(f"Café {n},\n" for n in range(PAGE + 2)))
    empty.call("PUT", "/documents/1-1/review")
    assert empty.titles(page=9) == [f"Café {PAGE}", f"Café {PAGE + 1}"]
    assert empty.titles(search="17 CAFE") == ["Café 17"]
    assert empty.titles(show="reviewed") == ["Café 0"]
    assert empty.call("GET", "/documents/next")["key"] == "1-2"
    assert empty.call("GET", f"/documents/1-{PAGE + 2}")["waiting"] == "1-2"


def test_a_decision_can_be_changed_and_taken_back(collection):
    assert collection.decide("1-1", "  ÉDDY\nwakes ", True)["counts"]["reviewed"] == 1
    collection.decide("1-1", "éddy wakes", False)
    assert collection.phrases("1-1")["éddy wakes"]["accepted"] is False
    assert collection.decide("1-1", "Éddy Wakes", None)["reviewed"] is False
    collection.decide("1-1", "rows", True)
    assert collection.call("DELETE", "/documents/1-1/review")["counts"]["reviewed"] == 0


@pytest.mark.parametrize("format", ["ris", "bib"])
def test_a_library_gets_the_decisions(collection, tmp_path, format):
    collection.decide("1-1", "blade fatigue", True)
    collection.decide("1-1", "article", False)
    collection.decide("2-3", "markets", False)
    own = [["tidal energy", "marine power", "blade fatigue"], ["smallholders"], [], ["=seed"], []]
    assert keywords(collection.download(format), tmp_path / f"a.{format}") == own
    filled = keywords(collection.download(format, suggest=True), tmp_path / f"a.{format}")
    assert [len(a) > len(b) for a, b in zip(filled, own, strict=True)] == [0, 1, 1, 0, 1]
    assert filled[1][0] == "smallholders"


def test_an_accepted_phrase_is_not_left_out_in_silence(collection):
    for phrase in ("Smallholders", "smallholder"):
        collection.decide("1-2", phrase, True)
    collection.download("ris")
    (warning,) = collection.settled()["jobs"]["download"]["warnings"]
    assert warning.startswith("1 accepted") and warning.endswith(": smallholder.")


def test_a_spreadsheet_says_what_was_reviewed_and_runs_nothing(collection):
    collection.decide("2-3", "=1+1", True)
    rows = list(csv.DictReader(io.StringIO(collection.download("csv").decode("utf-8-sig"))))
    assert [row["reviewed"] for row in rows] == ["no", "no", "no", "yes", "no"]
    assert (rows[3]["keyphrases"], rows[3]["generated_keyphrases"]) == ("'=seed; markets", "'=1+1")
    sheet = openpyxl.load_workbook(io.BytesIO(collection.download("xlsx"))).active
    assert {cell.data_type for cell in sheet[5] if cell.value == "=1+1"} == {"s"}


def test_a_name_stays_text_in_the_header(collection):
    collection.call("PUT", "/name", {"name": '../مد"; x=\r\n.exe'})
    header = collection.make("download", format="ris", suggest=False).headers["content-disposition"]
    assert header == "attachment; filename*=UTF-8''%D9%85%D8%AF%20%20x%20%20%20exe.ris"


def test_the_map_has_the_decisions(collection):
    collection.decide("1-1", "Article", False)
    collection.decide("1-1", "staggered rotors", True)
    page = collection.make("map", phrases="generated").text
    assert "staggered rotors" in page and "tidal energy" in page and '"Article"' not in page
    assert "smallholders" not in page and "1 duplicate merged" in page


def test_it_learns_with_no_thesaurus(collection):
    assert "maize" in map(str.lower, collection.phrases("2-3"))
    collection.decide("1-2", "maize", False)
    assert collection.call("GET", "/documents/2-3")["learnt_from"] == 1
    assert "maize" not in map(str.lower, collection.phrases("2-3"))


def test_only_a_model_with_a_ranker_learns_without_a_thesaurus():
    assert Finder(None).can_learn and not Finder(str(ROOT / "tests/checkpoints/pieces")).can_learn


def test_a_busy_finder_still_can_learn(monkeypatch):
    monkeypatch.setattr("keyphrase_hf.server.finding.MAX_REQUESTS", 0)
    assert Finder(None).can_learn


def test_accepting_teaches_like_documents(indexed):
    assert "Medieval poetry" not in indexed.phrases("2-3")
    assert indexed.decide("1-2", "medieval poetry", True)["phrase"]["concept"] == "urn:x:poetry"
    indexed.decide("1-1", "no concept", True)
    assert indexed.call("GET", "/documents/2-3")["learnt_from"] == 1
    assert "Medieval poetry" in indexed.phrases("2-3")


def test_rejecting_teaches_like_documents(indexed):
    before = indexed.phrases("2-3")["Maize"]["score"]
    indexed.decide("1-2", "Maize", False)
    assert indexed.phrases("2-3").get("Maize", {"score": 0})["score"] < before / 2


def test_the_decisions_are_a_file_to_learn_from(indexed, tmp_path, capsys):
    indexed.decide("1-2", "Medieval poetry", True)
    indexed.decide("1-2", "Maize", False)
    (path := tmp_path / "decisions.jsonl").write_bytes(indexed.download("jsonl"))
    row = json.loads(path.read_bytes())
    assert (row["keyphrases"], row["rejected"]) == (["smallholders", "Medieval poetry"], ["Maize"])
    flags = ["--vocabulary", tmp_path / "t.csv", "--train", path, "--text", serving.TEXT]
    assert not main(["generate", *map(str, flags)])
    assert "urn:x:poetry" in capsys.readouterr().out


def test_completion_finds_any_label_and_gives_the_text_s_language(indexed):
    def complete(typed, language):
        found = indexed.call("GET", "/completions", typed=typed, language=language)
        return [(row["phrase"], row["for"]) for row in found]

    assert complete("SEC", "en") == [("Drought", "Sécheresse"), ("Food security", None)]
    assert complete("poes", "fr") == [("Poésie médiévale", None)]
    assert complete("%", "en") == []


def test_the_server_s_thesaurus_can_be_chosen(collection, open_collection, tmp_path):
    served = open_collection(collection.id, vocabularies=(serving.thesaurus(tmp_path / "t.csv"),))
    served.call("PUT", "/project", {"project": "t"})
    served.settled()
    assert served.phrases("1-2")["Drought"]["concept"] == "urn:x:drought"
    reply = served.client.post("/api/text", json={"text": serving.TEXT, "project": "t"})
    assert "concept" in reply.json()["phrases"][0]
