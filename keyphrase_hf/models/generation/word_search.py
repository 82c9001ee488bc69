"""The search of a model that reads whole words: a beam spells out every phrase."""

import logging
from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any
from weakref import WeakSet

from keyphrase_hf.models.generation.beam_search import beam_search
from keyphrase_hf.models.generation.torch_network import padded
from keyphrase_hf.models.layers.output_layer import ReusedLinear
from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.candidate import Candidate
from keyphrase_hf.search.ranking import (
    Hypothesis,
    merge_windows,
    penalise_fragments,
    rank_phrases,
    rank_sequences,
)
from keyphrase_hf.search.windowed import search_windows
from keyphrase_hf.search.word_speller import WordSpeller, has_content
from keyphrase_hf.tokenization.reader import Reader
from keyphrase_hf.tokenization.token_ids import SEP, UNK
from keyphrase_hf.tokenization.whole_words import join_words
from keyphrase_hf.tokenization.windows import Window
from keyphrase_hf.tokenization.word_reader import WholeWordText, refuse_option

_ROWS_A_BATCH = 512  # windows times beams: more no longer fit a CPU's cache

_warned: WeakSet[Any] = WeakSet()  # the models that have said that they cut texts
logger = logging.getLogger(__name__)


class WordSearch:
    def __init__(self, model: Any, reader: Reader, size: int) -> None:
        self.model, self.reader, self.size = model, reader, size
        self.settings = vars(model.generation_config)
        self.output_layer = ReusedLinear() if model.device.type == "cpu" else None

    def check(self, options: Options) -> None:
        refuse_option("language", options.language)
        refuse_option("style", options.style)
        refuse_option("vocabulary", options.vocabulary or options.train)

    def batch_size(self, options: Options) -> int:
        return max(_ROWS_A_BATCH // max(self._width(options), 10), 1)

    def _width(self, options: Options) -> int:
        return options.num_beams or self.settings["num_beams"] or 1

    def windows(
        self, texts: Sequence[Any], options: Options, cut: bool = False
    ) -> list[list[Window]]:
        cut = cut or not self.model.config.read_in_windows
        count = cut and sum(len(text) > self.size for text in texts)
        if count and self.model not in _warned:
            _warned.add(self.model)
            logger.warning(
                "Cut %d of %d documents at %d tokens, and will cut every later long one.",
                *(count, len(texts), self.size),
            )
        return [
            self.reader.windows(text, self.size, cut=cut) if _worth_reading(text) else []
            for text in texts
        ]

    def search(self, windows: Sequence[Window], options: Options) -> list[list[Hypothesis]]:
        settings, max_words = self.settings, options.max_words
        one_phrase = self.model.config.target == "phrase"
        max_length = settings["max_length"]
        results = self.model.generate(
            **padded(windows, self.model.device),
            custom_generate=partial(
                beam_search,
                width=self._width(options),
                length_exponent=settings["length_penalty"] or 0.0,
                keep_above=settings.get("keep_above") if one_phrase else None,
                output_layer=self.output_layer,
            ),
            num_beams=1,
            length_penalty=1.0,
            max_words=max_words or settings["max_words"],
            max_length=max(max_length, 2 * max_words) if one_phrase and max_words else max_length,
        )
        copied = [list(window.copy_ids) for window in windows]
        return [
            [(beam.score, self.reader.phrases(_legible(beam.ids), words)) for beam in beams]
            for words, beams in zip(copied, results, strict=True)
        ]

    def rank(
        self, texts: Sequence[WholeWordText], found: Sequence[Sequence[Any]], options: Options
    ) -> list[tuple[list[Candidate], WordSpeller]]:
        return list(map(self._rank, texts, found))

    def _rank(
        self, text: WholeWordText, found: Sequence[list[Hypothesis]]
    ) -> tuple[list[Candidate], WordSpeller]:
        beams = [of_window[: self.settings.get("top_beams")] for of_window in found]
        speller = WordSpeller(text)
        if self.model.config.target != "phrase":
            return merge_windows(list(map(rank_sequences, beams))), speller
        ranked = merge_windows([rank_phrases(b, self.settings["length_bonus"]) for b in beams])
        if penalty := self.settings.get("fragment_penalty"):
            ranked = penalise_fragments(ranked, speller.index, penalty)
        return ranked, speller

    def best_sequences(self, sources: Sequence[Source], options: Options) -> list[list[str]]:
        windows = self.windows(self.reader.read(sources), options, cut=True)
        return [
            list(map(join_words, found[0][0][1])) if found and found[0] else []
            for found in search_windows(self, windows, options)
        ]


def _legible(ids: list[int]) -> list[int]:
    """Less each phrase with an unknown word, which a beam without `beam_ranking` may hold."""
    runs = (list(run) for _, run in groupby(ids, SEP.__eq__))
    return [token for run in runs if UNK not in run for token in run]


def _worth_reading(text: Any) -> bool:
    return any(has_content([getattr(word, "text", word)]) for word in text.words)
