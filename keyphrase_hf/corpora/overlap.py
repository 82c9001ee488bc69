"""Finds training documents that repeat or overlap held-out ones."""

import re
from collections.abc import Iterable

import numpy as np

from keyphrase_hf.schema.document import Document

_SHARE = 0.4  # of the shorter document's word trigrams
_FEWEST_TRIGRAMS = 10  # a very short document counts as this long
_FEWEST_TITLE_WORDS = 4  # many papers are called "Editorial" or "Guest editors' introduction"
_STOCK = 25  # a trigram in more held-out documents than this is a turn of phrase
_WORD = re.compile(r"<digit>|([^\W\d_]+)")  # no numbers, so that raw text matches prepared text


class HeldOut:
    """`document in held_out` when it has the title of one of them, or shares much of its text."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._titles: set[str] = set()
        trigrams = []
        for document in documents:
            if len(title := _words(document["title"])) >= _FEWEST_TITLE_WORDS:
                self._titles.add(" ".join(title))
            trigrams.append(_trigrams(document))
        self._sizes = np.array([len(own) for own in trigrams], np.int64)
        hashes = np.concatenate([np.empty(0, np.int64), *trigrams])
        order = hashes.argsort()
        self._hashes = hashes[order]
        self._owners = np.repeat(np.arange(len(trigrams)), self._sizes)[order]

    def __contains__(self, document: Document) -> bool:
        if " ".join(_words(document["title"])) in self._titles:
            return True
        trigrams = _trigrams(document)
        starts = self._hashes.searchsorted(trigrams, "left")
        counts = self._hashes.searchsorted(trigrams, "right") - starts
        counts[counts > _STOCK] = 0
        hits = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        owners, shared = np.unique(self._owners[hits], return_counts=True)
        shorter = np.minimum(self._sizes[owners], len(trigrams)).clip(_FEWEST_TRIGRAMS)
        return bool((shared > _SHARE * shorter).any())


def _words(text: str) -> list[str]:
    return list(filter(None, _WORD.findall(text.lower())))


def _trigrams(document: Document) -> np.ndarray:
    words = _words(f"{document['title']} {document['abstract']}")
    return np.fromiter(set(map(hash, zip(words, words[1:], words[2:], strict=False))), np.int64)
