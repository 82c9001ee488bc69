"""Fits the weights in keyphrase_hf/models/concept_weights.py, on validation documents alone.

    python examples/fit_concept_weights.py DATA

DATA is the folder that benchmarks/vocabularies.py reads. Abstracts (Inspec) and whole reports
(FAO) are fitted together, so that one set of weights serves both.
"""

import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from keyphrase_hf import DEFAULT_MODEL, read_documents
from keyphrase_hf.hub.checkpoint import open_search
from keyphrase_hf.indexing.indexer import gather, log_odds
from keyphrase_hf.schema.options import Options
from keyphrase_hf.text.matching import match_key

FOLDS, K = 4, 5
REPORT_WEIGHT = 4  # there are 15 abstracts to a report
LEARNT = ["untrained", "votes"]


class Case(NamedTuple):
    features: dict[str, np.ndarray]
    right: np.ndarray
    num_gold: int
    weight: float


def cases(file: Path, weight: float = 1, **options: Any) -> list[Case]:
    documents, found = list(read_documents(file)), []
    gathered = gather(open_search(DEFAULT_MODEL), documents, Options.of(**options))
    for document, (index, _, evidence) in zip(documents, gathered, strict=True):
        gold = set(map(match_key, document["keyphrases"]))
        right = [match_key(index.shown[concept]) in gold for concept in evidence.concepts]
        found.append(Case(evidence.features, np.array(right), len(gold), weight))
    return found


def fit(seen: list[Case], names: list[str]) -> dict[str, float]:
    inputs = np.array([np.concatenate([case.features[name] for case in seen]) for name in names]).T
    weights = np.concatenate([np.full(len(case.right), case.weight) for case in seen])
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(inputs, np.concatenate([case.right for case in seen]), weights)
    values = [*model.coef_[0], *model.intercept_]
    return {name: round(float(v), 2) for name, v in zip([*names, "bias"], values, strict=True)}


def f1(case: Case, weights: dict[str, float]) -> float:
    best = np.argsort(-log_odds(case.features, weights))[:K]
    return 2 * case.right[best].sum() / (K + case.num_gold)


def report(name: str, corpora: list[list[Case]], names: list[str]) -> dict[str, float]:
    folds = [
        fit([case for of in corpora for i, case in enumerate(of) if i % FOLDS != fold], names)
        for fold in range(FOLDS)
    ]
    held_out = [np.mean([f1(c, folds[i % FOLDS]) for i, c in enumerate(of)]) for of in corpora]
    weights = fit([case for of in corpora for case in of], names)
    print(f"{name} = {weights}  # F1@{K}, cross-validated: {np.round(held_out, 3)}")
    return weights


def main(data: Path) -> None:
    terms, abstracts = data / "inspec-terms.tsv", data / "inspec-validation.jsonl.gz"
    agrovoc, reports = data / "agrovoc.rdf.gz", data / "fao-validation.jsonl.gz"
    corpora = [
        cases(abstracts, vocabulary=terms),
        cases(reports, REPORT_WEIGHT, vocabulary=agrovoc),
    ]
    untrained = report("UNTRAINED", corpora, list(corpora[0][0].features))
    trained = cases(abstracts, vocabulary=terms, train=data / "inspec-train.jsonl.gz")
    for case in trained:
        case.features["untrained"] = log_odds(case.features, untrained)
    report("TRAINED", [trained], LEARNT)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
