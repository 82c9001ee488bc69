"""Two logistic regressions, as examples/fit_concept_weights.py prints them."""

UNTRAINED = {
    "count": 1.0,
    "density": -0.29,
    "early": 2.83,
    "exact": 0.62,
    "preferred": 0.52,
    "nested": -2.22,
    "one_word": -1.37,
    "copied": 0.16,
    "generated": -0.06,
    "part": -0.53,
    "cover": 1.38,
    "stress": 4.79,
    "likeness": 0.32,
    "likeness_if_absent": 1.02,
    "links": 1.53,
    "commonness": -0.48,
    "length": -0.54,
    "bias": -5.57,
}
TRAINED = {"untrained": 0.81, "votes": 9.15, "bias": -0.67}
