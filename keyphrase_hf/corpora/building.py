"""Documents as a `datasets` data set, cached or streamed, in the one schema."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TypeAlias

import datasets
from datasets.exceptions import DatasetGenerationError

from keyphrase_hf import __version__
from keyphrase_hf.schema.document import Document

from .fingerprint import fingerprint

Split: TypeAlias = datasets.Dataset | datasets.IterableDataset
Splits: TypeAlias = datasets.DatasetDict | datasets.IterableDatasetDict
Folder = str | os.PathLike[str] | None

FEATURES = datasets.Features(
    id=datasets.Value("string"),
    title=datasets.Value("string"),
    abstract=datasets.Value("string"),
    keyphrases=datasets.List(datasets.Value("string")),
)


def _rows(documents: Callable[[], Iterator[Document]]) -> Iterator[dict[str, object]]:
    return map(to_row, documents())


def to_row(document: Document) -> dict[str, object]:
    return {name: value for name, value in document.items() if name in FEATURES}


def streamed(documents: Callable[[], Iterator[Document]]) -> datasets.IterableDataset:
    return datasets.IterableDataset.from_generator(partial(_rows, documents), features=FEATURES)


def cached(
    documents: Callable[[], Iterator[Document]], key: str, cache_dir: Folder
) -> datasets.Dataset:
    """Built once for each `key` and release of the package, as that may clean text differently."""

    def not_empty() -> Iterator[dict[str, object]]:
        rows = _rows(documents)
        if (first := next(rows, None)) is None:
            raise ValueError("No document is left to make a data set of.")
        yield first
        yield from rows

    try:
        return datasets.Dataset.from_generator(
            not_empty,
            features=FEATURES,
            cache_dir=cache_dir and os.fspath(cache_dir),
            fingerprint=fingerprint([], key, __version__),
        )
    except DatasetGenerationError as error:  # its own message says nothing
        raise (error.__cause__ or error) from None


def chosen(splits: Mapping[str, Callable[[], Split]], name: str | None) -> Split | Splits:
    """Build the split of that name, or else all of them."""
    if name is not None:
        if name not in splits:
            raise ValueError(f"There is no split {name!r}, only {list(splits)}.")
        return splits[name]()
    built = {name: build() for name, build in splits.items()}
    if all(isinstance(split, datasets.Dataset) for split in built.values()):
        return datasets.DatasetDict(built)
    return datasets.IterableDatasetDict(built)
