"""Extractors, which pick phrases out of the text: the baselines, and the source of cheap labels."""

import importlib
from collections.abc import Iterable, Mapping
from itertools import chain

from keyphrase_hf.schema.document import Source

from .base import Extractor
from .tagging import SpacyTagger, guess_roles

__all__ = ["METHODS", "Extractor", "build_extractor", "extractor_class"]

# Imported on demand: scikit-learn is slow to load.
METHODS = {
    "tfidf": ("tfidf", "TfIdf"),
    "textrank": ("graph", "TextRank"),
    "singlerank": ("graph", "SingleRank"),
    "expandrank": ("expandrank", "ExpandRank"),
    "kea": ("supervised", "Kea"),
    "maui": ("supervised", "Maui"),
}


def extractor_class(method: str) -> type[Extractor]:
    if method not in METHODS:
        raise ValueError(f"Unknown method {method!r}; choose from {', '.join(METHODS)}.")
    module, name = METHODS[method]
    return getattr(importlib.import_module(f".{module}", __name__), name)


def build_extractor(
    method: str, corpus: Iterable[Source] | None = None, *, tagger: str | None = None
) -> Extractor:
    """An extractor that is ready to call.

    Args:
        method: One of `METHODS`.
        corpus: Texts for "tfidf" and "expandrank", often the very ones to be read; documents with
            "keyphrases" for "kea" and "maui"; nothing for "textrank" and "singlerank".
        tagger: The name or folder of a spaCy pipeline, to find noun phrases by part of speech.
    """
    extractor = extractor_class(method)(guess_roles if tagger is None else SpacyTagger(tagger))
    if corpus is None and extractor.learns_from == "nothing":
        return extractor
    if isinstance(corpus, str | Mapping):
        raise ValueError("The corpus must be a list of documents, not one document or a path.")
    sources = iter(() if corpus is None else corpus)
    if (first := next(sources, None)) is None:
        raise ValueError(f"There are no documents for {method} to learn from.")
    extractor.fit(chain([first], sources))
    return extractor
