"""The candidates of a chunk, as arrays. Only one that the selection reaches becomes an object."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.tokenization.chunk import Chunk
from keyphrase_hf.tokenization.phrase_stems import PhraseStems
from keyphrase_hf.tokenization.tally import Tally
from keyphrase_hf.tokenization.token_ids import MAX_SPAN

TEXT, KNOWN, OWN = -1, 0, 1  # a phrase's source: but for the first, an index into `Labels`


class Labels(NamedTuple):
    """A memory's, in one language."""

    stems: PhraseStems
    spell: Callable[[int], str]


class Phrases(NamedTuple):
    owners: np.ndarray  # (C,): each one's text
    keys: np.ndarray  # (C,)
    stems: np.ndarray  # (C, MAX_SPAN), then 0
    sources: np.ndarray  # (C,)
    numbers: np.ndarray  # (C,): its place in the text, or its label's

    @classmethod
    def of_spans(cls, chunk: Chunk, starts: np.ndarray, sizes: np.ndarray) -> "Phrases":
        stems = chunk.ahead[starts] * (np.arange(MAX_SPAN) < sizes[:, None])
        sources, keys = np.full(len(starts), TEXT), chunk.keys(starts, sizes)
        return cls(chunk.owners[starts], keys, stems, sources, chunk.positions[starts])

    @classmethod
    def of_labels(cls, voted: Tally, labels: PhraseStems, source: int, most: float) -> "Phrases":
        """Each text's `most` weightiest, less those of other languages."""
        rows = labels.rows(voted.keys)
        at = np.flatnonzero((rows >= 0) & (voted.ranks < most))
        keys, stems = labels.keys[rows[at]], labels.stems[rows[at]]
        return cls(voted.owners[at], keys, stems, np.full(len(at), source), voted.keys[at])

    @classmethod
    def join(cls, *parts: "Phrases") -> "Phrases":
        """Each once, as the first part that has it gives it."""
        joined = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return joined.take(Tally(joined.owners, joined.keys).first)

    def take(self, at: np.ndarray) -> "Phrases":
        return Phrases(*(field[at] for field in self))

    @property
    def sizes(self) -> np.ndarray:
        return np.count_nonzero(self.stems, 1)

    def ranked(
        self,
        scores: np.ndarray,
        bars: np.ndarray,
        spellers: Sequence[TextSpeller],
        labels: Sequence[Labels],
    ) -> list[Iterator[Candidate]]:
        """Each text's, best first."""
        order = np.lexsort([-scores, self.owners])
        columns = [c[order] for c in (self.sources, self.numbers, self.sizes, scores, bars)]
        edges = self.owners[order].searchsorted(np.arange(len(spellers) + 1)).tolist()

        def candidates(speller: TextSpeller, start: int, end: int) -> Iterator[Candidate]:
            text, rows = speller.read, (column[start:end].tolist() for column in columns)
            for source, number, size, score, bar in zip(*rows, strict=True):
                if source == TEXT:
                    at = slice(number, number + size)
                    yield Candidate(text.stems[at], text.words[at], score, bar)
                    continue
                key = labels[source].stems.key(number)
                # Neither present nor absent are a known phrase's stems across punctuation.
                if source == OWN or not speller.mentions(key) or speller.starts(key):
                    yield Candidate(key, [labels[source].spell(number)], score, bar)

        return list(map(candidates, spellers, edges, edges[1:]))
