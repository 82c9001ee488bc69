"""What every extractor shares: the call, its options, and the records that it returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Literal

import numpy as np

from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.options import Options
from keyphrase_hf.schema.sources import for_each
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.selection import select

from .candidates import Candidates, Passage, PassageSpeller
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
        diversity: float | None = None,
    ) -> Any:
        """A source gives its keyphrases, a list gives a list for each, and an iterator is lazy."""
        options = Options.of(top_k=top_k, max_words=max_words, banned=banned, diversity=diversity)
        return for_each(
            sources, lambda each: (self.rank(Passage(s, self.tagger), options) for s in each)
        )

    def rank(self, passage: Passage, options: Options) -> list[Keyphrase]:
        """Best first; of equals, the one that `score` listed first."""
        candidates, scores = self.score(passage)
        keys = list(candidates)
        order = np.argsort(-scores, kind="stable")
        ranked = (Candidate(keys[i], [], float(scores[i])) for i in order)
        return select(ranked, PassageSpeller(passage, candidates), options)
