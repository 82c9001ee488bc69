"""Gives a model that reads pieces its known phrases: at first, and more in fine-tuning."""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch.nn import functional as F

from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.tokenization.lexicon import PHRASE_MARK, Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL, PAD
from keyphrase_hf.training.pieces.backend import build_backend

from .known_phrases import KnownPhrase

_PHRASE_LENGTH = 2.0  # of a new phrase's vector


def tokenizer_of(reader: PieceReader, **settings: Any) -> KeyphraseTokenizer:
    return KeyphraseTokenizer(
        tokenizer_object=reader.backend, lexicon=reader.lexicon, tables=reader.tables, **settings
    )


@torch.no_grad()
def add_phrases(
    model: Any, reader: PieceReader, phrases: Sequence[KnownPhrase]
) -> tuple[Any, PieceReader]:
    """A copy of both that knows `phrases` too. A new one starts at the mean of its pieces."""
    before = model.config.num_generated
    tokens = [reader.backend.id_to_token(i) for i in range(reader.vocab_size)]
    ids = {tokens[i].removeprefix(PHRASE_MARK): i for i in range(NUM_CONTROL, before)}
    by_language = {code: dict(known) for code, known in reader.lexicon.phrases.items()}
    uses = torch.zeros(before + len(phrases) + 1, dtype=torch.int32)
    uses[:before] = model.span_head.uses[:before]
    for phrase in phrases:
        known, key = by_language.setdefault(phrase.language, {}), " ".join(phrase.key)
        if key not in known:
            known[key] = ids.setdefault(phrase.spelling, NUM_CONTROL + len(ids))
        uses[known[key]] += phrase.uses
    after, new = NUM_CONTROL + len(ids), list(ids)[before - NUM_CONTROL :]

    config = copy.deepcopy(model.config)
    config.vocab_size += after - before
    config.output_vocab_size = after
    weights = model.state_dict() | {"span_head.uses": uses[: after + 1]}
    vectors = torch.zeros(len(new), config.embedding_size)
    for vector, text in zip(vectors, reader.read(new, "und"), strict=True):
        vector += _mean_of_pieces(model, reader, text.words)
    for name in [name for name in weights if name.endswith("phrases.bias")]:
        table, old = name.replace(".bias", ".weight"), weights[name]
        typical = (old - uses[NUM_CONTROL:before].log()).mean() if len(old) else 0
        weights[name] = torch.cat([old, uses[before:after].log() + typical])
        weights[table] = torch.cat([weights[table], F.normalize(vectors) * _PHRASE_LENGTH])

    grown = _rebuilt(model, config, weights)
    lexicon = Lexicon(reader.lexicon.stop_words, by_language, reader.lexicon.format_version)
    return grown, PieceReader(
        build_backend(ids, tokens[before:]), lexicon, config.vocab_size, reader.tables
    )


@torch.no_grad()
def add_words(model: Any, reader: PieceReader, words: Sequence[str]) -> tuple[Any, PieceReader]:
    """A copy of both in which each word is one piece, which starts as the word was read."""
    first = model.config.num_generated
    tokens = [reader.backend.id_to_token(i) for i in range(reader.vocab_size)]
    phrases = [token.removeprefix(PHRASE_MARK) for token in tokens[NUM_CONTROL:first]]
    config = copy.deepcopy(model.config)
    config.vocab_size += len(words)
    rows = [_mean_of_pieces(model, reader, [word]) for word in words]
    table = torch.vstack([model.encoder.words.weight, *rows])
    grown = _rebuilt(model, config, model.state_dict() | {"encoder.words.weight": table})
    backend = build_backend(phrases, [*tokens[first:], *words])
    return grown, PieceReader(backend, reader.lexicon, config.vocab_size, reader.tables)


def _mean_of_pieces(model: Any, reader: PieceReader, words: Sequence[str]) -> torch.Tensor:
    pieces = torch.tensor([i for word in words for i in reader.pieces(word) if i != PAD])
    rows = torch.where(pieces < NUM_CONTROL, pieces, pieces - model.encoder.num_phrases)
    return model.encoder.words.weight[rows].mean(0)


def _rebuilt(model: Any, config: Any, weights: dict[str, torch.Tensor]) -> Any:
    grown = type(model)(config)
    grown.load_state_dict(weights)
    grown.generation_config = copy.deepcopy(model.generation_config)
    return grown
