"""How alike two phrases' documents read.

In a few hundred documents most pairs of phrases meet once or never, and themes from those meetings
alone are chains of accidents.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy import sparse

from keyphrase_hf.collection.cooccurrence import incidence

_LETTERS = 1000  # of each text
_PREFIX = 7  # letters, in place of a stemmer for each language
# The start of a word, two letters of Chinese, Japanese or Korean, or three of a script of India or
# South-East Asia, whose vowel signs `re` does not take for letters. Ranges are quicker than \w.
_LETTER = r"[a-zß-öø-\u05ff\u0620-\u08ff\u10a0-\u177f\u1e00-\u1fff]"
_PAIRED, _SIGNED = r"[\u3040-\u9fff\uac00-\ud7a3]", r"[\u0900-\u109f\u1780-\u17ff]"
_WORD_START = re.compile(rf"({_LETTER}{{3,{_PREFIX}}}){_LETTER}*")
_PIECE = re.compile(rf"{_PAIRED}{_PAIRED}|{_SIGNED}{{3}}")


def document_vectors(texts: Sequence[str], lists: Sequence[Sequence[str]]) -> sparse.csr_array:
    """A unit row for each document: the words of its phrases and its opening, weighted by IDF."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    rows = []
    for text, phrases in zip(texts, lists, strict=True):
        opening = " ".join([*phrases, text[:_LETTERS]]).lower()
        terms = _WORD_START.findall(opening)
        if not opening.isascii():
            terms += _PIECE.findall(opening)
        rows.append(list(map(numbers.__getitem__, dict.fromkeys(terms))))
    holds = incidence(rows, len(numbers))
    counts = holds.sum(axis=0)
    vectors = holds.multiply(np.log(len(texts) / counts) * (counts > 1)).tocsr()
    lengths = np.sqrt(vectors.power(2).sum(axis=1))
    return vectors.multiply(1 / np.maximum(lengths, 1e-9)[:, None]).tocsr()


def likeness(holds: sparse.sparray, counts: np.ndarray, vectors: sparse.csr_array) -> np.ndarray:
    """For each pair of columns, the cosine of what sets their documents apart from the rest.

    A document that both have is like itself, which says nothing new: `counts` takes those out,
    and a phrase of one document has no others to compare.
    """
    mean = vectors.mean(axis=0)
    sums, sizes = (holds.T @ vectors).tocsr(), holds.sum(axis=0).astype(float)
    along = np.outer(sums @ mean, sizes)
    products = (sums @ sums.T).toarray() - along - along.T + np.outer(sizes, sizes) * (mean @ mean)
    lengths = np.sqrt(np.maximum(products.diagonal(), 1e-6))
    cosines = np.maximum((products - counts) / np.outer(lengths, lengths), 0).round(6)
    np.fill_diagonal(cosines, 0)
    return cosines * np.outer(sizes > 1, sizes > 1)


def nearness(members: np.ndarray, vectors: sparse.csr_array) -> np.ndarray:
    """The cosine of each document with the centre of each set. Both are documents by sets."""
    centres = vectors.T @ members.astype(float)
    return (vectors @ (centres / np.maximum(np.linalg.norm(centres, axis=0), 1e-9))).round(6)
