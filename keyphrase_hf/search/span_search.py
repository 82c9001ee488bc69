"""The search of a model that reads pieces: the span head proposes, and the decoder follows.

The decoder's beam is the span head's best few phrases. Its first step also gives the probability of
every known phrase, so absent ones need no beam at all.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from keyphrase_hf.memory.label_memory import LabelMemory
from keyphrase_hf.memory.own_labels import OwnLabels
from keyphrase_hf.schema.batching import chunks, chunks_by_weight
from keyphrase_hf.schema.options import Options
from keyphrase_hf.schema.sources import CHUNK, weight
from keyphrase_hf.schema.vocabulary import IndexedDocuments
from keyphrase_hf.search.candidate import BONUS_WORDS, Candidate, best_first
from keyphrase_hf.search.features import Features, describe
from keyphrase_hf.search.phrases import Labels, Phrases
from keyphrase_hf.search.proposals import Found, Proposals, by_language
from keyphrase_hf.search.ranker import Ranker
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.search.windowed import find_lists
from keyphrase_hf.text.words import Text
from keyphrase_hf.tokenization.matter import matter_windows
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.spans import Spans
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL, SPANS
from keyphrase_hf.tokenization.windows import Window

Beam = list[list[int]]  # each phrase's token ids
SELF_LABELS = 5  # for a document of `train` that has none
_WINDOWS = 256  # that are made at once
_KNOWN_SHARE = 1 / 4  # of `keep_above`, from which a known phrase's probability is kept
_OWN_LABELS: WeakKeyDictionary[IndexedDocuments, dict[Any, OwnLabels]] = WeakKeyDictionary()


class Decoded(NamedTuple):
    copied: list[np.ndarray]  # for each window, the log-probability of each phrase asked for
    instead: np.ndarray  # (B, 3): the probability of a known phrase, an unknown one, and none
    known: np.ndarray  # (B, V - NUM_CONTROL): each known phrase's share


class Network(Protocol):
    """The forward pass: in NumPy, or in torch."""

    @property
    def pieces(self) -> np.ndarray:
        """The vectors of the control tokens and the word pieces."""

    def encode(self, windows: Sequence[Window]) -> Any: ...

    def score_spans(self, encoded: Any, spans: Sequence[Spans]) -> list[np.ndarray]:
        """For each window, its spans' probabilities."""

    def decode(self, encoded: Any, phrases: Sequence[Beam]) -> Decoded: ...


class SpanSearch:
    def __init__(
        self, network: Network, reader: PieceReader, settings: Mapping[str, Any], size: int
    ) -> None:
        self.network, self.reader, self.settings, self.size = network, reader, settings, size
        self.ranker = Ranker(reader.tables["ranker"]) if "ranker" in reader.tables else None

    def check(self, options: Options) -> None:
        if options.language is not None:
            self.reader.lexicon.languages[options.language]
        if options.train is not None and options.vocabulary is None:
            if self.ranker is None:
                raise ValueError(
                    "This checkpoint has no ranker, so train needs a vocabulary. "
                    "The bundled model has one, as do those that are fine-tuned from it."
                )
            self.own_labels(options)  # once, before any process is forked

    def batch_size(self, options: Options) -> int:
        return 60  # OpenBLAS has a quicker way for a product of up to a million terms

    def windows(self, texts: Sequence[Text], options: Options) -> list[list[Window]]:
        parts = [matter_windows(text, self.size) for text in texts]
        hinted = zip(texts, parts, map(self.reader.neighbours, texts), strict=True)
        wanted = ((text, at, near) for text, of_text, near in hinted for at in of_text)
        made = (self.reader.windows_of(some, options.style) for some in chunks(wanted, _WINDOWS))
        windows = chain.from_iterable(made)
        return [list(islice(windows, len(of_text))) for of_text in parts]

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
            copied = np.zeros_like(scores)
            copied[:width] = np.exp(decoded.copied[i])
            blended = self._blend(scores, copied[:width]) * (1 - decoded.instead[i, :2].sum())
            places = window.positions[starts - window.first_word]
            probabilities = np.column_stack([blended, scores, copied])
            likely = (decoded.known[i] > floor * _KNOWN_SHARE).nonzero()[0]
            known = likely + NUM_CONTROL, decoded.known[i, likely]
            found.append(Found(places, sizes, probabilities, *known, decoded.instead[i, None]))
        return found

    def _blend(self, scores: np.ndarray, copied: np.ndarray) -> np.ndarray:
        """The decoder has a say in how the phrases of its beam share their probability."""
        scores = scores.copy()
        beam, weight = scores[: len(copied)], self.settings.get("decoder_weight", 0.5)
        beam += weight * (copied * (beam.sum() / (copied.sum() + 1e-30)) - beam)
        return scores

    def rank(
        self, texts: Sequence[Text], found: Sequence[Sequence[Found]], options: Options
    ) -> list[tuple[Iterable[Candidate], TextSpeller]]:
        spellers = [TextSpeller(text, self.reader) for text in texts]
        ranked: dict[int, Iterable[Candidate]] = dict.fromkeys(range(len(texts)), ())
        for code, at, proposals in by_language(texts, found):
            labels = [Labels(self.reader.lexicon.stems(code), self.reader.known_phrase)]
            if self.ranker is None:
                weight, floor = (
                    self.settings.get("absent_weight", 1),
                    self.settings.get("keep_above"),
                )
                phrases, scores = proposals.by_network(labels[0].stems, weight, floor or 1)
                bars = np.zeros(len(scores))
            else:
                phrases, features = self.describe(proposals, options)
                scores = self.ranker.chances(features)
                bars = self.ranker.bars[features["present"].astype(int)]
                if own := self.own_labels(options):
                    labels.append(Labels(own.stems(code), own.spellings.__getitem__))
            if options.is_short:  # they would only be passed over
                sure = scores >= bars
                phrases, scores, bars = phrases.take(sure), scores[sure], bars[sure]
            lists = phrases.ranked(scores, bars, [spellers[i] for i in at], labels)
            ranked.update(zip(at, lists, strict=True))
        return list(zip(map(self._as_set, ranked.values(), spellers), spellers, strict=True))

    def describe(self, proposals: Proposals, options: Options) -> tuple[Phrases, Features]:
        known = self.reader.lexicon.stems(proposals.chunk.texts[0].language.code)
        return describe(proposals, known, self._memory, self.own_labels(options), options.style)

    @cached_property
    def _memory(self) -> LabelMemory:
        return LabelMemory(self.reader.tables["memory"])

    def _as_set(self, ranked: Iterable[Candidate], speller: TextSpeller) -> Iterable[Candidate]:
        """By the generation config."""
        if bonus := self.settings.get("length_bonus"):
            for candidate in (ranked := list(ranked)):
                short_by = max(BONUS_WORDS - speller.size(candidate.key), 0)
                candidate.score *= math.exp(-bonus * short_by)
            ranked = best_first(ranked)
        return islice(ranked, self.settings.get("top_beams"))

    def own_labels(self, options: Options) -> OwnLabels | None:
        """The memory of `train`. The model first labels each document that has no labels."""
        if options.train is None or not options.train.examples:
            return None
        memories = _OWN_LABELS.setdefault(options.train, {})
        if (key := (self.reader, options.style, options.language)) not in memories:
            examples = list(options.train.examples)
            texts = self.reader.read([example.source for example in examples], options.language)
            unlabelled = [i for i, e in enumerate(examples) if not (e.assigned or e.rejected)]
            plain = Options(
                SELF_LABELS, style=options.style, diversity=self.settings.get("diversity")
            )
            for chunk in chunks_by_weight(unlabelled, lambda i: weight(examples[i].source), CHUNK):
                for i, found in zip(
                    chunk, find_lists(self, [texts[i] for i in chunk], plain), strict=True
                ):
                    examples[i] = examples[i]._replace(assigned=tuple(k["phrase"] for k in found))
            memories[key] = OwnLabels(examples, texts, self.reader, len(unlabelled) / len(texts))
        return memories[key]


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
