"""The metric as a plain function, its `evaluate` module, and significance tests."""

from pathlib import Path

from .metric import score_keyphrases

METRIC_PATH = str(Path(__file__).with_name("keyphrase_scores.py"))  # for `evaluate.load`

__all__ = ["METRIC_PATH", "score_keyphrases"]
