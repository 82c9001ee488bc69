"""The untrained model: pretrained pieces, stop words, and the phrases that people have used."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import stopwordsiso
import torch

from keyphrase_hf import PointerGeneratorConfig, PointerGeneratorForKeyphraseGeneration
from keyphrase_hf.text.languages import ENGLISH, Languages
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.lexicon import Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader, build_backend
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.training.pieces.growing import add_phrases
from keyphrase_hf.training.pieces.known_phrases import KnownPhrase, count_phrases
from keyphrase_hf.training.pieces.pretrained_pieces import pretrained_pieces
from keyphrase_hf.training.pieces.stop_lists import sort_stop_words

VECTORS = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PIECES, LEAST_USES = 100_000, 4  # as many pieces and phrases as fit in 40 MB
CONFIG = {
    "reads_pieces": True,
    "copy_tracking": True,
    "target": "phrase",
    "embedding_size": 128,
    "encoder_size": 128,
    "hidden_size": 128,
    "dropout": 0.15,
    "word_dropout": 0.07,
    "feature_dropout": 0.2,
}
Counts = dict[str, Counter[str]]  # by language


def first_weights(documents: Sequence[dict[str, Any]]) -> tuple[Any, PieceReader]:
    in_text, at_edges = count_words(documents)
    stop_words = {
        code: sort_stop_words(stopwordsiso.stopwords(code), code, in_text[code], at_edges[code])
        for code in sorted(stopwordsiso.langs())
    }
    words = sum(in_text.values(), Counter())
    pieces, vectors = pretrained_pieces(VECTORS, words, PIECES, CONFIG["embedding_size"])
    size = NUM_CONTROL + len(pieces)
    reader = PieceReader(build_backend([], pieces), Lexicon(stop_words, {}), size)
    config = PointerGeneratorConfig(vocab_size=size, output_vocab_size=NUM_CONTROL, **CONFIG)
    model = PointerGeneratorForKeyphraseGeneration(config)
    with torch.no_grad():
        model.encoder.words.weight[NUM_CONTROL:] = vectors

    totals = {code: counts.total() for code, counts in in_text.items()}
    rates = {
        code: Counter({word: count / totals[code] for word, count in counts.items()})
        for code, counts in in_text.items()
    }
    labels = ((d["language"], d["keyphrases"]) for d in documents if d["teaches_absent"])
    phrases = count_phrases(labels, reader)
    phrases = [p for p in phrases if p.uses >= LEAST_USES and is_native(p, reader, rates)]
    return add_phrases(model, reader, phrases)


def count_words(documents: Sequence[dict[str, Any]]) -> tuple[Counts, Counts]:
    """In the texts, and at the edges of labels. Every fourth English document is enough."""
    in_text, at_edges, plain = defaultdict(Counter), defaultdict(Counter), Languages({})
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


def is_native(phrase: KnownPhrase, reader: PieceReader, rates: Counts) -> bool:
    """People also give English labels to texts in other languages. Those have English words."""
    if phrase.language == ENGLISH:
        return True
    own, english = rates[phrase.language], rates[ENGLISH]
    words = reader.read([phrase.spelling], phrase.language)[0].words
    return any(own[word] > 0.5 * english[word] for word in words) and all(
        own[word] >= 0.1 * english[word] for word in words
    )
