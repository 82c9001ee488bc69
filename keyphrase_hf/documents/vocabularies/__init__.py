"""Reads a controlled vocabulary, gzipped or not."""

from itertools import islice
from os import PathLike
from pathlib import Path

from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.schema.concept import MAX_CONCEPTS, Concept

from .detection import detect


def read_concepts(path: str | PathLike[str]) -> list[Concept]:
    """All but the deprecated ones. A fault raises a ValueError that names the file."""
    with RecordReader().open(Path(path)) as file:
        concepts = list(islice(detect(file)(file), MAX_CONCEPTS + 1))
        if len(concepts) > MAX_CONCEPTS:
            raise ValueError(f"the vocabulary is over the limit of {MAX_CONCEPTS:,} concepts")
        if not concepts:
            raise ValueError("it holds no concept that has a preferred label and is in use")
        return concepts
