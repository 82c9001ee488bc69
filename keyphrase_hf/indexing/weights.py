"""Logistic regressions, as examples/fit_concept_weights.py prints them."""

UNTRAINED = {
    "count": 0.74,
    "density": -0.61,
    "early": 4.14,
    "inflected": -0.26,
    "preferred": -0.24,
    "nested": -2.8,
    "one_word": -0.67,
    "copied": 0.18,
    "generated": -0.03,
    "part": -0.42,
    "cover": 2.39,
    "stress": 3.98,
    "likeness": 0.37,
    "rarest_word": 0.65,
    "all_words": -0.59,
    "head": -0.18,
    "everyday": -1.0,
    "letters": 0.47,
    "links": 1.18,
    "commonness": -0.53,
    "length": -0.85,
    "bias": -5.98,
}
TRAINED = {"untrained": 1.04, "votes": 2.24, "both": -0.86, "uses": 0.22, "bias": -0.56}
ENCODED = {"by_words": 0.55, "meant": 1.7, "translation": -1.44, "bias": -1.48}
TRANSLATED = {"meant": 2.24, "translation": 0.49, "bias": -4.87}
