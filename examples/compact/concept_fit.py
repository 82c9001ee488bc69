"""Fits the weights of a concept's evidence, on validation documents alone.

Abstracts (Inspec) and whole reports (FAO) are fitted together, so that one set of weights serves
both. Across languages there is no gold standard, so with STW's English labels alone, German
documents learn to give the scores that its German labels give.
"""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from keyphrase_hf import read_documents
from keyphrase_hf.finder import find
from keyphrase_hf.indexing.indexer import gather
from keyphrase_hf.indexing.weights import log_odds
from keyphrase_hf.schema.options import Options
from keyphrase_hf.schema.vocabulary import Vocabulary, open_vocabulary
from keyphrase_hf.search.span_search import SpanSearch
from keyphrase_hf.text.matching import match_key

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FOLDS, K = 4, 5
REPORT_WEIGHT = 4  # there are 15 abstracts to a report
MEASURED = 100  # German documents that are left for benchmarks/vocabularies.py
MEANT = ["meant", "translation"]
logger = logging.getLogger(__name__)

Weights = dict[str, np.ndarray]


class Case(NamedTuple):
    features: dict[str, np.ndarray]
    right: np.ndarray  # or the chance of it
    num_gold: int
    weight: float


def fit_concepts(save: Callable[..., SpanSearch], data: Path) -> None:
    """`save` adds tables to the checkpoint. The later stages build on the first one's odds."""
    folder, search = data / "vocabularies", save(concepts={})
    terms, abstracts = folder / "inspec-terms.tsv", folder / "inspec-validation.jsonl.gz"
    agrovoc, reports = folder / "agrovoc.rdf.gz", folder / "fao-validation.jsonl.gz"
    corpora = [
        cases(search, abstracts, vocabulary=terms),
        cases(search, reports, REPORT_WEIGHT, vocabulary=agrovoc),
    ]
    weights = fitted("untrained", corpora, [n for n in corpora[0][0].features if n != "odds"])

    search = save(concepts=weights)
    trained = cases(search, abstracts, vocabulary=terms, train=folder / "inspec-train.jsonl.gz")
    weights |= fitted("trained", [trained], ["untrained", "votes", "both", "uses"])
    encoded = cases(search, abstracts, vocabulary=terms, encoder=ENCODER)
    weights |= fitted("encoded", [encoded], ["by_words", *MEANT])
    german = data / "languages/de-validation.jsonl.gz"
    weights |= fitted("translated", [translated_cases(search, german, folder)], MEANT)
    save(concepts=weights)


def cases(search: SpanSearch, file: Path, weight: float = 1, **options: Any) -> list[Case]:
    documents, found = list(read_documents(file)), []
    gathered = gather(search, documents, Options.of(**options))
    for document, (reading, evidence) in zip(documents, gathered, strict=True):
        gold = set(map(match_key, document["keyphrases"]))
        right = [match_key(reading.index.shown[concept]) in gold for concept in evidence.concepts]
        found.append(Case(evidence.features, np.array(right, bool), len(gold), weight))
    return found


def translated_cases(search: SpanSearch, file: Path, folder: Path) -> list[Case]:
    documents, whole = list(read_documents(file))[MEASURED:], open_vocabulary(folder / "stw.ttl.gz")
    english = Vocabulary([concept.only_in("en") for concept in whole.concepts])
    lists, found = find(search, documents, Options(None, vocabulary=whole)), []
    gathered = gather(search, documents, Options(vocabulary=english, encoder=ENCODER))
    for keyphrases, (reading, evidence) in zip(lists, gathered, strict=True):
        scores = {keyphrase["concept"]: keyphrase["score"] for keyphrase in keyphrases}
        right = [scores.get(whole.concepts[concept].id, 0) for concept in evidence.concepts]
        if reading.foreign:
            found.append(Case(evidence.features, np.array(right), K, 1))
    return found


def fitted(stage: str, corpora: list[list[Case]], names: list[str]) -> Weights:
    folds = [
        _fit(stage, [c for of in corpora for i, c in enumerate(of) if i % FOLDS != fold], names)
        for fold in range(FOLDS)
    ]
    scores = [[_f1(c, folds[i % FOLDS], stage) for i, c in enumerate(of)] for of in corpora]
    means = ", ".join(f"{np.mean(of_corpus):.3f}" for of_corpus in scores)
    logger.info(f"Concepts, {stage}: F1@{K} is {means}, cross-validated.")
    return _fit(stage, [case for of in corpora for case in of], names)


def _fit(stage: str, seen: list[Case], names: list[str]) -> Weights:
    inputs = np.array([np.concatenate([case.features[name] for case in seen]) for name in names]).T
    weights = np.concatenate([np.full(len(case.right), case.weight) for case in seen])
    model = LogisticRegression(solver="newton-cholesky")
    right = np.concatenate([case.right for case in seen])
    shares = np.concatenate([weights * right, weights * (1 - right)])
    model.fit(np.tile(inputs, (2, 1)), np.repeat([1, 0], len(right)), shares)
    values = np.append(model.coef_[0], model.intercept_)[:, None]
    return {f"{stage}.{name}": v for name, v in zip([*names, "bias"], values, strict=True)}


def _f1(case: Case, weights: Weights, stage: str) -> float:
    best = np.argsort(-log_odds(case.features, weights, stage))[:K]
    return 2 * case.right[best].sum() / (K + case.num_gold)
