"""Fits the output rows of the user's labels alone, before the whole model is trained.

A few dozen gentle steps cannot teach a new label, and stronger ones would harm the other weights.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from keyphrase_hf.models.generation.torch_network import padded
from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL

PENALTY = 0.5  # on the squared change of the rows, against the summed loss of all labels
_STEPS, _BATCH, _RATE = 150, 256, 0.05


def fit_labels(
    model: Any, tokenizer: Any, documents: Sequence[Mapping[str, Any]], tokens: Sequence[int]
) -> None:
    """A softmax regression for the phrases `tokens`, with all other known phrases as one class."""
    layer, rows = model.decoder.phrases, torch.tensor(tokens) - NUM_CONTROL
    topics, others, classes = _describe(model, tokenizer, documents, tokens)
    start = torch.cat([layer.weight[rows], layer.bias[rows, None]], 1).detach()
    change = torch.zeros_like(start, requires_grad=True)
    optimiser = torch.optim.Adam([change], _RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, _STEPS)
    for _ in range(_STEPS):
        batch = torch.randperm(len(topics))[:_BATCH]
        scores = F.pad(topics[batch], (0, 1), value=1) @ (start + change).T
        log_probs = torch.cat([scores, others[batch, None]], 1).log_softmax(1)
        pairs = [(i, label) for i, at in enumerate(batch.tolist()) for label in classes[at]]
        loss = -log_probs[tuple(torch.tensor(pairs, dtype=torch.long).view(-1, 2).T)].sum()
        optimiser.zero_grad()
        (loss / len(batch) + PENALTY * change.square().sum() / len(topics)).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        layer.weight[rows] += change[:, :-1]
        layer.bias[rows] += change[:, -1]


@torch.no_grad()
def _describe(
    model: Any, tokenizer: Any, documents: Sequence[Mapping[str, Any]], tokens: Sequence[int]
) -> tuple[Tensor, Tensor, list[list[int]]]:
    """Each document's input to the layer, the other phrases' score, and its labels' classes."""
    reader, numbers = tokenizer.reader, {token: i for i, token in enumerate(tokens)}
    rows = torch.tensor(tokens) - NUM_CONTROL
    topics, others, classes = [], [], []

    def record(layer: Any, inputs: tuple[Tensor], scores: Tensor) -> None:
        topics.append(inputs[0].float())
        others.append(scores.float().index_fill(1, rows, -1e4).logsumexp(1))

    with model.eval().decoder.phrases.register_forward_hook(record):
        for chunk in chunks(documents, 16):
            texts = reader.read(chunk)
            size = tokenizer.model_max_length - 1
            windows = [reader.windows(text, size, cut=True)[0] for text in texts]
            model.decoder.remember(model.encoder(**padded(windows, model.device)))
            for document, text in zip(chunk, texts, strict=True):
                known = reader.lexicon.ids(code := text.language.code)
                keys = dict.fromkeys(reader.key(label, code) for label in document["keyphrases"])
                classes.append([numbers.get(known[k], len(tokens)) for k in keys if k in known])
    return torch.cat(topics), torch.cat(others), classes
