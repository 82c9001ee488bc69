"""Fits the weights in keyphrase_hf/indexing/weights.py, on validation documents alone.

    python examples/fit_concept_weights.py DATA [--encoder NAME --german FILE]

DATA is the folder that benchmarks/vocabularies.py reads. Abstracts (Inspec) and whole reports
(FAO) are fitted together, so that one set of weights serves both. The others build on that one:
copy it into the source, and run again.

Across languages there is no gold standard. So with STW's English labels alone, the German
documents learn to give the scores that its German labels give.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from keyphrase_hf import DEFAULT_MODEL, find_keyphrases, read_documents
from keyphrase_hf.hub.checkpoint import Checkpoint
from keyphrase_hf.hub.numpy_loading import open_search
from keyphrase_hf.indexing.indexer import gather, log_odds
from keyphrase_hf.schema.options import Options
from keyphrase_hf.schema.vocabulary import Vocabulary, open_vocabulary
from keyphrase_hf.text.matching import match_key

FOLDS, K = 4, 5
REPORT_WEIGHT = 4  # there are 15 abstracts to a report
MEASURED = 100  # German documents that are left for benchmarks/vocabularies.py
MEANT = ["meant", "translation"]


class Case(NamedTuple):
    features: dict[str, np.ndarray]
    right: np.ndarray  # or the chance of it
    num_gold: int
    weight: float


def gathered(documents: list[Any], **options: Any) -> Any:
    search = open_search(Checkpoint(DEFAULT_MODEL))
    return zip(documents, gather(search, documents, Options.of(**options)), strict=True)


def cases(file: Path, weight: float = 1, **options: Any) -> list[Case]:
    found = []
    for document, (reading, evidence) in gathered(list(read_documents(file)), **options):
        gold = set(map(match_key, document["keyphrases"]))
        right = [match_key(reading.index.shown[concept]) in gold for concept in evidence.concepts]
        found.append(Case(evidence.features, np.array(right, bool), len(gold), weight))
    return found


def translated_cases(file: Path, thesaurus: Path, encoder: str) -> list[Case]:
    documents, whole = list(read_documents(file))[MEASURED:], open_vocabulary(thesaurus)
    english = Vocabulary([concept.only_in("en") for concept in whole.concepts])
    lists, found = find_keyphrases(documents, vocabulary=whole, top_k=None), []
    pairs = gathered(documents, vocabulary=english, encoder=encoder)
    for keyphrases, (_, (reading, evidence)) in zip(lists, pairs, strict=True):
        scores = {keyphrase["concept"]: keyphrase["score"] for keyphrase in keyphrases}
        right = [scores.get(whole.concepts[concept].id, 0) for concept in evidence.concepts]
        if reading.foreign:
            found.append(Case(evidence.features, np.array(right), K, 1))
    return found


def fit(seen: list[Case], names: list[str]) -> dict[str, float]:
    inputs = np.array([np.concatenate([case.features[name] for case in seen]) for name in names]).T
    weights = np.concatenate([np.full(len(case.right), case.weight) for case in seen])
    model = LogisticRegression(solver="newton-cholesky")
    right = np.concatenate([case.right for case in seen])
    shares = np.concatenate([weights * right, weights * (1 - right)])
    model.fit(np.tile(inputs, (2, 1)), np.repeat([1, 0], len(right)), shares)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder")
    parser.add_argument("--german", type=Path, help="documents, which need no keyphrases")
    args = parser.parse_args()
    terms, abstracts = args.data / "inspec-terms.tsv", args.data / "inspec-validation.jsonl.gz"
    if args.encoder:
        encoded = cases(abstracts, vocabulary=terms, encoder=args.encoder)
        report("ENCODED", [encoded], ["by_words", *MEANT])
        german = translated_cases(args.german, args.data / "stw.ttl.gz", args.encoder)
        report("TRANSLATED", [german], MEANT)
        return
    agrovoc, reports = args.data / "agrovoc.rdf.gz", args.data / "fao-validation.jsonl.gz"
    corpora = [
        cases(abstracts, vocabulary=terms),
        cases(reports, REPORT_WEIGHT, vocabulary=agrovoc),
    ]
    report("UNTRAINED", corpora, [n for n in corpora[0][0].features if n != "odds"])
    trained = cases(abstracts, vocabulary=terms, train=args.data / "inspec-train.jsonl.gz")
    report("TRAINED", [trained], ["untrained", "votes", "both", "uses"])


if __name__ == "__main__":
    main()
