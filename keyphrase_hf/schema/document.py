"""The records that go in and come out."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

Source = str | Mapping[str, Any]  # a text, or a mapping with a title, an abstract or both


class Document(TypedDict):
    id: str
    title: str
    abstract: str
    keyphrases: list[str]
    year: NotRequired[int | None]
    doi: NotRequired[str | None]


class Keyphrase(TypedDict):
    phrase: str
    score: float
    present: bool
    spans: list[list[int]]
    concept: NotRequired[str]  # its URI or id, given a vocabulary


def join_source(source: Source) -> tuple[str, int]:
    """Return the text that spans index, and the offset at which its abstract starts."""
    if isinstance(source, str):
        return source, 0
    if not isinstance(source, Mapping):
        raise TypeError(
            "A document is a string, or a mapping with 'title' and 'abstract', "
            f"not {type(source).__name__}."
        )
    if "title" not in source and "abstract" not in source:
        raise ValueError(f"A document needs 'title' or 'abstract'; this one has {list(source)}.")
    title, abstract = _text_field(source, "title"), _text_field(source, "abstract")
    return f"{title}\n{abstract}", len(title) + 1


def _text_field(source: Mapping[str, Any], name: str) -> str:
    value = source.get(name)
    if value is not None and not isinstance(value, str):
        raise TypeError(f"A document's {name} must be a string, not {value!r}.")
    return value or ""
