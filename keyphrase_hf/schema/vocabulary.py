"""Opens what a caller gives as `vocabulary=` and `train=`, once for all calls."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from keyphrase_hf.schema.concept import MAX_CONCEPTS, Concept, make_label
from keyphrase_hf.schema.document import Source, join_source
from keyphrase_hf.schema.file_readers import read_file
from keyphrase_hf.schema.sources import as_rows, as_source


class Example(NamedTuple):
    """A document of `train`. Concepts are given by their labels or ids."""

    text: str
    abstract_start: int
    assigned: tuple[str, ...]
    rejected: tuple[str, ...]

    @property
    def source(self) -> Source:
        text, start = self.text, self.abstract_start
        return {"title": text[: start - 1], "abstract": text[start:]} if start else text


@dataclass(frozen=True, eq=False, repr=False)  # hashed by identity, so a cheap key for caches
class Vocabulary:
    concepts: Sequence[Concept]

    @cached_property
    def languages(self) -> Counter[str]:
        """How many preferred labels each has."""
        return Counter(label.language for c in self.concepts for label in c.preferred)


@dataclass(frozen=True, eq=False, repr=False)
class IndexedDocuments:
    examples: Sequence[Example]


def open_vocabulary(given: Any) -> Vocabulary:
    """From a file's path, or a list of terms."""
    if isinstance(given, Vocabulary):
        return given
    if isinstance(given, str | PathLike):
        return _from_file(*_versioned(given))
    if isinstance(given, Mapping | bytes) or not isinstance(given, Iterable):
        raise TypeError(
            f"vocabulary must be a file's path or a list of terms, not {type(given).__name__}."
        )
    terms = tuple(sorted(given, key=str) if isinstance(given, set | frozenset) else given)
    for term in terms:
        if not isinstance(term, str):
            raise TypeError(f"A vocabulary's terms must be strings, not {term!r:.60}.")
    return _from_terms(terms)


def open_indexed(given: Any) -> IndexedDocuments:
    """From one or more paths, or documents, which may have `keyphrases` and `rejected`."""
    if isinstance(given, IndexedDocuments):
        return given
    items = [given] if isinstance(given, str | PathLike | Mapping) else as_rows(given)
    examples: list[Example] = []
    for item in items:
        if isinstance(item, str | PathLike):
            examples += _examples_in(*_versioned(item))
        else:
            examples.append(_example(item))
    return _indexed(tuple(examples))


def _versioned(path: str | PathLike[str]) -> tuple[str, tuple[int, ...]]:
    """With something that changes when the file does, or a file in the folder."""
    stats = map(Path.stat, [Path(path), *filter(Path.is_file, sorted(Path(path).rglob("*")))])
    fields = attrgetter("st_dev", "st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")
    return str(path), tuple(chain.from_iterable(map(fields, stats)))


@lru_cache(maxsize=2)
def _from_file(path: str, version: tuple[int, ...]) -> Vocabulary:
    return Vocabulary(read_file("vocabulary", path))


@lru_cache(maxsize=2)
def _from_terms(terms: tuple[str, ...]) -> Vocabulary:
    if len(terms) > MAX_CONCEPTS:
        raise ValueError(f"The vocabulary is over the limit of {MAX_CONCEPTS:,} concepts.")
    labels = dict.fromkeys(map(make_label, filter(str.strip, terms)))
    if not labels:
        raise ValueError("The vocabulary holds no concept.")
    return Vocabulary([Concept(label.text, (label,)) for label in labels])


@lru_cache(maxsize=8)
def _examples_in(path: str, version: tuple[int, ...]) -> list[Example]:
    return list(map(_example, read_file("train", path)))


def _example(document: Any) -> Example:
    row = document if isinstance(document, Mapping) else {}
    lists = [row.get("keyphrases"), row.get("rejected")]
    given = [names for names in lists if names is not None]
    if any(isinstance(names, str) or not isinstance(names, Iterable) for names in given):
        raise TypeError(
            f"In train, 'keyphrases' and 'rejected' must be lists, unlike in {document!r:.60}."
        )
    assigned, rejected = (() if names is None else tuple(map(str, names)) for names in lists)
    text, start = join_source(as_source(document))
    return Example(text, start, assigned, rejected)


_indexed = lru_cache(maxsize=2)(IndexedDocuments)
