"""Scores every short span of a document in one pass. After BERT-JointKPE (Sun et al. 2021)."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from keyphrase_hf.models.configuration_keyphrase import KeyphraseConfig
from keyphrase_hf.models.layers.encoder import EncoderOutput
from keyphrase_hf.tokenization.spans import BUCKETS, Spans
from keyphrase_hf.tokenization.token_ids import EOS, MAX_SPAN, PAD, SEP, SPACE, SPANS

SPELLING_WEIGHT = 0.25  # of the loss, for the spans with the label's very words


class GoldSpans(NamedTuple):
    """Where K present labels are."""

    spans: np.ndarray  # into S: each span with the words of a label
    labels: np.ndarray  # into K, for each of those
    phrases: np.ndarray  # (K,), into G
    windows: np.ndarray  # (K,)


class SpanHead(nn.Module):
    """A span is its first state, its last, their mean, its facts and the document's summary."""

    def __init__(self, config: KeyphraseConfig) -> None:
        super().__init__()
        source, size = 2 * config.encoder_size, config.embedding_size
        self.feature_dropout = config.feature_dropout
        self.parts = nn.Linear(source, 3 * size, bias=False)
        self.document = nn.Linear(source, size)
        self.sizes, self.counts, self.usage = (
            nn.Embedding(count, size) for count in (MAX_SPAN, BUCKETS, BUCKETS)
        )
        self.score = nn.Linear(size, 1, bias=False)
        # How many training documents each token labelled. The last entry is for all other spans.
        self.uses = nn.Buffer(torch.zeros(config.num_generated + 1, dtype=torch.int32))

    def forward(
        self, encoded: EncoderOutput, spans: Spans, gold: GoldSpans | None = None
    ) -> Tensor:
        """(S,) log-probabilities, under one softmax for each document."""
        states = encoded.last_hidden_state
        batch, length, _ = states.shape
        mask = (encoded.source_ids != PAD).to(states.dtype)[:, None]
        # Not in autocast's precision: a span's sum is the difference of two large totals.
        first, last, inner = self.parts(states).to(self.parts.weight.dtype).chunk(3, -1)
        first = first + self.document(mask @ states / mask.sum(-1, keepdim=True))
        totals = inner.cumsum(1)
        facts = self.sizes.weight[:, None, None] + self.counts.weight[:, None] + self.usage.weight
        tables = [first, last, totals, totals - inner, facts]

        # One weighted sum of five rows a span.
        start = spans.windows * length + spans.starts
        end = start + spans.sizes - 1
        rows = np.stack([start, end, end, start, spans.facts(self._uses(spans, gold))], 1)
        weights = np.ones(rows.shape, np.float32)
        weights[:, 2], weights[:, 3] = 1 / spans.sizes, -1 / spans.sizes
        table = torch.cat([table.flatten(0, -2) for table in tables])
        hidden = F.embedding_bag(
            _on(states, rows + np.arange(len(tables)) * batch * length),
            table,
            per_sample_weights=_on(states, weights).to(table.dtype),
            mode="sum",
        )
        cells = _on(states, start * MAX_SPAN + spans.sizes - 1)
        grid = torch.full([batch * length * MAX_SPAN], -1e30, device=states.device)
        grid = grid.index_copy(0, cells, self.score(hidden.relu()).squeeze(1).float())
        return grid.view(batch, -1).log_softmax(1).flatten().index_select(0, cells)

    def loss(self, encoded: EncoderOutput, spans: Spans, gold: GoldSpans) -> Tensor:
        """A label's spans add up. Each label weighs one over the root of its document's number."""
        probs = self(encoded, spans, gold).exp()
        by_phrase = probs.new_zeros(len(spans.counts)).index_add(
            0, _on(probs, spans.phrases), probs
        )
        by_spelling = probs.new_zeros(len(gold.phrases)).index_add(
            0, _on(probs, gold.labels), probs[_on(probs, gold.spans)]
        )
        likelihood = torch.lerp(
            (by_phrase[_on(probs, gold.phrases)] + 1e-20).log(),
            (by_spelling + 1e-20).log(),
            SPELLING_WEIGHT,
        )
        weights = _on(probs, np.bincount(gold.windows)[gold.windows].astype(np.float32) ** -0.5)
        return -(weights * likelihood).sum() / weights.sum().clamp(min=1)

    def _uses(self, spans: Spans, gold: GoldSpans | None) -> np.ndarray:
        uses = self.uses.cpu().numpy()
        uses = uses[spans.phrase_ids.clip(max=len(uses) - 1)]
        if self.training and gold is not None:
            uses[gold.phrases] -= 1  # as if unseen: the document itself was counted
            lost = (torch.rand(spans.windows.max(initial=0) + 1) < self.feature_dropout).numpy()
            uses[spans.phrases[lost[spans.windows]]] = 0
        return uses


def find_spans(encoded: EncoderOutput, labels: Tensor) -> tuple[Spans, GoldSpans]:
    columns = encoded.columns[..., SPANS].cpu().numpy()
    spans = Spans.of(columns)
    numbers = np.full(columns.shape, -1)
    numbers[spans.windows, spans.starts, spans.sizes - 1] = np.arange(len(spans.starts))
    found: list[list[int]] = []
    for window, ids in enumerate(encoded.source_ids.tolist()):
        row = [token for token in labels[window].tolist() if token > PAD and token != SPACE]
        for between, group in groupby(row, (SEP, EOS).__contains__):
            words = list(group)
            if not between and len(words) <= MAX_SPAN:
                starts = (i for i, token in enumerate(ids) if token == words[0])
                at = [i for i in starts if ids[i : i + len(words)] == words]
                found.append([n for n in numbers[window, at, len(words) - 1].tolist() if n >= 0])
    found = list(filter(None, found))
    first = np.array([of_label[0] for of_label in found], int)
    return spans, GoldSpans(
        np.array([span for of_label in found for span in of_label], int),
        np.arange(len(found)).repeat(np.array(list(map(len, found)), int)),
        spans.phrases[first],
        spans.windows[first],
    )


def _on(like: Tensor, values: np.ndarray) -> Tensor:
    return torch.from_numpy(values).to(like.device)
