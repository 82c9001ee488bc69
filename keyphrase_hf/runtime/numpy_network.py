"""The forward pass of a model that reads pieces, in NumPy. A test holds it to the torch modules.

Nothing is padded. A window's own products run while its states are in the cache, and those of a
recurrence run for the whole batch. Shapes: B windows, longest first; L words in one; R prefixes.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from keyphrase_hf.search.span_search import Beam, Decoded
from keyphrase_hf.tokenization.spans import Spans
from keyphrase_hf.tokenization.token_ids import (
    BOS,
    EOS,
    FACTS,
    KIND,
    NUM_CONTROL,
    PAD,
    PHRASE,
    PIECE_FIELDS,
    PIECES,
    SEP,
    TITLE,
    UNK,
    WORD,
)
from keyphrase_hf.tokenization.windows import Window

from .dense import Dense
from .lstm import Lstm

_SHIFTS, _SIZES = np.array(PIECE_FIELDS).T
_FIRST_ROWS = _SIZES.cumsum() - _SIZES


class Encoded(NamedTuple):
    """One window."""

    ids: np.ndarray  # (L,)
    states: np.ndarray  # (L, S)
    vectors: np.ndarray  # (L, E)


class Prefixes(NamedTuple):
    """The decoder's rows: each window's empty prefix, then those of its phrases."""

    words: np.ndarray  # (R,): the last of each
    parents: np.ndarray  # (R,): the row without that word
    sizes: np.ndarray  # (R,)
    windows: list[slice]

    @classmethod
    def of(cls, beams: Sequence[Beam]) -> "Prefixes":
        rows: list[tuple[int, int, int]] = []
        roots = []
        for beam in beams:
            roots.append(root := len(rows))
            rows.append((BOS, root, 0))
            for phrase in beam:
                for size, word in enumerate(phrase, start=1):
                    rows.append((word, root if size == 1 else len(rows) - 1, size))
        words, parents, sizes = np.array(rows).T
        return cls(words, parents, sizes, [slice(*ends) for ends in pairwise([*roots, len(rows)])])


class NumpyNetwork:
    def __init__(self, weights: Mapping[str, np.ndarray], in_sequence: bool) -> None:
        """With `in_sequence`, the decoder writes all phrases as one target."""

        def table(name: str) -> np.ndarray:
            return weights[f"{name}.weight"].astype(np.float32)

        def layers(module: str, *names: str) -> Iterator[Dense]:
            for name in names:
                yield Dense(
                    weights[f"{module}.{name}.weight"], weights.get(f"{module}.{name}.bias")
                )

        self.pieces, self.in_sequence = weights["encoder.words.weight"], in_sequence
        self.features = Dense(np.hstack([table("encoder.features").T, table("encoder.likeness")]))
        self.widen, self.narrow = layers("encoder", "widen", "narrow")
        self.encoder = Lstm(weights, "encoder.rightward.{}_l0", "encoder.leftward.{}_l0")

        self.uses, self.score = weights["span_head.uses"], table("span_head.score")[0]
        self.first, self.last, self.inner = map(Dense, np.split(table("span_head.parts"), 3))
        (self.document,) = layers("span_head", "document")
        facts = table("span_head.sizes")[:, None, None] + table("span_head.counts")[:, None]
        self.span_facts = (facts + table("span_head.usage")).reshape(-1, facts.shape[-1])

        self.decoder, self.kinds = Lstm(weights, "decoder.cell.{}"), table("decoder.kinds")
        self.bridge, self.tracked_state = layers("decoder", "bridge", "tracked_state")
        self.attention, self.continuation = layers("decoder", "attention", "continuation")
        self.readout, self.gate = layers("decoder", "readout", "gate")
        self.output = Dense(weights["decoder.output_weight"], weights["decoder.output_bias"])
        self.topic, self.phrases = layers("decoder", "topic", "phrases")
        self.salience = table("decoder.salience")[0]

    def encode(self, windows: Sequence[Window]) -> list[Encoded]:
        ids = [np.array(window.input_ids) for window in windows]
        lengths, vectors = np.array(list(map(len, ids))), []
        inputs = np.ones((lengths.sum(), self.pieces.shape[1] + 1), np.float32)
        for window, rows in zip(windows, np.split(inputs, lengths.cumsum()[:-1]), strict=True):
            of_window, rows[:, :-1] = self._embed(window.token_type_ids)
            vectors.append(of_window)
        return list(map(Encoded, ids, self.encoder.both_ways(inputs, lengths), vectors))

    def _embed(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One window's word vectors, and the LSTM's inputs."""
        facts, pieces = columns[:, FACTS], columns[:, PIECES]
        used = pieces != PAD
        ids, counts = pieces[used], used.sum(1)
        rows = self.pieces.take(ids - self.phrases.size * (ids >= NUM_CONTROL), 0).astype(
            np.float32
        )
        first = counts.cumsum() - counts
        vectors = rows.take(first, 0)
        for n in range(1, counts.max()):
            longer = (counts > n).nonzero()[0]
            vectors[longer] += rows.take(first[longer] + n, 0)
        vectors *= (1 / counts).astype(np.float32)[:, None]

        # A word's facts, one-hot, then its cosines with the text and with the title.
        known = np.zeros((len(facts), _SIZES.sum() + 2), np.float32)
        hot = (facts[:, None] >> _SHIFTS & _SIZES - 1) + _FIRST_ROWS
        known[np.arange(len(facts))[:, None], hot] = 1
        norms, content = _norms(vectors), facts & KIND.bits == 0
        gists = np.array([content, content & (facts & TITLE > 0)]) / norms @ vectors
        known[:, -2:] = vectors @ gists.T / (norms[:, None] * _norms(gists))
        inputs = self.features(known)
        inputs += vectors
        inputs += self.narrow(_relu(self.widen(inputs)))
        return vectors, inputs

    def score_spans(self, encoded: Sequence[Encoded], spans: Sequence[Spans]) -> list[np.ndarray]:
        probs = []
        for (_, states, _), of in zip(encoded, spans, strict=True):
            # A third of the words, such as "of", neither start nor end a span.
            edges, ends = np.zeros(len(states), bool), of.starts + of.sizes - 1
            edges[of.starts] = edges[ends] = True
            rows = edges.cumsum() - 1
            at_edges = states[edges]
            first, last, inner = self.first(at_edges), self.last(at_edges), self.inner(states)
            first += self.document(_mean(states))
            sums = np.empty((of.sizes.max(initial=1), *inner.shape), np.float32)  # by size, start
            sums[0] = inner
            for n in range(1, len(sums)):  # cumsum is several times slower
                np.add(sums[n - 1, :-n], inner[n:], out=sums[n, :-n])
            hidden = sums[of.sizes - 1, of.starts]
            hidden *= (1 / of.sizes).astype(np.float32)[:, None]
            hidden += first.take(rows[of.starts], 0)
            hidden += last.take(rows[ends], 0)
            uses = self.uses.take(of.phrase_ids, mode="clip")
            hidden += self.span_facts.take(of.facts(uses), 0)
            probs.append(_softmax(_relu(hidden) @ self.score))
        return probs

    def decode(self, encoded: Sequence[Encoded], phrases: Sequence[Beam]) -> Decoded:
        rows = Prefixes.of(phrases)
        places = [  # (R, L): where the text has each row's word
            (window.ids == rows.words[at, None]).astype(np.float32)
            for window, at in zip(encoded, rows.windows, strict=True)
        ]
        inputs, hidden = self._read(encoded, rows, places)

        ends = [EOS, SEP] if self.in_sequence else [EOS]  # another phrase may follow
        queries = self.attention(hidden)
        follows = self.continuation(hidden)
        context, (on_word, on_end) = np.empty_like(queries), np.empty((2, len(hidden)))
        for (ids, states, _), at, marks in zip(encoded, rows.windows, places, strict=True):
            scores = queries[at] @ states.T
            scores[:, 1:] += follows[at] * marks[:, :-1]
            attention = _softmax(scores)
            context[at] = attention @ states
            on_word[at] = np.einsum("rl,rl->r", attention[rows.parents[at] - at.start], marks)
            on_end[at] = attention @ (ids[:, None] == ends).sum(1, np.float32)

        features = np.tanh(self.readout(np.hstack([hidden, context])))
        kinds = self.output(features)
        kinds[rows.sizes > 0, PHRASE] = -np.inf
        gate = self.gate(np.hstack([context, hidden, inputs]))
        generate, copy = _softmax(np.hstack([gate, np.zeros_like(gate)])).T
        generated = generate[:, None] * _softmax(kinds)

        # A phrase is its rows' words, each copied from the row before, and then an end.
        is_last = np.append(rows.sizes[1:] <= 1, True)
        log_probs = np.log(copy[rows.parents] * on_word + 1e-37)
        end = copy * on_end + generated[:, ends].sum(1)
        log_probs += is_last * np.log(end + 1e-37)
        starts = (rows.sizes <= 1).nonzero()[0]
        roots = (rows.sizes[starts] == 0).nonzero()[0]
        copied = [part[1:] for part in np.split(np.add.reduceat(log_probs, starts), roots[1:])]
        instead = np.column_stack([generated[:, [PHRASE, UNK]], end])[starts[roots]]
        return Decoded(copied, instead, self._known(encoded))

    def _read(
        self, encoded: Sequence[Encoded], rows: Prefixes, places: Sequence[np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The decoder's inputs, and its states after them."""
        tracked = [
            marks @ window.states / marks.sum(1, keepdims=True).clip(min=1)
            for window, marks in zip(encoded, places, strict=True)
        ]
        inputs = self.tracked_state(np.concatenate(tracked))
        inputs += self.kinds[np.where(rows.sizes, WORD, BOS)]

        half = self.encoder.size
        summaries = [(window.states[-1, :half], window.states[0, half:]) for window in encoded]
        bridged = self.bridge(np.reshape(summaries, (len(encoded), -1)))
        hidden, cell = np.zeros((2, 1, len(inputs), self.decoder.size), np.float32)
        hidden[0, rows.sizes == 0] = np.tanh(bridged)
        given = np.hstack([inputs, np.ones_like(inputs[:, :1])]) @ self.decoder.from_input
        for size in range(rows.sizes.max() + 1):
            at = (rows.sizes == size).nonzero()[0]
            before = hidden[:, rows.parents[at]], cell[:, rows.parents[at]]
            hidden[:, at], cell[:, at] = self.decoder.step(given[:, :, at], *before)
        return inputs, hidden[0]

    def _known(self, encoded: Sequence[Encoded]) -> np.ndarray:
        """(B, V): each known phrase's share, by a window's topic."""
        gists, meanings = [], []
        for _, states, vectors in encoded:
            salience = _softmax(states @ self.salience)
            gists.append(salience @ states)
            meanings.append(salience @ vectors)
        topics = self.topic(np.array(gists)) + meanings
        shares = self.phrases(topics)
        for row in shares:  # which fits the cache
            _softmax(row)
        return shares


def _mean(rows: np.ndarray) -> np.ndarray:
    return np.full((1, len(rows)), 1 / len(rows), np.float32) @ rows


def _softmax(values: np.ndarray) -> np.ndarray:
    """In place."""
    values -= values.max(-1, keepdims=True, initial=-np.inf)
    np.exp(values, out=values)
    values /= values.sum(-1, keepdims=True)
    return values


def _relu(values: np.ndarray) -> np.ndarray:
    return values.clip(0, np.inf, out=values)  # twice as quick as maximum


def _norms(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors), 1e-24))
