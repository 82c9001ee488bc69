"""The options of a call, checked once for every way of finding keyphrases."""

import dataclasses
from dataclasses import dataclass
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any

from keyphrase_hf.schema.vocabulary import (
    IndexedDocuments,
    Vocabulary,
    open_indexed,
    open_vocabulary,
)

DEFAULT_TOP_K = 10
MAX_BEAMS = 1000
STYLES = ("author", "indexer", "tags")


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the checkpoint.

    Args:
        top_k: The most phrases a document, or None for all.
        max_words: The most words in a phrase.
        banned: Phrases to leave out, in any case or inflection.
        present_only: Leave out phrases that are not in the text.
        diversity: From 0, the plain ranking, to 1, where no phrase is inside another.
        style: Whose keyphrases to imitate: "author", "indexer", or a web site's "tags".
            By default, those that suit the kind of text.
        language: An ISO 639-1 code. By default, found from each text.
        num_beams: The beam's width, which does not depend on `top_k`.
        batch_size: How many windows the network reads at once.
        vocabulary: A thesaurus's file, or a list of terms. Every result is one of its concepts.
        train: Documents, or their files. Their `keyphrases` are favoured in like texts, and those
            that they have as `rejected` are held back. The model labels those that have neither.
        encoder: A sentence encoder's Hub name or folder. It matches labels in other languages.
        min_score: Leave out phrases that score less, from 0 to 1.
    """

    top_k: int | None = DEFAULT_TOP_K
    max_words: int | None = None
    banned: tuple[str, ...] = ()
    present_only: bool = False
    diversity: float | None = None
    style: str | None = None
    language: str | None = None
    num_beams: int | None = None
    batch_size: int | None = None
    vocabulary: Vocabulary | None = None
    train: IndexedDocuments | None = None
    encoder: str | None = None
    min_score: float | None = None

    @classmethod
    def of(cls, **options: Any) -> "Options":
        known = [field.name for field in dataclasses.fields(cls)]
        if unknown := options.keys() - known:
            raise TypeError(f"Unknown option {min(unknown)!r}. The options are {', '.join(known)}.")
        banned = options.pop("banned", None)
        banned = () if banned is None else [banned] if isinstance(banned, str) else banned
        for name, opened in (
            ("vocabulary", open_vocabulary),
            ("train", open_indexed),
            ("encoder", _name),
        ):
            if options.get(name) is not None:
                options[name] = opened(options[name])
        return cls(banned=tuple(banned), **options)

    @property
    def is_short(self) -> bool:
        """Such a list has no unlikely phrase. Under `max_words`, all may be unlikely."""
        return self.top_k is not None and self.top_k <= DEFAULT_TOP_K and not self.max_words

    def __post_init__(self) -> None:
        for name in ("top_k", "num_beams", "max_words", "batch_size"):
            check_count(name, getattr(self, name))
        if (self.num_beams or 0) > MAX_BEAMS:
            raise ValueError(f"num_beams is {self.num_beams:,}, and the limit is {MAX_BEAMS:,}.")
        for name in ("diversity", "min_score"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, Real) and 0 <= float(value) <= 1):
                raise ValueError(f"{name} must be a number from 0 to 1, not {value!r}.")
        check_style(self.style)


def _name(encoder: Any) -> str:
    if not isinstance(encoder, str | PathLike) or not fspath(encoder):
        raise TypeError(f"encoder must be a Hub name or a folder, not {encoder!r:.60}.")
    return fspath(encoder)


def check_count(name: str, value: Any) -> None:
    if value is not None and (not isinstance(value, Integral) or int(value) < 1):
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")


def check_style(style: str | None) -> None:
    if style is not None and style not in STYLES:
        raise ValueError(f"style must be one of {', '.join(map(repr, STYLES))}, not {style!r}.")
