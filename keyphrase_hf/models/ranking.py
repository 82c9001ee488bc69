"""From finished beams to one ranked list without repeats."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .matching import Key, match_key
from .words import join_words

Hypothesis = tuple[float, list[list[str]]]  # a beam's log-score, and the words of each phrase
BONUS_WORDS = 3


@dataclass
class Candidate:
    key: Key
    words: list[str]
    score: float


def rank_sequences(beams: Iterable[Hypothesis]) -> list[Candidate]:
    """Ye & Wang's Algorithm 1: each beam's new phrases in turn, with that beam's probability."""
    found: dict[Key, Candidate] = {}
    for log_score, phrases in beams:
        for words in phrases:
            key = match_key(join_words(words))
            found.setdefault(key, Candidate(key, words, math.exp(log_score)))
    return list(found.values())


def rank_phrases(beams: Iterable[Hypothesis], length_bonus: float) -> list[Candidate]:
    """Algorithm 1 for beams of one phrase, whose spellings exclude each other and so add up.

    Each word short of three costs `length_bonus` in log-probability: the model spends probability
    on every word, and so favours short phrases.
    """
    found: dict[Key, Candidate] = {}
    for log_score, phrases in beams:
        for words in phrases:
            key = match_key(join_words(words))
            score = math.exp(log_score - length_bonus * max(BONUS_WORDS - len(key), 0))
            found.setdefault(key, Candidate(key, words, 0.0)).score += score
    return _best_first(found.values())


def merge_windows(windows: Sequence[list[Candidate]]) -> list[Candidate]:
    """A phrase keeps its best score, so that a topic counts however late or briefly it comes."""
    if len(windows) == 1:
        return windows[0]
    found: dict[Key, Candidate] = {}
    for candidate in _best_first(c for window in windows for c in window):
        found.setdefault(candidate.key, candidate)
    return list(found.values())


def _best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.score)
