"""Fits the ranker: a perceptron, by the likelihood of which candidates the labellers chose."""

import multiprocessing
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from data_mix import Row
from ranker_lessons import Lesson, category_lessons, own_lessons, plain_lessons, unseen_documents
from threadpoolctl import threadpool_limits
from torch import nn

from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.proposals import by_language
from keyphrase_hf.search.ranker import Ranker, as_matrix
from keyphrase_hf.search.span_search import SpanSearch
from keyphrase_hf.search.windowed import search_windows
from keyphrase_hf.tokenization.phrase_stems import keys_of
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.tally import Tally

HIDDEN, EPOCHS, BATCH, RATE, DECAY = (64, 32), 6, 2048, 4e-3, 0.1
BARS = (0.08, 0.025)  # of an absent phrase and a present one; chosen on validation files
_search: SpanSearch


class Case(NamedTuple):
    """Some documents' candidates."""

    names: tuple[str, ...]
    features: np.ndarray  # (N, F)
    chosen: np.ndarray  # (N,)
    weight: float


def fit_in_stages(
    save: Callable[..., SpanSearch], data: Path, mix: Sequence[Row], jobs: int
) -> None:
    """`save` adds tables to the checkpoint. Self-learning needs a first ranker, for its labels."""
    unseen, search = unseen_documents(data, mix), save()
    labelled = [*own_lessons(unseen, mix, labelled=True), *category_lessons(data, unseen, mix)]
    cases = cases_of(search, [*plain_lessons(unseen), *labelled], jobs)
    search.ranker = Ranker(fit_ranker(cases[::3]))
    cases += cases_of(search, own_lessons(unseen, mix, labelled=False), jobs)
    save(ranker=fit_ranker(cases))


def cases_of(search: SpanSearch, lessons: Iterable[Lesson], jobs: int) -> list[Case]:
    global _search
    _search = search
    parts = [it._replace(documents=part) for it in lessons for part in chunks(it.documents, 150)]
    with threadpool_limits(1), multiprocessing.get_context("fork").Pool(jobs) as pool:
        return list(chain.from_iterable(pool.map(_cases, parts, 1)))


def _cases(lesson: Lesson) -> list[Case]:
    options, cases = Options.of(style=lesson.style, train=lesson.train), []
    texts = _search.reader.read(lesson.documents)
    found = search_windows(_search, _search.windows(texts, options), options)
    for code, at, proposals in by_language(texts, found):
        phrases, features = _search.describe(proposals, options)
        documents = [lesson.documents[i] for i in at]
        readers = np.array([document.get("readers", 0) for document in documents])
        features = {"readers": readers[phrases.owners]} | features
        gold = _gold(documents, _search.reader, code)
        chosen, names = gold.find(phrases.owners, phrases.keys) >= 0, tuple(features)
        matrix = as_matrix(features, names).astype(np.float16)
        cases.append(Case(names, matrix, chosen, lesson.weight))
    return cases


def _gold(documents: Sequence[Row], reader: PieceReader, code: str) -> Tally:
    lists = [{*d["keyphrases"], *d.get("forms", ())} for d in documents]
    keys = keys_of(" ".join(reader.key(label, code)) for labels in lists for label in labels)
    return Tally(np.arange(len(lists)).repeat(list(map(len, lists))), keys)


def fit_ranker(cases: Sequence[Case]) -> dict[str, np.ndarray]:
    """The features of `train` come last, and are 0 without it."""
    names = max((case.names for case in cases), key=len)
    padded = [np.pad(c.features, [(0, 0), (0, len(names) - len(c.names))]) for c in cases]
    inputs = torch.from_numpy(np.concatenate(padded))
    targets = torch.from_numpy(np.concatenate([case.chosen for case in cases])).float()
    weights = torch.cat([torch.full([len(case.chosen)], float(case.weight)) for case in cases])
    spread, mean = torch.std_mean(inputs[::7].float(), 0)
    spread = spread.clamp(min=0.2)

    torch.manual_seed(0)
    layers = [nn.Linear(*sizes) for sizes in zip([len(names), *HIDDEN], [*HIDDEN, 1], strict=True)]
    network = nn.Sequential(*[part for layer in layers for part in (layer, nn.ReLU())][:-1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    batches = [at for _ in range(EPOCHS) for at in torch.randperm(len(inputs)).split(BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, len(batches), pct_start=0.1)
    for at in batches:
        odds = network((inputs[at] - mean) / spread)[:, 0]
        nn.functional.binary_cross_entropy_with_logits(odds, targets[at], weights[at]).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()

    with torch.no_grad():  # so that it takes the features as they come
        layers[0].weight /= spread
        layers[0].bias -= layers[0].weight @ mean
    tables = {"least": inputs.amin(0), "most": inputs.amax(0), "bars": torch.tensor(BARS)}
    for i, layer in enumerate(layers):
        tables |= {f"weight.{i}": layer.weight.T, f"bias.{i}": layer.bias}
    arrays = {name: table.detach().float().contiguous().numpy() for name, table in tables.items()}
    return arrays | {"features": np.frombuffer(" ".join(names).encode(), np.uint8)}
