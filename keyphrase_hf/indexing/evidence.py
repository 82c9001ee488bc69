"""What speaks for each concept in one document: the text, the model and the vocabulary's links."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.indexing.mentions import Mention, find_mentions
from keyphrase_hf.indexing.siblings import Siblings
from keyphrase_hf.indexing.vectors import PhraseVectors, unit
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.text.keys import written
from keyphrase_hf.text.words import Text

PHRASES = 120  # of the model's, that count
TOPIC_PHRASES = 30  # that stand for the document's topic
REACH = 30  # concepts that each kind of evidence may add to those in the text


class Evidence(NamedTuple):
    concepts: np.ndarray  # (N,), in order: those worth scoring
    features: dict[str, np.ndarray]  # each (N,)
    mentions: list[Mention]


class _Phrases(NamedTuple):
    """The model's scores, summed."""

    of_concept: np.ndarray  # for phrases that are its label
    around_concept: np.ndarray  # for longer phrases that hold its label
    of_term: dict[str, float]
    topic: np.ndarray


class _Label(NamedTuple):
    terms: tuple[str, ...]  # the roots of its content words
    everyday: float  # the share of its words that are on a stop list
    letters: int


class Witness:
    def __init__(self, index: ConceptIndex, vectors: PhraseVectors) -> None:
        self.index, self.vectors = index, vectors
        self._meanings = np.zeros((len(index), vectors.pieces.shape[1]), np.float32)
        self._has_meaning = np.zeros(len(index), bool)
        self._label = cache(self._read_label)
        self._read = lru_cache(maxsize=1 << 15)(index.read)
        self._matches = lru_cache(maxsize=1 << 15)(lambda words: list(index.matches(words)))

    def evidence(
        self,
        text: Text,
        ranked: Sequence[Candidate],
        foreign: bool = False,
        meant: np.ndarray | None = None,
        votes: np.ndarray | None = None,
    ) -> Evidence:
        """`ranked` are the model's phrases. The best concepts by `meant` and `votes` are kept too.

        A `foreign` text is in no language of the labels, so its words only look like theirs.
        """
        index, (rows, shares, commonness) = self.index, self.index.term_table
        mentions = find_mentions(index, text, foreign)
        table = [(m.form.concept, m.start, m.form.preferred, m.inexact, m.nested) for m in mentions]
        mentioned, starts, preferred, inflected, nested = np.array(table, int).reshape(-1, 5).T
        named, firsts, counts = np.unique(mentioned, return_index=True, return_counts=True)
        phrases = self._phrases(ranked, set(named.tolist()))

        stressed = [term for term in phrases.of_term if term in rows]
        weights = np.array([phrases.of_term[term] for term in stressed])
        words = Counter(written(text))
        terms = dict.fromkeys(term(word) for word in words for term in (index.root, index.lone))
        native = ~(index.lent | foreign)
        stress = native * shares.add_rows([rows[term] for term in stressed], _saturated(weights))
        cover = native * shares.add_rows([rows[term] for term in terms if term in rows])
        linked = index.links.add_rows(named, np.minimum(counts * 1000 / (len(text) + 900), 1))
        siblings = Siblings(index, text, mentions)
        reached = map(_best, (native * phrases.of_concept, stress, native * linked))
        guesses = {*filter(siblings.has_its_words, set(chain(*reached))), *_best(meant)}
        guesses = {concept for concept in guesses if siblings.has_its_marks(concept, foreign)}
        concepts = np.array(sorted(guesses.union(named.tolist(), _best(votes))), int)
        likeness = self._meanings_of(concepts) @ phrases.topic

        def total(values: np.ndarray | None = None) -> np.ndarray:
            return np.bincount(concepts.searchsorted(mentioned), values, len(concepts))

        count, early = total(), np.zeros(len(concepts))
        early[concepts.searchsorted(named)] = 1 / np.log(starts[firsts] + 10)
        present, each = count > 0, 1 / count.clip(min=1)
        heard = present | native[concepts]
        own, around = heard * phrases.of_concept[concepts], heard * phrases.around_concept[concepts]
        roots: Counter[str] = Counter()
        for word, times in words.items():
            roots[index.root(word)] += times
        labels = list(map(self._label, concepts.tolist()))
        rarest = heard * np.array([min(map(roots.__getitem__, x.terms)) for x in labels], int)
        head = heard * np.array([phrases.of_term.get(label.terms[-1], 0) for label in labels])
        features = {
            "count": np.log1p(count),
            "density": np.log1p(total(1 - nested) * 1000 / (len(text) + 200)),
            "early": early,
            "inflected": total(inflected) * each,
            "preferred": total(preferred) * each,
            "nested": total(nested) * each,
            "one_word": total(np.array([m.size == 1 for m in mentions])) * each,
            "copied": np.log1p(own / 0.001) * present,
            "generated": np.log1p(own / 0.0003) * ~present,
            "part": np.log1p(around / 0.003),
            # An alternative label stands in for the words of the preferred one.
            "cover": np.maximum(cover[concepts], present),
            "stress": np.maximum(stress[concepts], _saturated(own + around) * present),
            "likeness": likeness,
            "rarest_word": np.log1p(rarest),
            "all_words": (rarest > 0) * ~present,
            "head": np.log1p(head / 0.01),
            "everyday": np.array([label.everyday for label in labels]),
            "letters": np.log([label.letters for label in labels]),
            "links": linked[concepts] / (index.links.sizes[concepts] + 2),
            "commonness": commonness[concepts],
            "length": np.full(len(concepts), np.log1p(len(text) / 150)),
        }
        return Evidence(concepts, features, mentions)

    def _read_label(self, concept: int) -> _Label:
        index, words = self.index, self.index.first[concept].words
        roots = tuple(index.roots[concept]) or ("",)
        everyday = sum(word in index.language.kinds for word in words) / max(len(words), 1)
        return _Label(roots, everyday, len(index.shown[concept]))

    def _meanings_of(self, concepts: np.ndarray) -> np.ndarray:
        """Each is made on first use: most of a large vocabulary is never needed."""
        new = concepts[~self._has_meaning[concepts]]
        self._meanings[new] = self.vectors(list(map(self.index.content, new.tolist())))
        self._has_meaning[new] = True
        return self._meanings[concepts]

    def _phrases(self, ranked: Sequence[Candidate], named: set[int]) -> _Phrases:
        index, ranked = self.index, ranked[:PHRASES]
        # A generated phrase is one string, however many words it has.
        phrases = [c.words if len(c.words) > 1 else self._read(c.words[0])[0] for c in ranked]
        own, around = np.zeros((2, len(index)))
        of_term: dict[str, float] = defaultdict(float)
        for candidate, words in zip(ranked, phrases, strict=True):
            for term in (*map(index.root, words), *map(index.lone, words)):
                of_term[term] += candidate.score
            for start, end, forms in self._matches(tuple(words)):
                scores = own if end - start == len(words) else around
                for concept in {f.concept for f in forms if not f.capitals or f.concept in named}:
                    scores[concept] += candidate.score
        weights = np.sqrt([c.score for c in ranked[:TOPIC_PHRASES]], dtype=np.float32)
        vectors = self.vectors(list(map(index.content_of, phrases[:TOPIC_PHRASES])))
        return _Phrases(own, around, of_term, unit(weights @ vectors))


def _saturated(scores: np.ndarray) -> np.ndarray:
    return scores / (scores + 0.01)


def _best(scores: np.ndarray | None) -> list[int]:
    if scores is None:
        return []
    places = (scores > 0).nonzero()[0]
    if len(places) > REACH:
        places = places[np.argpartition(-scores[places], REACH)[:REACH]]
    return places.tolist()
