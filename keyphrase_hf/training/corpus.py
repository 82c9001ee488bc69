"""The documents of one training run, checked and split."""

import logging
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from keyphrase_hf.schema.document import Document
from keyphrase_hf.text.matching import WORD

logger = logging.getLogger(__name__)


@dataclass
class Corpus:
    train: list[Document]
    validation: list[Document]
    unlabelled: list[Document] = field(default_factory=list)
    origins: dict[str, str] = field(default_factory=dict)  # by part, for the model card

    @classmethod
    def gather(
        cls,
        train: Iterable[Document],
        validation: Iterable[Document] | None = None,
        unlabelled: Iterable[Document] = (),
        seed: int = 42,
        at_least: int = 1,
    ) -> "Corpus":
        """Without `validation`, a seeded part of `train` serves: see `hold_out`."""
        labelled = _with_labels(train, "training")
        if validation is None:
            labelled, held_out = hold_out(labelled, seed, "labelled documents", at_least)
        else:
            held_out = _with_labels(validation, "validation")
        bare: list[Document] = [{**document, "keyphrases": []} for document in unlabelled]
        return cls(labelled, held_out, bare)

    def describe(self) -> list[str]:
        parts = {"train": self.train, "validation": self.validation, "unlabelled": self.unlabelled}
        return [
            f"`{name}`: {len(part):,} documents"
            + (f", from {self.origins[name]}" if name in self.origins else "")
            for name, part in parts.items()
            if part
        ]

    def distinct(self) -> list[Document]:
        """Training and unlabelled documents, each text once: a repeat makes no word common."""
        first: dict[tuple[str, str], Document] = {}
        for document in self.train + self.unlabelled:
            first.setdefault((document["title"], document["abstract"]), document)
        return list(first.values())

    def titles(self, seed: int) -> tuple[list[Document], list[Document]]:
        """The unlabelled documents to learn titles from, and to validate them on."""
        titled = [d for d in self.unlabelled if d["title"].strip() and d["abstract"].strip()]
        if not titled:
            raise ValueError(
                "The multi-task recipe learns titles from abstracts, but none of the "
                f"{len(self.unlabelled):,} unlabelled documents has both a title and an abstract."
            )
        if missing := len(self.unlabelled) - len(titled):
            logger.warning(
                f"{missing:,} of {len(self.unlabelled):,} unlabelled documents have no title or "
                "no abstract. They feed only the vocabulary."
            )
        return hold_out(titled, seed, "documents with titles")


def hold_out(
    documents: Sequence[Document], seed: int, what: str, at_least: int = 1
) -> tuple[list[Document], list[Document]]:
    """Set a twentieth aside, and at most 1,000. It grows to `at_least`, but not past a fifth."""
    if len(documents) < 2:
        raise ValueError(f"Training and validation need 2 or more {what}; got {len(documents)}.")
    count = min(max(len(documents) // 20, min(len(documents) // 5, at_least), 1), 1000)
    chosen = set(random.Random(seed).sample(range(len(documents)), count))
    logger.info(f"Validating on {count:,} of the {len(documents):,} {what}.")
    kept = [document for i, document in enumerate(documents) if i not in chosen]
    return kept, [documents[i] for i in sorted(chosen)]


def _with_labels(documents: Iterable[Document], part: str) -> list[Document]:
    everything = list(documents)
    labelled = [d for d in everything if any(map(WORD.search, d["keyphrases"]))]
    if not labelled:
        raise ValueError(f"None of the {len(everything):,} {part} documents has keyphrases.")
    if missing := len(everything) - len(labelled):
        logger.warning(
            f"Leaving out {missing:,} of {len(everything):,} {part} documents: no keyphrases."
        )
    return labelled
