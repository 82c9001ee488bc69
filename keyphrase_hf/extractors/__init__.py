"""Extractors, which pick phrases out of the text: the baselines, and the source of cheap labels."""

from collections.abc import Iterable, Mapping
from itertools import chain

from keyphrase_hf.schema.document import Source

from .base import Extractor
from .tagging import SpacyTagger, guess_roles

METHODS = ("tfidf", "textrank", "singlerank", "expandrank", "kea", "maui")


def extractor_class(method: str) -> type[Extractor]:
    """Imported on demand: scikit-learn is slow to load."""
    if method == "tfidf":
        from .tfidf import TfIdf

        return TfIdf
    if method in ("textrank", "singlerank"):
        from .graph import SingleRank, TextRank

        return TextRank if method == "textrank" else SingleRank
    if method == "expandrank":
        from .expandrank import ExpandRank

        return ExpandRank
    if method in ("kea", "maui"):
        from .supervised import Kea, Maui

        return Kea if method == "kea" else Maui
    raise ValueError(f"Unknown method {method!r}; choose from {', '.join(METHODS)}.")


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
