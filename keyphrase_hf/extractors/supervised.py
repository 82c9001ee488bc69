"""KEA (Witten et al. 1999) and Maui (Medelyan et al. 2009): classifiers of candidate phrases."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.ensemble import BaggingClassifier
from sklearn.naive_bayes import CategoricalNB
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from keyphrase_hf.schema.document import Source
from keyphrase_hf.text.matching import match_key

from .base import Extractor
from .candidates import Candidates, Passage
from .frequencies import DocumentFrequencies, slots_of


class Classifying(Extractor):
    """A phrase's score is the probability that it is a keyphrase. TF-IDF breaks ties."""

    learns_from = "labels"
    features: tuple[str, ...]

    @abstractmethod
    def new_classifier(self, rows: int) -> Any:
        """An unfitted scikit-learn classifier for this many candidates."""

    def fit(self, corpus: Iterable[Source]) -> None:
        self.frequencies = DocumentFrequencies()
        self.times_chosen: Counter[tuple[str, ...]] = Counter()
        documents = []
        for number, source in enumerate(corpus, 1):
            gold = source.get("keyphrases") if isinstance(source, Mapping) else None
            if gold is None or isinstance(gold, str):
                raise ValueError(f"Training document {number} has no list of 'keyphrases'.")
            documents.append((source, keys := set(map(match_key, gold))))
            self.times_chosen.update(keys)
            self.frequencies.add(slots_of(Passage(source, self.tagger).ngrams))

        rows, labels = [], []
        for source, keys in documents:  # read again: kept, the passages would take gigabytes
            passage = Passage(source, self.tagger)
            labels.append(np.array([key in keys for key in passage.ngrams], dtype=bool))
            rows.append(self._matrix(self.describe(passage, own_labels=labels[-1])))
        chosen = np.concatenate(labels)
        if chosen.all() or not chosen.any():
            raise ValueError(
                f"{chosen.sum()} of the {len(chosen)} candidate phrases in the training documents "
                "are keyphrases; learning needs some that are and some that are not."
            )
        self.classifier = self.new_classifier(len(chosen)).fit(np.concatenate(rows), chosen)

    def describe(
        self, passage: Passage, own_labels: np.ndarray | None = None
    ) -> dict[str, np.ndarray]:
        """Each candidate's features. A training document is left out of the corpus's counts."""
        ngrams, size = passage.ngrams, max(len(passage.terms), 1)
        counts = [(len(places), places[0][0], places[-1][0]) for places in ngrams.values()]
        tf, first, last = np.reshape(counts, (-1, 3)).T / size
        idf = self.frequencies.idf(slots_of(ngrams), leave_out=own_labels is not None)
        chosen = np.array([self.times_chosen[key] for key in ngrams])
        return {
            "tfidf": tf * idf,
            "tf": tf,
            "idf": idf,
            "first": first,
            "last": last,
            "spread": last - first,
            "keyphraseness": chosen if own_labels is None else chosen - own_labels,
            "length": np.array(list(map(len, ngrams))),
        }

    def score(self, passage: Passage) -> tuple[Candidates, np.ndarray]:
        if not passage.ngrams:
            return {}, np.zeros(0)
        features = self.describe(passage)
        scores = self.classifier.predict_proba(self._matrix(features))[:, 1]
        items, order = list(passage.ngrams.items()), np.argsort(-features["tfidf"], kind="stable")
        return dict(items[i] for i in order), scores[order]

    def _matrix(self, features: dict[str, np.ndarray]) -> np.ndarray:
        return np.stack([features[name] for name in self.features], axis=1).astype(np.float32)


class Kea(Classifying):
    """Naive Bayes on two discretised features."""

    features = ("tfidf", "first")

    def new_classifier(self, rows: int) -> Any:
        return make_pipeline(EntropyBins(), CategoricalNB())


class Maui(Classifying):
    """Ten bagged decision trees, on Maui's features less those that need Wikipedia."""

    features = ("tfidf", "tf", "idf", "first", "last", "spread", "keyphraseness", "length")

    def new_classifier(self, rows: int) -> Any:
        bag = min(rows, max(rows // 10, 100_000))
        leaf = min(100, bag // 100 + 1)  # large leaves stand in for C4.5's pruning
        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=leaf)
        return BaggingClassifier(tree, n_estimators=10, max_samples=bag, random_state=0)


class EntropyBins(TransformerMixin, BaseEstimator):
    """Cuts each feature into the ranges that say most about the label."""

    def fit(self, features: np.ndarray, labels: np.ndarray) -> "EntropyBins":
        self.cuts_ = []
        for column in features.T:
            tree = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=8, random_state=0)
            nodes = tree.fit(column[:, None], labels).tree_
            self.cuts_.append(np.sort(nodes.threshold[nodes.feature == 0]))
        return self

    def transform(self, features: np.ndarray) -> np.ndarray:
        return np.stack(list(map(np.searchsorted, self.cuts_, features.T)), axis=1)
