"""Logistic regressions, as examples/fit_concept_weights.py prints them."""

UNTRAINED = {
    "count": 0.72,
    "density": -0.65,
    "early": 3.84,
    "inflected": -0.22,
    "preferred": -0.25,
    "nested": -2.8,
    "one_word": -0.63,
    "copied": 0.22,
    "generated": -0.03,
    "part": -0.4,
    "cover": 2.35,
    "stress": 3.97,
    "likeness": 0.43,
    "rarest_word": 0.67,
    "all_words": -0.61,
    "head": -0.18,
    "everyday": -0.99,
    "letters": 0.44,
    "links": 1.24,
    "commonness": -0.53,
    "length": -0.85,
    "bias": -5.88,
}
# With an encoder: for a text in a language of the labels, and for one in another.
ENCODED = {"by_words": 0.55, "meant": 1.7, "translation": -1.42, "bias": -1.51}
TRANSLATED = {"meant": 2.27, "translation": 0.48, "bias": -4.88}
TRAINED = {"untrained": 1.08, "votes": 2.23, "both": -1.03, "uses": 0.18, "bias": -0.51}
