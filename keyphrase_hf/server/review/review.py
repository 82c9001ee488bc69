"""What a person has decided of papers' phrases, and what the model suggests in that light."""

import time
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from starlette.exceptions import HTTPException

from keyphrase_hf.checkpoints.languages import language_of
from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.schema.batching import chunks_by_weight
from keyphrase_hf.schema.document import Keyphrase, Source, join_source
from keyphrase_hf.schema.sources import weight
from keyphrase_hf.schema.vocabulary import IndexedDocuments, open_indexed
from keyphrase_hf.server.finding import Finder
from keyphrase_hf.text.matching import TextIndex, match_key

from .collection import Collection
from .jobs import Job
from .papers import Paper
from .store import Decision

_BATCH = 160_000  # characters between two reports of progress


class Review:
    """A collection at one moment."""

    def __init__(self, collection: Collection, finder: Finder) -> None:
        self.collection, self.papers = collection, collection.papers()
        self.thesaurus = collection.library().thesaurus
        self._project = self.thesaurus.project if self.thesaurus else None
        self._finder = self._project.finder if self._project else finder
        self._decisions = collection.store.decisions()

    def is_reviewed(self, paper: Paper) -> bool:
        return any(key in self._decisions for key in paper.keys)

    def decisions(self, paper: Paper) -> dict[str, Decision]:
        """By the phrase in folded case. Merged records may disagree, and the later one holds."""
        made = sorted(item for key in paper.keys for item in self._decisions.get(key, {}).items())
        return {decision.phrase.casefold(): decision for _, decision in made if decision.phrase}

    def verdicts(self, paper: Paper) -> list[Decision]:
        """The decisions, after the record's own keywords, which count as accepted."""
        own = paper.record.document["keyphrases"]
        kept = {keyword.casefold(): Decision(keyword, None, True) for keyword in own}
        return list((kept | self.decisions(paper)).values())

    def training_rows(self, by_concept: bool = False) -> Iterator[dict[str, Any]]:
        """A row of `train=` for each reviewed paper."""
        for paper in filter(self.is_reviewed, self.papers.all):
            names: dict[bool, list[str]] = {True: [], False: []}
            for phrase, id, accepted in self.verdicts(paper):
                if not (by_concept and self.thesaurus):
                    names[accepted].append(phrase)
                elif concept := self.thesaurus.concept(phrase, id):
                    names[accepted].append(concept.id)
            if names[True] or names[False]:
                yield {**paper.record.document, "keyphrases": names[True], "rejected": names[False]}

    @property
    def can_learn(self) -> bool:
        return self.thesaurus is not None or self._finder.can_learn

    @cached_property
    def lessons(self) -> list[dict[str, Any]]:
        return list(self.training_rows(by_concept=True)) if self.can_learn else []

    @cached_property
    def options(self) -> dict[str, Any]:
        """For the finder. It knows a `train=` that it has learnt from by its identity."""
        given = self._project and self._project.train if self.thesaurus else self._finder.train
        sources = given, self.lessons
        if (taught := self.collection.taught)[0] != sources:
            examples = [e for source in sources if source for e in open_indexed(source).examples]
            taught = sources, IndexedDocuments(examples) if examples else None
            self.collection.taught = taught
        return {"vocabulary": self.thesaurus and self.thesaurus.vocabulary, "train": taught[1]}

    def suggest(self, papers: list[Paper], job: Job) -> list[list[Keyphrase]]:
        """They are remembered, so that a second download is quick."""
        if self.collection.suggested[0] != self.options:
            self.collection.suggested = (self.options, {})
        known = self.collection.suggested[1]
        missing = [paper for paper in papers if tuple(paper.keys) not in known]
        done = 0
        for batch in chunks_by_weight(missing, lambda paper: weight(paper.record.source), _BATCH):
            found = None
            while found is None:
                message = f"Finding phrases: {done:,} of {len(missing):,} documents"
                job.report(message, done / len(missing))
                found = self._unless_busy([paper.record.source for paper in batch])
            for paper, keyphrases in zip(batch, found, strict=True):
                known[tuple(paper.keys)] = [{**k, "spans": []} for k in keyphrases]
            done += len(batch)
        return [known[tuple(paper.keys)] for paper in papers]

    def view(self, paper: Paper) -> dict[str, Any]:
        """The text with its suggestions, and then the other phrases that it has or was given."""
        source, decisions = paper.record.source, self.decisions(paper)
        suggested: list[Any] = self._finder.submit([source], **self.options).result()[0]
        own = {keyword.casefold(): keyword for keyword in paper.record.document["keyphrases"]}
        listed: list[Any] = [
            *suggested,
            *({"phrase": keyword} for keyword in own.values()),
            *({"phrase": d.phrase, "concept": d.concept} for d in decisions.values()),
        ]
        rows: dict[str, dict[str, Any]] = {}
        for row in listed:
            key = one_line(row["phrase"]).casefold()
            accepted = decisions[key].accepted if key in decisions else None
            rows.setdefault(key, {**row, "own": key in own, "accepted": accepted})
        return highlighted(source, list(rows.values()))

    def _unless_busy(self, sources: list[Source]) -> list[list[Keyphrase]] | None:
        try:
            return self._finder.submit(sources, **self.options).result()
        except HTTPException as refusal:
            if refusal.status_code != 429:
                raise
        time.sleep(1)
        return None


def highlighted(source: Source, phrases: list[Any]) -> dict[str, Any]:
    """A text, and its phrases with their spans in every inflection."""
    index = TextIndex(source)
    text, start = join_source(source)
    return {
        "text": text,
        "abstract_start": start,
        "language": language_of(text[:2000]) or "",
        "phrases": [
            {**row, "spans": [*row.get("spans", ()), *index.spans(match_key(row["phrase"]))]}
            for row in phrases
        ],
    }
