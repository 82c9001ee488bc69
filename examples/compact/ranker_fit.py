"""Fits the ranker: a perceptron, by the likelihood of which candidates the labellers chose."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from data_mix import Row
from ranker_lessons import Lesson, own_lessons, plain_lessons, unseen_documents
from torch import nn

from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.proposals import Proposals
from keyphrase_hf.search.ranker import as_matrix
from keyphrase_hf.search.span_search import SpanSearch
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.search.windowed import search_windows

HIDDEN, EPOCHS, BATCH, RATE, DECAY = (64, 32), 6, 2048, 4e-3, 0.1
BARS = (0.09, 0.025)  # of an absent phrase and a present one; chosen on validation files


class Case(NamedTuple):
    """One document's candidates."""

    names: tuple[str, ...]
    features: np.ndarray  # (N, F)
    chosen: np.ndarray  # (N,)
    weight: float


def fit_in_stages(save: Callable[..., SpanSearch], data: Path, mix: Sequence[Row]) -> None:
    """`save` adds tables to the checkpoint. Self-learning needs a first ranker, for its labels."""
    unseen = unseen_documents(data, mix)
    cases = cases_of(save(), [*plain_lessons(unseen), *own_lessons(unseen, mix, labelled=True)])
    cases += cases_of(save(ranker=fit_ranker(cases)), own_lessons(unseen, mix, labelled=False))
    save(ranker=fit_ranker(cases))


def cases_of(search: SpanSearch, lessons: Iterable[Lesson]) -> list[Case]:
    cases = []
    for lesson in lessons:
        options = Options.of(style=lesson.style, train=lesson.train)
        for documents in chunks(lesson.documents, 120):
            texts = search.reader.read(documents)
            found = search_windows(search, search.windows(texts, options), options)
            for document, text, of_text in zip(documents, texts, found, strict=True):
                speller = TextSpeller(text, search.reader)
                words, features = search.describe(Proposals.of(text, of_text), speller, options)
                if words:
                    gold = set(map(speller.key, document["keyphrases"] + document.get("forms", [])))
                    names, chosen = tuple(features), np.array([key in gold for key in words])
                    matrix = as_matrix(features, names).astype(np.float16)
                    cases.append(Case(names, matrix, chosen, lesson.weight))
    return cases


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
