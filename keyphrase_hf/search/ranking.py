"""From finished beams to one ranked list without repeats."""

import math
import re
from collections.abc import Iterable, Sequence

from keyphrase_hf.search.candidate import BONUS_WORDS, Candidate, best_first
from keyphrase_hf.text.matching import Key, TextIndex, match_key
from keyphrase_hf.text.stop_words import STOP_WORDS
from keyphrase_hf.tokenization.whole_words import join_words

Hypothesis = tuple[float, list[list[str]]]  # a beam's log-score, and the words of each phrase
_JOINS = re.compile(r"\s*[-‐‑]?\s*")  # what stands between two words of one term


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
    return best_first(found.values())


def merge_windows(windows: Sequence[list[Candidate]]) -> list[Candidate]:
    """A phrase keeps its best score, so that a topic counts however late or briefly it comes."""
    if len(windows) == 1:
        return windows[0]
    found: dict[Key, Candidate] = {}
    for candidate in best_first(c for window in windows for c in window):
        found.setdefault(candidate.key, candidate)
    return list(found.values())


def penalise_fragments(
    candidates: list[Candidate], index: TextIndex, penalty: float
) -> list[Candidate]:
    """A phrase that the text has only inside longer terms loses `penalty` in log-probability."""
    for candidate in candidates:
        starts, size = index.positions(candidate.key), len(candidate.key)
        if starts and all(
            _runs_on(index, start, start - 1) or _runs_on(index, start + size - 1, start + size)
            for start in starts
        ):
            candidate.score *= math.exp(-penalty)
    return best_first(candidates)


def _runs_on(index: TextIndex, word: int, neighbour: int) -> bool:
    """Whether `neighbour` is a content word, with no punctuation between the two."""
    if not 0 <= neighbour < len(index.stems) or max(word, neighbour) == index.title_words:
        return False
    one, other = index.offsets[word], index.offsets[neighbour]
    joined = _JOINS.fullmatch(index.text, min(one[1], other[1]), max(one[0], other[0]))
    return bool(joined) and index.text[slice(*other)].lower() not in STOP_WORDS
