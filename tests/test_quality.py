"""Floors under the bundled model, on validation files. The model card has its real figures."""

from itertools import islice, permutations

import pytest

from keyphrase_hf import find_keyphrases, read_documents, score_keyphrases
from keyphrase_hf.text.matching import match_key


def documents(shared, name):
    return list(islice(read_documents(shared / "data" / f"{name}.jsonl.gz"), 200))


def f1(found, gold):
    return score_keyphrases(found, [d["keyphrases"] for d in gold], gold)["present_f1@5"]


@pytest.mark.parametrize(
    ("name", "floor"),
    [
        ("cs/validation", 0.33),
        ("pubmed/validation", 0.38),
        ("fields/validation", 0.32),
        ("web/validation", 0.33),
        ("everyday/validation", 0.48),
        ("languages/ar-validation", 0.25),
        ("languages/fr-validation", 0.34),
        ("languages/zh-validation", 0.27),
    ],
)
def test_present_f1(shared, name, floor):
    gold = documents(shared, name)
    style = "tags" if name.startswith("web") else None
    assert f1(find_keyphrases(gold, top_k=50, diversity=0, style=style), gold) >= floor


def test_few_top_fives_hold_a_phrase_inside_another(shared):
    lists = find_keyphrases(documents(shared, "cs/validation"), top_k=5)
    keys = [[f" {' '.join(match_key(k['phrase']))} " for k in found] for found in lists]
    nested = [any(part in whole for part, whole in permutations(five, 2)) for five in keys]
    assert sum(nested) <= 0.1 * len(nested)
