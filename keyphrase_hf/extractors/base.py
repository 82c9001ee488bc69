"""What every extractor shares: the call, its options, and the records that it returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any, ClassVar, Literal

import numpy as np

from keyphrase_hf.models.document import Keyphrase, Source
from keyphrase_hf.models.matching import Key, match_key

from .candidates import Candidates, Passage
from .tagging import Tagger, guess_roles


class Extractor(ABC):
    """Ranks the phrases of a text. Called like the pipeline, on one source or on many."""

    learns_from: ClassVar[Literal["nothing", "text", "labels"]] = "nothing"

    def __init__(self, tagger: Tagger = guess_roles) -> None:
        self.tagger = tagger

    def fit(self, corpus: Iterable[Source]) -> None:
        raise ValueError(f"{type(self).__name__} reads one document at a time and takes no corpus.")

    @abstractmethod
    def score(self, passage: Passage) -> tuple[Candidates, np.ndarray]:
        """The passage's candidates, and a score for each."""

    def __call__(
        self,
        sources: Source | Iterable[Source],
        *,
        top_k: int | None = 10,
        max_words: int | None = None,
        banned: Iterable[str] = (),
    ) -> Any:
        """A source gives its keyphrases, a list gives a list for each, and an iterator is lazy."""
        for name, value in (("top_k", top_k), ("max_words", max_words)):
            if value is not None and value < 1:
                raise ValueError(f"{name} must be at least 1, not {value}.")
        keys = frozenset(map(match_key, [banned] if isinstance(banned, str) else banned))

        def extract(source: Source) -> list[Keyphrase]:
            return list(islice(self.rank(Passage(source, self.tagger), max_words, keys), top_k))

        if isinstance(sources, str | Mapping):
            return extract(sources)
        results = map(extract, sources)
        return results if isinstance(sources, Iterator) else list(results)

    def rank(
        self, passage: Passage, max_words: int | None = None, banned: frozenset[Key] = frozenset()
    ) -> Iterator[Keyphrase]:
        """Best first; of equals, the one that `score` listed first."""
        candidates, scores = self.score(passage)
        keys = list(candidates)
        for i in np.argsort(-scores, kind="stable"):
            key = keys[i]
            if key not in banned and (max_words is None or len(key) <= max_words):
                phrase, spans = passage.spell(candidates[key])
                yield Keyphrase(phrase=phrase, score=float(scores[i]), present=True, spans=spans)
