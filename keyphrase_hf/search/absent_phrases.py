"""Scores the known phrases that a text may lack.

The network gives each a probability by the text's topic, but cannot see which of its words the text
has. The constants were fitted on validation documents.
"""

from collections.abc import Iterable

import numpy as np

from keyphrase_hf.tokenization.lexicon import Lexicon
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.tokenization.windows import Window

Present = Iterable[tuple[int, int, float]]  # a phrase's place in the text, size and probability

# A guess needs a probability of (EVIDENCE / words)²: a short text invites recital.
EVIDENCE, GUESSES = 1.3, 64
# The log-odds that a guess gains if the text has none of its words, and if it has all.
UNSUPPORTED, SUPPORTED = -0.5, 1.0
# A word's stress is the probability of the present phrases that hold it. A phrase that only rewords
# the text, as "image segmentation" does "segmenting images", needs little probability of its own.
LEAST_STRESS, REWORDED = 0.005, 0.9


def score_absent(
    probs: np.ndarray, window: Window, present: Present, lexicon: Lexicon, weight: float
) -> dict[int, float]:
    """By token, from each known phrase's probability. Some of them may be in the text."""
    text, least = window.text, (EVIDENCE / len(window.positions)) ** 2
    stress = dict.fromkeys(map(text.stems.__getitem__, window.positions.tolist()), LEAST_STRESS)
    for start, size, prob in present:
        for stem in text.stems[start : start + size]:
            stress[stem] += prob
    phrases = lexicon.stems(text.language.code)
    weights = phrases.weights(stress)

    likely = (probs * weight > least).nonzero()[0]
    likely = likely[np.argsort(-probs[likely], kind="stable")[:GUESSES]]
    tokens, shares = phrases.shares(likely + NUM_CONTROL, weights)
    guessed = _supported(probs[tokens - NUM_CONTROL].astype(float) * weight, shares)
    scores = dict(zip(tokens.tolist(), guessed.tolist(), strict=True))

    tokens, weakest = phrases.made_of(weights)
    reworded = weight * REWORDED * np.cbrt(probs[tokens - NUM_CONTROL] * weakest**2)
    for token, score in zip(tokens.tolist(), reworded.tolist(), strict=True):
        if score > scores.get(token, least):
            scores[token] = min(score, 1)
    return scores


def _supported(probs: np.ndarray, shares: np.ndarray) -> np.ndarray:
    raised = probs * np.exp(UNSUPPORTED + shares * (SUPPORTED - UNSUPPORTED))
    return raised / (raised + np.maximum(1 - probs, 0))
