"""Fits the tables of `keyphrase_hf.text.forms`: each language's edits, a dictionary, weights."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from form_examples import (
    ARTICLES,
    GIVEN,
    LABELS,
    TREEBANK,
    Passage,
    Row,
    from_labels,
    from_treebank,
    given,
    with_articles,
    written_rows,
)
from treebank_forms import shared_letters

from keyphrase_hf.text import forms
from keyphrase_hf.text.forms import CUT, FRONT, MOST_CHOICES, OTHER, Edit, Inflection
from keyphrase_hf.tokenization.piece_reader import PieceReader

LEAST_INFLECTED = 15  # phrases, for a language to be given edits
TREEBANK_ONLY = {"da"}  # it has no `forms`, and inflects as Swedish does
MOST_EXAMPLES = 5000  # of a language, from each source but its `forms`
DICTIONARY_BYTES = 1_380_000
LEAST_PROBABILITY = 0.5, 0.62, 0.8, 0.85  # of a form, by `Lattice.doubts`
# The chance of an example's form being wrong: it is given up where the model finds it less likely.
NOISE = {GIVEN: 0.0, TREEBANK: 0.02, ARTICLES: 0.02, LABELS: 0.1}
WEIGHT = {GIVEN: 1.0, TREEBANK: 0.5, ARTICLES: 0.5, LABELS: 0.4}
EPOCHS, BATCH, DROPOUT = 5, 32, 0.25  # of a word's facts, so that the links learn too
RATES = 0.12, 0.25  # for the words and for the links


class Encoded(NamedTuple):
    """An example. The fields of a batch are arrays, with one more axis and the choices padded."""

    words: Any  # (size, choices, facts)
    links: Any  # (size - 1, choices, choices, facts)
    offered: np.ndarray  # (size, choices)
    right: Any  # (size,)
    noise: Any
    weight: Any


def fit_forms(
    documents: Sequence[Row], labelled: Sequence[Row], treebanks: Path, reader: PieceReader
) -> dict[str, np.ndarray]:
    """`documents` have `forms`, and `labelled` only keyphrases."""
    chance, tables = random.Random(0), {}
    examples: list[Encoded] = []
    bits = np.zeros(8 * DICTIONARY_BYTES, bool)
    for code, passages in _passages(documents, labelled, treebanks, reader, chance):
        edits, dictionary = _edits(passages), _Dictionary(code, passages)
        tables[f"edits.{code}"] = np.frombuffer(json.dumps(edits, ensure_ascii=False).encode(), "B")
        bits[forms.dictionary_bits(dictionary.keys, DICTIONARY_BYTES)] = True
        examples += _encoded(passages, Inflection(code, edits), dictionary, chance)
    weights = _train(examples, chance)
    scale = max(np.abs(weights).max(), 1e-6) / 127
    return tables | {
        "dictionary": np.packbits(bits, bitorder="little"),
        "weights": np.round(weights / scale).astype(np.int8),
        "scale": np.array([scale], np.float32),
        "least_probability": np.array(LEAST_PROBABILITY, np.float32),
    }


def _passages(
    documents: Sequence[Row],
    labelled: Sequence[Row],
    treebanks: Path,
    reader: PieceReader,
    chance: random.Random,
) -> Iterator[tuple[str, list[Passage]]]:
    """Of each language that inflects."""
    rows = defaultdict(list)
    for row in documents:
        if row.get("forms") and row["language"] != "en":
            rows[row["language"]].append(row)
    for code in sorted({*rows, *TREEBANK_ONLY}):
        pairs = (zip(row["keyphrases"], row["forms"], strict=True) for row in rows[code])
        inflected = sum(
            phrase.lower() != form.lower() for of_row in pairs for phrase, form in of_row
        )
        treebank = treebanks / f"{code}.conllu.gz"
        if inflected >= LEAST_INFLECTED or (code in TREEBANK_ONLY and treebank.exists()):
            passages = [given(row, reader) for row in [*rows[code], *written_rows(code)]]
            passages += from_treebank(treebank, code, reader) if treebank.exists() else []
            passages += [from_labels(r, reader, chance) for r in labelled if r["language"] == code]
            yield code, with_articles(passages) if code == "de" else passages


def _changes(passages: list[Passage]) -> set[tuple[str, str, str]]:
    """Each word with its form and source. Labels stray too far from the text to show an edit."""
    return {
        (word, form, source)
        for passage in passages
        for source, starts, words in passage.examples
        for word, form in zip(passage.text.words[starts[0] :], words, strict=False)
        if word != form and source != LABELS
    }


def _edits(passages: list[Passage]) -> dict[str, list[Edit]]:
    """Under the edge of a word that calls for each, the commonest first."""
    edited = [
        (w, edit, source) for w, form, source in _changes(passages) if (edit := _edit(w, form))
    ]
    prefixes = sum(edit[0].startswith(FRONT) for _, edit, _ in edited) > 0.2 * len(edited)
    uses: Counter[Edit] = Counter()
    for _, edit, source in edited:
        uses[edit] += 2 if source == GIVEN else 1
    edges = defaultdict(set)
    for word, edit, _ in edited:
        front = edit[0].startswith(FRONT)
        if uses[edit] > 1 and (prefixes or not front):
            # A short edit that is rare, or that only adds, needs the letter beside it too.
            size = len(edit[0]) - front
            size += not size or (size < 3 and uses[edit] < 6)
            edge = FRONT + word[:size] if front else word[-size:]
            edges[CUT[0] if edit == CUT else edge].add(edit)
    return {edge: sorted(edges[edge], key=lambda e: (-uses[e], e)) for edge in sorted(edges)}


def _edit(word: str, form: str) -> Edit | None:
    if word.startswith(form + CUT[0]):
        return CUT
    head, tail = shared_letters(word, form), shared_letters(word[::-1], form[::-1])
    edit = None
    if tail > max(head, 1):
        edit = FRONT + word[:-tail], FRONT + form[:-tail]
    elif head > (word[0] < "가"):  # one syllable of Korean may be a word
        edit = word[head:], form[head:]
    return edit if edit and max(map(len, edit)) < forms.LONGEST_EDIT else None


class _Dictionary:
    """A language's `word_keys`. In training, a passage must not vouch for its own words."""

    def __init__(self, code: str, passages: list[Passage]) -> None:
        owners: dict[tuple[int, str], int] = {}
        for i, passage in enumerate(passages):
            heads = {label[0] for label in passage.labels if len(label) == 1}
            labelled = {word for label in passage.labels for word in label}
            tails = {word[-6:] for word in heads}, {word[-4:] for word in labelled}
            seen = {*passage.text.words, *labelled}
            if code == "ar":  # what follows the article has no preposition or conjunction
                heads |= {word[2:] for word in seen if word.startswith("ال")}
            for kind, words in enumerate([seen, heads, labelled, *tails]):
                for word in words:
                    owners[kind, word] = -1 if (kind, word) in owners else i
        keyed = sorted((forms.word_keys(code, word)[kind], i) for (kind, word), i in owners.items())
        self.keys = np.array([key for key, _ in keyed], np.uint32)
        self.owners = np.array([i for _, i in keyed])

    def known(self, passage: int, keys: np.ndarray) -> np.ndarray:
        places = self.keys[:-1].searchsorted(keys)
        return (self.keys[places] == keys) & (self.owners[places] != passage)


def _encoded(
    passages: list[Passage], inflection: Inflection, dictionary: _Dictionary, chance: random.Random
) -> Iterator[Encoded]:
    """An edit that one word alone takes is often hidden, as a new word's would be missing."""
    uses = Counter(_edit(word, form) for word, form, _ in _changes(passages))
    examples = [(i, example) for i, passage in enumerate(passages) for example in passage.examples]
    chance.shuffle(examples)
    taken: Counter[str] = Counter()
    repeats: Counter[tuple[str, ...]] = Counter()
    for i, (source, starts, form) in examples:
        text, size = passages[i].text, len(form)
        repeats[key := (source, *text.words[starts[0] : starts[0] + size])] += 1
        if source != GIVEN and (taken[source] >= MOST_EXAMPLES or repeats[key] > 2):
            continue
        choices = [inflection.choices(text.spelling(starts[0] + j, 1))[1] for j in range(size)]
        offered = np.arange(MOST_CHOICES) < np.array(list(map(len, choices)))[:, None]
        right = [c.index(w) if w in c else OTHER for c, w in zip(choices, form, strict=True)]
        for j, k in enumerate(right):
            if k > OTHER and uses[_edit(choices[j][0], form[j])] == 1 and chance.random() < 0.5:
                offered[j, k], right[j] = False, OTHER
        if max(map(len, choices)) > OTHER + 1 and (source != LABELS or OTHER not in right):
            taken[source] += 1
            lattice = inflection.lattice(text, starts, size, partial(dictionary.known, i), source)
            yield Encoded(
                lattice.words, lattice.links, offered, right, NOISE[source], WEIGHT[source]
            )


def _batches(examples: list[Encoded], chance: random.Random) -> Iterator[Encoded]:
    chance.shuffle(examples)
    by_size = defaultdict(list)
    for example in examples:
        by_size[len(example.right)].append(example)
    for size, alike in by_size.items():
        for i in range(0, len(alike), BATCH):
            batch = alike[i : i + BATCH]
            shape = len(batch), size, MOST_CHOICES, batch[0].words[0].shape[-1]
            words = np.zeros(shape, np.uint32)
            facts = batch[0].links[0].shape[-1] if size > 1 else 0
            links = np.zeros((len(batch), size - 1, MOST_CHOICES, MOST_CHOICES, facts), "I")
            for b, example in enumerate(batch):
                for j, slots in enumerate(example.words):
                    words[b, j, : len(slots)] = slots
                for j, slots in enumerate(example.links):
                    links[b, j, : len(slots), : slots.shape[1]] = slots
            yield Encoded(words, links, *map(np.array, list(zip(*batch, strict=True))[2:]))


def _train(examples: list[Encoded], chance: random.Random) -> np.ndarray:
    """AdaGrad on the log of each example's probability plus its noise."""
    batches = list(_batches(examples, chance))
    weights, mean = np.zeros((2, 1 << forms.SLOT_BITS), np.float32)
    squares = np.ones_like(weights)
    for epoch in range(EPOCHS):
        chance.shuffle(batches)
        for batch in batches:
            kept = [chance.random() > DROPOUT for _ in range(batch.words.shape[-1])]
            batch = batch._replace(words=batch.words[..., kept])
            gradients = _gradients(batch, weights)
            for slots, gradient, rate in zip(batch[:2], gradients, RATES, strict=True):
                matters = np.abs(gradient) > 0.002
                at = slots[matters].ravel().astype(np.intp)
                steps = gradient[matters].astype(np.float32).repeat(slots.shape[-1])
                np.add.at(squares, at, steps**2)
                np.add.at(weights, at, rate * steps / np.sqrt(squares[at]))
        mean += weights / (EPOCHS - 1) if epoch else 0
    return mean


def _gradients(batch: Encoded, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the scores of the choices, and of their pairs, by the forward-backward algorithm."""
    words = np.exp(weights.take(batch.words).sum(-1) / (1 - DROPOUT), dtype=float) * batch.offered
    links = np.exp(weights.take(batch.links).sum(-1), dtype=float)
    forward, backward = words.copy(), np.ones_like(words)
    for i in range(1, words.shape[1]):
        forward[:, i] *= np.einsum("bj,bjk->bk", forward[:, i - 1], links[:, i - 1])
        backward[:, -i - 1] = np.einsum("bjk,bk->bj", links[:, -i], words[:, -i] * backward[:, -i])
    total = forward[:, -1].sum(-1)[:, None, None]
    pairs = forward[:, :-1, :, None] * links * (words * backward)[:, 1:, None, :] / total[..., None]
    right = np.arange(MOST_CHOICES) == batch.right[..., None]
    right_pairs = right[:, :-1, :, None] & right[:, 1:, None, :]
    score = (words * right).sum(-1).prod(-1) * (links * right_pairs).sum((2, 3)).prod(-1)
    probability = score / total.ravel()
    trust = (batch.weight * probability / (probability + batch.noise))[:, None, None]
    return trust * (right - forward * backward / total), trust[..., None] * (right_pairs - pairs)
