"""A memory of labelled documents: those most like a text vote for their labels.

It keeps each document's weightiest words, as hashes, and Zhu et al.'s web of the labels that occur
together. A label is a number, whose meaning is the caller's.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, permutations
from typing import NamedTuple

import numpy as np

from keyphrase_hf.memory.sparse_table import SparseTable
from keyphrase_hf.text.words import Text

WORDS = 16  # that are kept of a document. A text is looked up by twice as many
VOTERS, COMPANIONS = 40, 12
UNSEEN = 200  # documents of other words: among three on housing, "rent" would count as common
LIKE, POWER = 0.12, 2.5  # the cosine from which a refusal holds, and its power as a vote
SAME = 0.97  # the cosine of a document with itself, less what rounding may cost

Bag = tuple[np.ndarray, np.ndarray]  # a text's terms in order, and their counts


class Labelled(NamedTuple):
    bag: Bag
    labels: Collection[int]
    rejected: Collection[int] = ()
    mentioned: Collection[int] = ()  # all the labels, its own or not, that its text has


class Likeness(NamedTuple):
    """The documents nearest to a text, nearest first."""

    documents: np.ndarray
    cosines: np.ndarray
    itself: np.ndarray  # whether each is that very text


class LabelMemory:
    def __init__(self, tables: Mapping[str, np.ndarray]) -> None:
        self.tables = tables
        self.terms, self.spread = tables["terms"], tables["spread"]  # in how many documents each is
        # Of each label: its documents, those whose text has it, and those that are both.
        self.counts = tables["counts"]
        self.postings, self.labels, self.rejected, self.web = (
            SparseTable(tables[f"{name}.starts"], tables[f"{name}.cells"])
            for name in ("postings", "labels", "rejected", "web")
        )
        self.forgets = self.spread.min(initial=2) > 1  # rare words
        self.size = len(self.labels.starts) - 1

    @classmethod
    def of(
        cls,
        documents: Sequence[Labelled],
        num_labels: int,
        words: int | None = WORDS,
        least_spread: int = 1,
    ) -> "LabelMemory":
        """A term that fewer than `least_spread` documents have is forgotten."""
        size, bags = len(documents), [document.bag for document in documents]
        owners = np.arange(size).repeat([len(terms) for terms, _ in bags])
        cells, counts = map(np.concatenate, zip(*bags, strict=True))
        terms, spread = np.unique(cells, return_counts=True)
        terms, spread = terms[spread >= least_spread], spread[spread >= least_spread]
        known = np.isin(cells, terms)
        owners, rows = owners[known], terms.searchsorted(cells[known])
        weights = _weights(counts[known], spread[rows], size)
        order = np.lexsort([-weights, owners])
        kept = order[np.arange(len(order)) - owners.searchsorted(owners) < (words or len(order))]
        owners, rows, weights = owners[kept], rows[kept], weights[kept]
        weights /= np.sqrt(np.bincount(owners, weights**2))[owners]

        labels, mentioned = [d.labels for d in documents], [d.mentioned for d in documents]
        both = [{*a}.intersection(b) for a, b in zip(labels, mentioned, strict=True)]
        tallies = [np.bincount(_flat(of), minlength=num_labels) for of in (labels, mentioned, both)]
        sparse = {
            "postings": SparseTable.of(rows, owners, weights, len(terms)),
            "labels": _by_document(labels),
            "rejected": _by_document([document.rejected for document in documents]),
            "web": _web(_pairs(labels), tallies[0]),
        }
        dense = {"terms": terms, "spread": spread.astype(np.int32)}
        return cls(dense | {"counts": np.array(tallies, np.int32).T.copy()} | _flattened(sparse))

    def with_web_of(self, labels: Sequence[Collection[int]], num_labels: int) -> "LabelMemory":
        """A copy whose web also has these documents' labels. It remembers none of their words."""
        counts = np.zeros((num_labels, 3), np.int32)
        counts[: len(self.counts)] = self.counts
        old = np.arange(len(self.counts))
        companions, together = self.web.gather(old, self.counts[:, 0])
        ends = zip(old.repeat(self.web.sizes(old)).tolist(), companions.tolist(), strict=True)
        pairs = _pairs(labels) + Counter(dict(zip(ends, together.tolist(), strict=True)))
        counts[:, 0] += np.bincount(_flat(labels), minlength=num_labels)
        web = _flattened({"web": _web(pairs, counts[:, 0])})
        return LabelMemory({**self.tables, "counts": counts, **web})

    def like(self, bag: Bag, words: int | None = WORDS) -> Likeness:
        """By the cosine of TF-IDF. `words` is as the memory was made."""
        terms, counts = bag
        rows = self.terms.searchsorted(terms).clip(max=len(self.terms) - 1)
        known = self.terms[rows] == terms if len(self.terms) else np.zeros(len(terms), bool)
        spread = np.zeros(len(terms))
        spread[known] = self.spread[rows[known]]
        weights = _weights(counts, spread, self.size)
        order = np.argsort(-weights, kind="stable")
        asked = order[known[order]][: words and 2 * words]
        length, of_known = (np.linalg.norm(weights[at[:words]]) for at in (order, asked))
        whole = of_known if self.forgets else length  # what the text itself would reach

        documents, products = self.postings.gather(rows[asked], weights[asked])
        sums = np.zeros(self.size, np.float32)
        np.add.at(sums, documents, products)
        documents = _largest(sums, VOTERS)
        return Likeness(documents, sums[documents] / (length or 1), sums[documents] > SAME * whole)

    def refused(self, bag: Bag, bag_of_label: Callable[[int], Bag], words: int | None) -> list[int]:
        """The labels that like documents rejected more than they took them.

        A label's own words make no likeness: a text on the flat tax is unlike one on taxing flats.
        """

        def holds(label: int) -> bool:
            others = ~np.isin(bag[0], bag_of_label(label)[0])
            rest = bag[0][others], bag[1][others]
            return bool(others.all() or not others.any()) or label in self._refused(rest, words)

        return list(filter(holds, self._refused(bag, words))) if len(self.rejected.cells) else []

    def _refused(self, bag: Bag, words: int | None) -> list[int]:
        documents, cosines, _ = self.like(bag, words)
        votes, owners = cosines**POWER * (cosines > LIKE / 2), np.zeros(len(documents), int)
        taken, refused = (t.tally(owners, documents, votes) for t in (self.labels, self.rejected))
        bars = np.maximum(taken.at(0, refused.keys), LIKE**POWER)
        return refused.keys[refused.weights > bars].tolist()

    def related(self, label: int) -> list[int]:
        """Its commonest companions."""
        return self.web.gather(np.array([label]))[0].tolist()


def bag_of(text: Text) -> Bag:
    """Its stems, but for those of stop words."""
    listed = np.fromiter(map(text.language.kinds.__contains__, text.words), bool)
    return np.unique(text.hashes[~listed].astype(np.uint32), return_counts=True)


def _weights(counts: np.ndarray, spread: np.ndarray, size: int) -> np.ndarray:
    return (1 + np.log(counts)) * np.log((size + UNSEEN) / (spread + 0.5))


def _largest(values: np.ndarray, count: int) -> np.ndarray:
    """The places of so many positive ones, largest first. The peaks of stretches set a floor."""
    peaks = np.maximum.reduceat(values, np.arange(0, len(values), len(values) // (4 * count) + 1))
    at = np.flatnonzero(values >= np.sort(peaks)[-count:].min().clip(min=1e-30))
    return at[np.argsort(-values[at], kind="stable")[:count]]


def _flat(lists: Iterable[Collection[int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(lists), np.intp)


def _by_document(lists: Sequence[Collection[int]]) -> SparseTable:
    documents = np.arange(len(lists)).repeat(list(map(len, lists)))
    return SparseTable.of(documents, _flat(lists), np.ones(1), len(lists))


def _pairs(lists: Iterable[Collection[int]]) -> Counter[tuple[int, int]]:
    """Those of several documents. A long list says little of which labels belong together."""
    short = (labels for labels in lists if len(labels) <= 2 * COMPANIONS)
    pairs = Counter(pair for labels in short for pair in permutations(labels, 2))
    return Counter({pair: count for pair, count in pairs.items() if count > 1})


def _web(pairs: Mapping[tuple[int, int], float], uses: np.ndarray) -> SparseTable:
    """Each label's commonest companions, with the share of its documents that have them."""
    labels, companions = np.array(list(pairs), int).reshape(-1, 2).T
    counts = np.array(list(pairs.values()), float)
    order = np.lexsort([companions, -counts, labels])
    kept = order[np.arange(len(order)) - labels[order].searchsorted(labels[order]) < COMPANIONS]
    shares = (counts[kept] / uses[labels[kept]]).clip(max=1)
    return SparseTable.of(labels[kept], companions[kept], shares, len(uses))


def _flattened(tables: Mapping[str, SparseTable]) -> dict[str, np.ndarray]:
    return {
        f"{name}.{part}": values
        for name, table in tables.items()
        for part, values in zip(table._fields, table, strict=True)
    }
