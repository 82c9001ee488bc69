import runpy

import pytest
from hypothesis import given
from hypothesis import strategies as st
from processes import python

from keyphrase_hf.evaluation import METRIC_PATH, score_keyphrases

WORDS = ["heat", "pump", "Pumps", "grid", "grids", "smart", "art", "C++", "-", "é", "802.11"]
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)
phrases = st.lists(st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join), max_size=14)
sources = st.fixed_dictionaries({"title": texts, "abstract": texts})
corpora = st.lists(st.tuples(phrases, phrases, sources), min_size=1, max_size=4)
protocols = st.sampled_from(["default", "meng2017", "chan2019", "zhu"])


def score(rows, **options):
    scores = score_keyphrases(*zip(*rows, strict=True), **options)
    del scores["signature"]
    return scores


@pytest.mark.parametrize(
    ("protocol", "expected"), [("default", 0.3915), ("meng2017", 0.3915), ("chan2019", 0.4)]
)
def test_worked_case(protocol, expected):
    pairs = ["a b", "c d", "e f", "g h", "i j"]
    text = " ".join(pairs)
    rows = [
        (["a b", "e f"], ["a b", "c d"], text),
        (pairs, pairs[:4], text),
        (["a b"], ["x y"], text),
    ]
    assert score(rows, protocol=protocol)["present_f1@5"] == pytest.approx(expected, abs=5e-5)


def test_each_cutoff_by_hand():
    found = ["b", "x", "a", "y", "c", "d", "e"]  # present: b a c d e; absent: x y
    scores = score([(found, ["a", "e", "y"], "a b c d e")], cutoffs=[1, 8])
    expected = {
        "present": {1: (0, 0, 0), 8: (2 / 8, 1, 0.4), "M": (0.4, 1, 4 / 7), "O": (0.5, 0.5, 0.5)},
        "absent": {1: (0, 0, 0), 8: (1 / 8, 1, 2 / 9), "M": (0.5, 1, 2 / 3), "O": (0, 0, 0)},
    }
    assert scores == pytest.approx(
        {
            f"{kind}_{name}@{k}": value
            for kind, rows in expected.items()
            for k, row in rows.items()
            for name, value in zip(("p", "r", "f1"), row, strict=True)
        }
    )


def test_presence_is_by_whole_stems():
    scores = score([(["Smart Grid"], ["smart grid", "art"], "smart grids")])
    assert (scores["present_r@5"], scores["absent_r@5"]) == (1, 0)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        pytest.param((["a b"], ["a b", "A B"], "a b"), (1, 0.5, 1), id="repeated gold"),
        pytest.param((["a", "b", "a b"], ["b", "a b"], "a b"), (1, 0.5, 1), id="one word"),
        pytest.param((["a b"], ["a b"], {"title": "a", "abstract": "b"}), (0, 1, 1), id="joined"),
    ],
)
def test_where_the_protocols_differ(row, expected):
    names = ("default", "meng2017", "chan2019")
    assert tuple(score([row], protocol=name)["present_r@5"] for name in names) == expected


@pytest.mark.parametrize(("found", "expected"), [(["a", "z"], (1, 0)), (["z", "a"], (0, 1))])
def test_meng_keeps_one_single_word_overall(found, expected):
    scores = score([(found, ["a", "z"], "a b")], protocol="meng2017")
    assert (scores["present_r@5"], scores["absent_r@5"]) == expected


def test_zhu_pools_exact_matches():
    rows = [
        (
            ["Parkinson’s  Disease", "parkinson's disease", "ﬁsh – oil"],
            ["parkinson's disease", "fish-oil"],
            "",
        ),
        (["tumors", "C", "gene"], ["tumor", "C++", "gene", "cell", "cell"], ""),
    ]
    expected = {"precision": 3 / 5, "recall": 3 / 6, "f1": 6 / 11}
    assert score(rows, protocol="zhu") == pytest.approx(expected)


def test_stemmed_gold_is_not_stemmed_again():
    row = (["databases"], ["databas"], "A database")
    assert score([row])["present_r@5"] == 0
    assert score([row], stemmed_references=True)["present_r@5"] == 1


def test_signatures_tell_all_rules_apart():
    options = [{"protocol": name} for name in ("default", "meng2017", "chan2019", "zhu")]
    options.append({"stemmed_references": True})
    signatures = [score_keyphrases([[]], [[]], [""], **each)["signature"] for each in options]
    assert len({signature.partition("|")[2] for signature in signatures}) == 5


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([["a"]], [], ["a"]), {}, "1 predictions, 0 references and 1 sources"),
        (([], [], []), {}, "no documents"),
        ((["a;b"], [["a"]], ["a"]), {}, "list of phrases"),
        (([["a"]], ["a;b"], ["a"]), {}, "list of phrases"),
        (([["a"]], [None], ["a"]), {}, "list of phrases"),
        (([["a"]], [["a"]], "a"), {}, "Sources must be a list"),
        (([[{"text": "a"}]], [["a"]], ["a"]), {}, "'phrase'"),
        (([["a"]], [["a"]], ["a"]), {"protocol": "meng"}, "meng2017"),
        (([["a"]], [["a"]], ["a"]), {"cutoffs": [0]}, "positive"),
        (([["a"]], [["a"]], ["a"]), {"protocol": "zhu", "cutoffs": [3]}, "no cutoffs"),
        (([["a"]], [["a"]], ["a"]), {"protocol": "zhu", "stemmed_references": True}, "exactly"),
    ],
)
def test_bad_input_is_named(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        score_keyphrases(*arguments, **options)


@given(corpora, protocols)
def test_scores_are_bounded_and_ignore_order_and_repeats(rows, protocol):
    scores = score(rows, protocol=protocol)
    assert all(0 <= value <= 1 + 1e-12 for value in scores.values())
    changed = [
        (found + [{"phrase": phrase.upper()} for phrase in found], gold[::-1], source)
        for found, gold, source in rows[::-1] * 2
    ]
    assert score(changed, protocol=protocol) == pytest.approx(scores)


@given(corpora)
def test_recall_grows_with_k_and_meets_precision_at_o(rows):
    scores = score(rows, cutoffs=[1, 3, 5])
    for kind in ("present", "absent"):
        recalls = [scores[f"{kind}_r@{k}"] for k in (1, 3, 5, "M")]
        assert recalls == sorted(recalls)
        assert scores[f"{kind}_p@O"] == scores[f"{kind}_r@O"]


@given(phrases, sources)
def test_the_gold_itself_scores_one(gold, source):
    gold = [*gold, "tide", "nowhere"]
    scores = score([(gold, gold, source | {"title": f"Tides {source['title']}"})])
    assert [scores[f"{kind}_f1@{k}"] for kind in ("present", "absent") for k in "MO"] == [1] * 4


@pytest.fixture(scope="module")
def yardstick(shared):
    return runpy.run_path(str(shared / "tools" / "score.py"))


def assert_equals_yardstick(yardstick, rows):
    expected = yardstick["score"](
        [{**source, "id": i, "keyphrases": gold} for i, (_, gold, source) in enumerate(rows)],
        {str(i): row[0] for i, row in enumerate(rows)},
    )
    scores = score(rows)
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=5.0001e-5)


@given(corpora)
def test_default_equals_the_yardstick(yardstick, rows):
    assert_equals_yardstick(yardstick, rows)


def test_default_equals_the_yardstick_on_real_text(yardstick, shared):
    documents = list(yardstick["read_rows"](str(shared / "data/pubmed/validation.jsonl.gz")))[:200]
    rows = [
        (
            row["title"].split()[:4] + other["keyphrases"] + row["keyphrases"][::2],
            row["keyphrases"],
            row,
        )
        for row, other in zip(documents, documents[::-1], strict=True)
    ]
    assert_equals_yardstick(yardstick, rows)


def test_the_evaluate_module_agrees_with_the_function():
    import evaluate

    inputs = {
        "predictions": [[], [{"phrase": "heat pump", "score": 1.0}, "grid"], ["a b"]],
        "references": [["x"], ["heat pumps", "tide"], ["a b"]],
        "sources": ["", "A heat pump", {"title": "a", "abstract": "b"}],
    }
    metric = evaluate.load(METRIC_PATH)
    assert metric.compute(**inputs) == score_keyphrases(**inputs)
    for found, gold, source in zip(*inputs.values(), strict=True):
        metric.add(prediction=found, reference=gold, sources=source)
    assert metric.compute(protocol="zhu") == score_keyphrases(**inputs, protocol="zhu")


def test_the_metric_imports_without_the_heavy_libraries():
    script = """
import sys
from keyphrase_hf import score_keyphrases
assert "nltk" not in sys.modules
assert score_keyphrases([["a"]], [["a"]], ["a"])["present_r@5"] == 1
print(*sys.modules)
"""
    heavy = {"datasets", "evaluate", "torch", "transformers"}
    assert heavy & set(python("-c", script).split()) == set()
