"""The search of a model that reads pieces: the span head proposes, and the decoder follows.

The decoder's beam is the span head's best few phrases. Its first step also gives the probability of
every known phrase, so absent ones need no beam at all.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.absent_phrases import score_absent
from keyphrase_hf.search.candidate import BONUS_WORDS, Candidate, best_first
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.matter import matter_windows
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.spans import Spans
from keyphrase_hf.tokenization.token_ids import SPANS
from keyphrase_hf.tokenization.windows import Window

Phrases = list[list[int]]  # each phrase's token ids
ONE_WORD = 0.5  # of its score in a long text, where a common word gains in every window


class Decoded(NamedTuple):
    copied: list[np.ndarray]  # for each window, the log-probability of each phrase asked for
    absent: np.ndarray  # (B, 2): the probability of a known phrase, and of an unknown one
    known: np.ndarray  # (B, V - NUM_CONTROL): each known phrase's share


class Network(Protocol):
    """The forward pass: in NumPy, or in torch."""

    @property
    def pieces(self) -> np.ndarray:
        """The vectors of the control tokens and the word pieces."""

    def encode(self, windows: Sequence[Window]) -> Any: ...

    def score_spans(self, encoded: Any, spans: Sequence[Spans]) -> list[np.ndarray]:
        """For each window, its spans' probabilities."""

    def decode(self, encoded: Any, phrases: Sequence[Phrases]) -> Decoded: ...


class Found(NamedTuple):
    """In one window, with each one's probability."""

    present: list[tuple[int, int, float]]  # the place in the text of its best span, and its size
    absent: dict[int, float]  # by token


class SpanSearch:
    def __init__(
        self, network: Network, reader: PieceReader, settings: Mapping[str, Any], size: int
    ) -> None:
        self.network, self.reader, self.settings, self.size = network, reader, settings, size

    def check(self, options: Options) -> None:
        if options.language is not None:
            self.reader.lexicon.languages[options.language]

    def batch_size(self, options: Options) -> int:
        return 30  # OpenBLAS has a quicker way for a product of up to a million terms

    def windows(self, texts: Sequence[Text], options: Options) -> list[list[Window]]:
        return [
            [
                self.reader.window(text, positions, self.reader.neighbours(text), options.style)
                for positions in matter_windows(text, self.size)
            ]
            for text in texts
        ]

    def search(self, windows: Sequence[Window], options: Options) -> list[Found]:
        width = options.num_beams or self.settings["num_beams"]
        floor = self.settings.get("keep_above") or 1
        spans = [Spans.of(window.token_type_ids[None, :, SPANS]) for window in windows]
        encoded = self.network.encode(windows)

        best, beams = [], []
        for window, of_window, probs in zip(
            windows, spans, self.network.score_spans(encoded, spans), strict=True
        ):
            starts, sizes, scores = _best_phrases(of_window, probs, width, floor)
            best.append((starts, sizes, scores))
            beam = zip(starts[:width].tolist(), sizes[:width].tolist(), strict=True)
            beams.append([window.input_ids[start : start + size] for start, size in beam])
        decoded = self.network.decode(encoded, beams)

        found = []
        for i, (window, (starts, sizes, scores)) in enumerate(zip(windows, best, strict=True)):
            scores = self._blend(scores, np.exp(decoded.copied[i])) * (1 - decoded.absent[i].sum())
            places = window.positions[starts - window.first_word]
            present = list(zip(places.tolist(), sizes.tolist(), scores.tolist(), strict=True))
            absent = {}
            if self.settings.get("keep_above"):  # or else there is nothing but the beam
                known = decoded.known[i] * decoded.absent[i, 0]
                weight = self.settings.get("absent_weight", 1)
                absent = score_absent(known, window, present, self.reader.lexicon, weight)
            found.append(Found(present, absent))
        return found

    def _blend(self, scores: np.ndarray, copied: np.ndarray) -> np.ndarray:
        """The decoder has a say in how the phrases of its beam share their probability."""
        beam, weight = scores[: len(copied)], self.settings.get("decoder_weight", 0.5)
        beam += weight * (copied * (beam.sum() / (copied.sum() + 1e-30)) - beam)
        return scores

    def rank(
        self, text: Text, found: Sequence[Found], options: Options
    ) -> tuple[list[Candidate], TextSpeller]:
        """Windows add up, the n-th divided by n: a paper says first what it is about."""
        speller = TextSpeller(text, self.reader)
        keys = self.reader.lexicon.keys(text.language.code)
        weights = [1 / number for number in range(1, len(found) + 1)]
        total = sum(weights)
        candidates: dict[Key, Candidate] = {}
        starts: dict[Key, int] = {}
        for weight, (present, absent) in zip(weights, found, strict=True):
            for start, size, score in present:
                key = text.stems[start : start + size]
                if key not in candidates:
                    candidates[key] = Candidate(key, text.words[start : start + size], 0.0)
                    starts[key] = start
                candidates[key].score += score * weight / total
            for token, score in absent.items():
                if not speller.mentions(key := keys[token]):
                    if key not in candidates:
                        candidates[key] = Candidate(key, [self.reader.known_phrase(token)], 0.0)
                    candidates[key].score += score * weight / total

        if penalty := self.settings.get("fragment_penalty"):
            for key in (key for key, start in starts.items() if speller.is_fragment(key, start)):
                candidates[key].score *= math.exp(-penalty)
        bonus, one_word = self.settings.get("length_bonus") or 0, ONE_WORD if len(found) > 1 else 1
        for key, candidate in candidates.items() if bonus or len(found) > 1 else ():
            size = speller.size(key)
            candidate.score *= math.exp(-bonus * max(BONUS_WORDS - size, 0))
            candidate.score *= one_word if size == 1 else 1
        return best_first(candidates.values())[: self.settings.get("top_beams")], speller


def _best_phrases(
    spans: Spans, probs: np.ndarray, width: int, floor: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first `width` and all above `floor`: each one's best span, and the sum of its spans."""
    scores = np.bincount(spans.phrases, probs).astype(float)
    order = np.argsort(-scores, kind="stable")[: max(width, (scores > floor).sum())]
    best = np.empty(len(scores), int)
    rising = probs.argsort(kind="stable")
    best[spans.phrases[rising]] = rising
    return spans.starts[best[order]], spans.sizes[best[order]], scores[order]
