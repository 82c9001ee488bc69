import csv
import json
import subprocess
import sys
import threading

import pytest
import toys
from processes import ROOT

import keyphrase_hf
from keyphrase_hf.cli.main import main

EXAMPLE = str(ROOT / "examples" / "abstracts.jsonl")


@pytest.fixture
def generate(capsys):
    def run(*arguments):
        assert main(["generate", *map(str, arguments)]) == 0
        return list(map(json.loads, capsys.readouterr().out.splitlines()))

    return run


def test_it_writes_what_the_pipeline_gives_in_order(generate):
    documents, rows = list(keyphrase_hf.read_documents(EXAMPLE)), generate(EXAMPLE)
    assert [row["id"] for row in rows] == [document["id"] for document in documents]
    assert toys.same_results([row["keyphrases"] for row in rows], keyphrase_hf.load()(documents))


def test_texts_are_numbered_as_records_are(generate):
    rows = generate("--text", "Tidal turbines", "--text", "")
    assert [(row["id"], bool(row["keyphrases"])) for row in rows] == [("1", True), ("2", False)]


def test_the_limits_reach_the_model(generate):
    flags = ["--top-k", 2, "--max-words", 1, "--present-only", "--banned", "turbine"]
    for row in generate(EXAMPLE, *flags):
        assert len(row["keyphrases"]) == 2
        for found in row["keyphrases"]:
            assert found["present"] and " " not in found["phrase"]
            assert "turbine" not in found["phrase"]


def test_a_spreadsheet_keeps_the_users_columns(generate, tmp_path):
    (tmp_path / "in.csv").write_text("Year,Title\n2031,Tidal turbines\n", encoding="utf-8")
    assert generate(tmp_path / "in.csv", "-o", tmp_path / "out.csv") == []
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert row["Year"] == "2031" and "Tidal turbines" in row["generated_keyphrases"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a FILE"),
        ([EXAMPLE, "--text", "Tides"], "not both"),
        (["missing.csv"], "missing.csv"),
        ([EXAMPLE, "--model", "./missing"], "not a checkpoint"),
        ([EXAMPLE, "--method", "tfidf", "--num-beams", "3"], "--num-beams cannot be used"),
        ([EXAMPLE, "--device", "abacus"], "abacus"),
    ],
)
def test_bad_input_gets_a_message(capsys, arguments, message):
    assert main(["generate", *arguments]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot ask a pipe whether more has come")
def test_each_line_of_standard_input_is_answered_before_the_next():
    command = [sys.executable, "-m", "keyphrase_hf", "generate", "-", "--top-k", "1"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=ROOT, **pipes) as child:
        for terms in (["heat pump"], ["wind turbine", "solar panel", "lung cancer"], ["graph"]):
            rows = (json.dumps({"id": term, "title": f"On the {term}"}) for term in terms)
            print(*rows, sep="\n", file=child.stdin, flush=True)
            watchdog = threading.Timer(60, child.kill)
            watchdog.start()
            answers = [json.loads(child.stdout.readline()) for _ in terms]
            watchdog.cancel()
            assert [answer["keyphrases"][0]["phrase"] for answer in answers] == terms
    assert child.returncode == 0
