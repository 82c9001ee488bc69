import argparse
import gzip
import io
import json
import re
from itertools import count, islice
from types import SimpleNamespace

import pytest

from keyphrase_hf.api import finding
from keyphrase_hf.cli import predicting
from keyphrase_hf.cli.main import main
from keyphrase_hf.extractors import METHODS

GOLD = [
    {"id": i, "title": topic, "abstract": f"Costs of the {topic}.", "keyphrases": [topic, "energy"]}
    for i, topic in enumerate(["heat pump", "wind farm", "fuel cell", "café stove"] * 5)
]
RIGHT = [{"id": row["id"], "keyphrases": [{"phrase": row["title"]}]} for row in GOLD]
WRONG = [{"id": str(row["id"]), "keyphrases": ["costs"]} for row in GOLD]


def lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, rows in {"gold": GOLD, "right": RIGHT[::-1], "wrong": WRONG}.items():
        (tmp_path / f"{name}.jsonl").write_text(lines(rows), encoding="utf-8")


@pytest.fixture
def evaluate(capsys):
    def evaluate(flags, status=0):
        assert main(["evaluate", "gold.jsonl", *flags.split()]) == status
        printed = capsys.readouterr()
        if status:
            return printed.err
        return json.loads(printed.out) if "--json" in flags else printed.out

    return evaluate


class FakePipeline:
    """Answers with the title, and records how it was loaded and called."""

    def __init__(self):
        self.model = SimpleNamespace(config=SimpleNamespace(target="phrase"))

    def load(self, model, **options):
        self.loaded = (model, options)
        return self

    def __call__(self, sources, **options):
        self.options = options
        return ([{"phrase": source["title"]}] for source in sources)

    def best_sequences(self, sources, **options):
        self.options = options
        return [source["keyphrases"] for source in sources]


@pytest.fixture
def pipe(monkeypatch):
    pipe = FakePipeline()
    monkeypatch.setattr("keyphrase_hf.hub.loading.load", pipe.load)
    stored = SimpleNamespace(config=vars(pipe.model.config))
    monkeypatch.setattr("keyphrase_hf.hub.checkpoint.Checkpoint", lambda name: stored)
    # The light path hands a model of whole words to its pipeline.
    monkeypatch.setattr(finding, "_open", lambda name, version: pipe.load(name))
    return pipe


def test_predictions_are_matched_by_id(evaluate):
    report = evaluate("--predictions right.jsonl --json")
    assert report["present_f1@5"] == pytest.approx(1 / 3)
    assert (report["present_f1@M"], report["absent_r@10"], report["documents"]) == (1, 0, 20)
    assert report["signature"].startswith("protocol:default|")


def test_listings(evaluate):
    listing = evaluate("--predictions right.jsonl --protocol chan2019")
    assert re.search(r"present @5 +0.2000 +1.0000 +0.3333\n", listing)
    assert "20 documents; protocol:chan2019|" in listing
    assert re.search(r"recall +0.5000\n", evaluate("--predictions right.jsonl --protocol zhu"))
    listing = evaluate("--predictions right.jsonl --baseline wrong.jsonl")
    assert re.search(
        r"present_f1@5 +0.3333 +\[0.3333, 0.3333\] +0.0000 +\+0.3333 .* 0.0001", listing
    )


def test_stemmed_gold(evaluate, tmp_path):
    gold = {"id": 1, "title": "Databases", "abstract": "", "keyphrases": ["databas"]}
    (tmp_path / "gold.jsonl").write_text(lines([gold]), encoding="utf-8")
    assert evaluate("--method textrank --json")["present_r@5"] == 0
    assert evaluate("--method textrank --json --stemmed-gold")["present_r@5"] == 1


@pytest.mark.parametrize("test", ["bootstrap", "f-test"])
def test_comparison(evaluate, test):
    flags = f"--predictions wrong.jsonl --baseline right.jsonl --protocol zhu --test {test} --json"
    report = evaluate(flags)
    comparison = report["comparison"]["f1"]
    assert (comparison["baseline"], comparison["difference"]) == pytest.approx((2 / 3, -2 / 3))
    assert comparison["p"] == pytest.approx({"bootstrap": 1 / 10_001, "f-test": 0}[test])
    assert (report["test"], report["intervals"]["f1"]) == (test, [0, 0])


def test_intervals_alone(evaluate):
    report = evaluate("--predictions right.jsonl --intervals --json")
    assert report["intervals"]["present_r@5"] == [1, 1] and "comparison" not in report


@pytest.mark.parametrize(
    "data",
    [
        lines(RIGHT).encode("utf-16"),
        lines(RIGHT).encode("utf-8-sig"),
        gzip.compress(lines(RIGHT).encode(), mtime=0),
    ],
    ids=["utf-16", "bom", "gzip"],
)
def test_predictions_from_standard_input(evaluate, monkeypatch, data):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BytesIO(data)))
    assert evaluate("--predictions - --json")["present_r@5"] == 1


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lines(RIGHT[5:]), "no prediction: '0', '1', '2' and 2 more"),
        (lines([*RIGHT, {"id": "x", "keyphrases": []}]), "not in the gold: 'x'"),
        (lines([*RIGHT, WRONG[3]]), "line 21: Duplicate id '3'"),
        (lines([{"id": 0, "keyphrases": "a;b"}]), "line 1: Each document needs a list"),
        (lines([["a"]]), "'id' and 'keyphrases'"),
        ("\n{", "line 2: not JSON"),
        ("café".encode("latin-1"), "cannot be read"),
        (gzip.compress(b"{}", mtime=0)[:-4], "cannot be read"),
    ],
    ids=["missing", "extra", "duplicate", "string", "list", "json", "encoding", "cut gzip"],
)
def test_bad_predictions_are_refused(evaluate, tmp_path, data, message):
    (tmp_path / "bad.jsonl").write_bytes(data if isinstance(data, bytes) else data.encode())
    error = evaluate("--predictions bad.jsonl", status=1)
    assert "bad.jsonl" in error and message in error


def test_duplicate_gold_is_refused(evaluate, tmp_path):
    (tmp_path / "gold.jsonl").write_text(lines([*GOLD, GOLD[2]]), encoding="utf-8")
    assert "Duplicate ids in the gold: '2'" in evaluate("--method tfidf", status=1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--predictions right.jsonl --method tfidf", "--method cannot"),
        ("--predictions right.jsonl --top-k 3 --present-only", "--top-k, --present-only cannot"),
        ("--predictions right.jsonl --test f-test", "--test needs --baseline"),
        ("--method tfidf --num-beams 3 --device cpu", "--num-beams, --device cannot"),
        ("--method textrank --train gold.jsonl", "--train cannot"),
        ("--method kea", "--train FILE"),
        ("--model m --tagger en", "--tagger cannot"),
    ],
)
def test_an_option_that_does_not_apply_is_refused(evaluate, flags, message):
    assert message in evaluate(flags, status=1)


@pytest.mark.parametrize("method", METHODS)
def test_each_extractor_and_its_limits(evaluate, method):
    flags = f"--json --method {method}" + " --train gold.jsonl" * (method in ("kea", "maui"))
    assert evaluate(flags)["present_r@5"] == 1
    assert evaluate(f"{flags} --max-words 1")["present_r@5"] == 0
    assert evaluate(f"{flags} --banned heat-pumps")["present_r@5"] == 0.75


def test_with_no_system_it_scores_the_bundled_model(evaluate):
    report = evaluate("--json")
    assert report == evaluate("--json --model compact") and report["present_r@10"] > 0.5


def test_a_model_gets_its_options(evaluate, pipe):
    flags = "--model m --device cpu --num-beams 3 --banned a b --present-only --batch-size 2 --json"
    assert evaluate(flags)["present_r@5"] == 1
    assert pipe.loaded == ("m", {"device": "cpu"})
    expected = {"num_beams": 3, "banned": ("a", "b"), "present_only": True, "batch_size": 2}
    assert pipe.options == expected | {"top_k": 50}


def test_zhu_scores_the_best_sequence_where_there_is_one(evaluate, pipe):
    assert evaluate("--model m --protocol zhu --json")["recall"] == 0.5
    assert pipe.options == {"top_k": 10}
    pipe.model.config.target = "sequence"
    assert evaluate("--model m --protocol zhu --num-beams 4 --json")["recall"] == 1
    assert pipe.options == {"num_beams": 4}
    assert "--top-k cannot" in evaluate("--model m --protocol zhu --top-k 3", status=1)


@pytest.mark.parametrize("flags", [[], ["--method", "textrank"]])
def test_predict_is_lazy_and_in_order(pipe, flags):
    parser = argparse.ArgumentParser()
    predicting.add_prediction_options(parser)
    results = predicting.predict(parser.parse_args(flags), ({"title": f"p{i}"} for i in count()))
    assert [found[0]["phrase"] for found in islice(results, 3)] == ["p0", "p1", "p2"]
