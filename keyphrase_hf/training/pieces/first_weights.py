"""The untrained model: pretrained pieces, stop words, and the phrases that people have used."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import stopwordsiso
import torch

from keyphrase_hf.checkpoints.languages import language_of
from keyphrase_hf.models.modeling_pointer_generator import PieceModel
from keyphrase_hf.schema.document import join_source
from keyphrase_hf.schema.stored import FORMAT_VERSION
from keyphrase_hf.text.languages import ENGLISH, Languages
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.lexicon import Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.training.pieces.backend import build_backend
from keyphrase_hf.training.presets import Settings

from .growing import add_phrases
from .known_phrases import KnownPhrase, count_phrases
from .pretrained_pieces import pretrained_pieces
from .stop_lists import sort_stop_words

VECTORS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
Counts = dict[str, Counter[str]]  # by language


def first_weights(
    documents: Sequence[Mapping[str, Any]],
    config: Settings,
    function_words: Mapping[str, Collection[str]] = {},
) -> tuple[Any, PieceReader]:
    """`vocab_size` counts the pieces here, and `output_vocab_size` limits the known phrases.

    A document may give its `language`, and deny that it `teaches_absent` phrases.
    """
    documents = [
        {**d, "language": d.get("language") or language_of(join_source(d)[0]) or ENGLISH}
        for d in documents
    ]
    in_text, at_edges = _count_words(documents)
    stop_words = {
        code: sort_stop_words(
            stopwordsiso.stopwords(code),
            function_words.get(code, ()),
            code,
            in_text[code],
            at_edges[code],
        )
        for code in sorted(stopwordsiso.langs())
    }
    words = sum(in_text.values(), Counter[str]())
    pieces, vectors = pretrained_pieces(
        VECTORS, words, config["vocab_size"], config["embedding_size"]
    )
    sizes = {"vocab_size": NUM_CONTROL + len(pieces), "output_vocab_size": NUM_CONTROL}
    reader = PieceReader(build_backend([], pieces), Lexicon(stop_words, {}), sizes["vocab_size"])
    with warnings.catch_warnings(action="ignore"):  # torch's, of a layer with no phrase yet
        model = PieceModel(PieceModel.config_class(**config | sizes, format_version=FORMAT_VERSION))
    with torch.no_grad():
        model.encoder.words.weight[NUM_CONTROL:] = vectors

    labels = ((d["language"], d["keyphrases"]) for d in documents if d.get("teaches_absent", True))
    totals = {code: counts.total() or 1 for code, counts in in_text.items()}
    phrases = [
        phrase
        for phrase in count_phrases(labels, reader)
        if _is_native(phrase, reader, in_text, totals)
    ]
    return add_phrases(model, reader, phrases[: config["output_vocab_size"] - NUM_CONTROL])


def _count_words(documents: Sequence[Mapping[str, Any]]) -> tuple[Counts, Counts]:
    """In the texts, and at the edges of labels. Every fourth English document is enough."""
    in_text: Counts = defaultdict(Counter)
    at_edges: Counts = defaultdict(Counter)
    plain = Languages({})
    for number, document in enumerate(documents):
        language = document["language"]
        if language == ENGLISH and number % 4:
            continue
        text = Text(document, plain, "und")
        in_text[language].update(text.words)
        running = f" {' '.join(text.words)} "
        for label in document["keyphrases"]:
            phrase = Text(label, plain, "und")
            if len(phrase) and f" {' '.join(phrase.words)} " in running:
                for word, gap in ((0, 1), (-1, -2)):
                    if phrase.gaps[gap] != Gap.HYPHEN:
                        at_edges[language][phrase.words[word]] += 1
    return in_text, at_edges


def _is_native(
    phrase: KnownPhrase, reader: PieceReader, counts: Counts, totals: dict[str, int]
) -> bool:
    """People also give English labels to texts in other languages. Those have English words."""
    if phrase.language == ENGLISH:
        return True
    rates = [
        [counts[code][word] / totals.get(code, 1) for code in (phrase.language, ENGLISH)]
        for word in reader.read([phrase.spelling], phrase.language)[0].words
    ]
    return any(own > 0.5 * english for own, english in rates) and all(
        own >= 0.1 * english for own, english in rates
    )
