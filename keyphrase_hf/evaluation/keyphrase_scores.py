"""`score_keyphrases` as an `evaluate` module: `evaluate.load(keyphrase_hf.METRIC_PATH)`."""

from collections.abc import Iterable
from typing import Any

import datasets
import evaluate  # `evaluate.load` mistakes an imported `Metric` for the module's own class

from keyphrase_hf.evaluation.metric import Phrases, phrase_strings, score_keyphrases
from keyphrase_hf.schema.document import Source, join_source


class KeyphraseScores(evaluate.Metric):
    def _info(self) -> evaluate.MetricInfo:
        text = datasets.Value("string")
        features = {
            "predictions": datasets.List(text),
            "references": datasets.List(text),
            "sources": {"title": text, "abstract": text},
        }
        return evaluate.MetricInfo(
            description="Precision, recall and F1 of present and absent keyphrases.",
            citation="",
            inputs_description=score_keyphrases.__doc__ or "",
            features=datasets.Features(features),
        )

    def add_batch(
        self,
        *,
        predictions: Iterable[Phrases],
        references: Iterable[Phrases],
        sources: Iterable[Source],
    ) -> None:
        """Add documents, in any form that `score_keyphrases` takes."""
        if isinstance(sources, str):
            raise ValueError("Sources must be a list with one entry for each document.")
        super().add_batch(
            predictions=[phrase_strings(phrases) for phrases in predictions],
            references=[phrase_strings(phrases) for phrases in references],
            sources=[
                {"title": text[:start], "abstract": text[start:]}
                for text, start in map(join_source, sources)
            ],
        )

    def add(self, *, prediction: Phrases, reference: Phrases, sources: Source) -> None:
        """Add one document. `evaluate` fixes these names, the plural one too."""
        self.add_batch(predictions=[prediction], references=[reference], sources=[sources])

    def _compute(self, **inputs: Any) -> dict[str, Any]:
        return score_keyphrases(**inputs)
