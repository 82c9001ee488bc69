"""Links a semantic web's phrases to the words of the texts that they label (Rocchio 1971)."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from keyphrase_hf.collection.cooccurrence import incidence
from keyphrase_hf.schema.document import Document
from keyphrase_hf.text.matching import TextIndex
from keyphrase_hf.training.publishable import MIN_DOCUMENTS, is_private

CUES = 50  # for each phrase
PRIOR = 0.2  # the power of a phrase's number of documents
COMMON, MANY = 0.2, 50  # a stem in more than this share and number of documents tells no topic


def find_cues(
    documents: Sequence[Document], labels: Sequence[Sequence[int]], phrases: Sequence[str]
) -> dict[str, dict[str, float]]:
    """A phrase's cues are the heaviest stems in the mean TF-IDF vector of its documents."""
    texts = [Counter(TextIndex(document).stems) for document in documents]
    spread = Counter(stem for text in texts for stem in text)
    most = max(COMMON * len(texts), MANY)
    stems = [s for s, n in spread.items() if MIN_DOCUMENTS <= n <= most and not is_private(s)]
    numbers = {stem: i for i, stem in enumerate(stems)}
    kept = [{numbers[s]: count for s, count in text.items() if s in numbers} for text in texts]

    idf = np.log((len(texts) + 1) / np.array([spread[stem] for stem in stems]))
    vectors = incidence([list(text) for text in kept], len(stems)).astype(float)
    counts = np.array([count for text in kept for count in text.values()])
    vectors.data = (1 + np.log(counts)) * idf[vectors.indices]
    lengths = np.sqrt(vectors.power(2).sum(1)).clip(min=1e-9)
    labelled = incidence(labels, len(phrases))
    centroids = (labelled.T @ sparse.diags_array(1 / lengths) @ vectors).tocsr()

    cues: dict[str, dict[str, float]] = defaultdict(dict)
    for i, (phrase, uses) in enumerate(zip(phrases, labelled.sum(0), strict=True)):
        row = slice(centroids.indptr[i], centroids.indptr[i + 1])
        best = np.argsort(-centroids.data[row], kind="stable")[:CUES]
        columns, weights = centroids.indices[row][best], centroids.data[row][best]
        weights = weights / np.linalg.norm(weights) * idf[columns] * uses**PRIOR
        for column, weight in zip(columns.tolist(), weights.round(3).tolist(), strict=True):
            cues[stems[column]][phrase] = weight
    return cues
