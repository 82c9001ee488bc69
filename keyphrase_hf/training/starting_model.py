"""The model and tokenizer that a run starts from: a preset's, or a checkpoint's to fine-tune."""

import copy
import logging
from pathlib import Path
from typing import Any

import torch
from transformers import set_seed

from keyphrase_hf.hub.loading import load_checkpoint
from keyphrase_hf.hub.registration import ARCHITECTURES
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.training.pieces.growing import tokenizer_of
from keyphrase_hf.training.pieces.own_labels import learn_labels, learn_words
from keyphrase_hf.training.whole_words.word_list import WordList, build_word_list, grow_word_list
from keyphrase_hf.training.whole_words.word_prior import start_at_word_prior
from keyphrase_hf.training.whole_words.word_vectors import load_word_vectors, train_word_vectors

from .corpus import Corpus
from .model_settings import TOKENIZER_SETTINGS, config_settings, sort_changes
from .plan import Plan
from .presets import PRESETS, Settings

# The rest of a config decides the shapes or the meaning of its weights.
_FINE_TUNING_MAY_CHANGE = {
    "target",
    "dropout",
    "word_dropout",
    "feature_dropout",
    "phrase_dropout",
    "sum_over_words",
    "read_in_windows",
    "generation_weight",
    "title_decoder",
}
_BY_WORD = ("words.weight", "output_weight", "output_bias")

logger = logging.getLogger(__name__)


def starting_model(plan: Plan, corpus: Corpus) -> tuple[Any, KeyphraseTokenizer]:
    set_seed(plan.seed)
    if not plan.model:
        return _new(plan, corpus)
    model, tokenizer = _adapted(plan, corpus)
    if plan.reads_pieces and corpus.train:
        model, tokenizer = learn_labels(model, tokenizer, corpus.train)
        if plan.new_words:
            model, tokenizer = learn_words(model, tokenizer, corpus.distinct(), plan.new_words)
    return freeze_pieces(model, plan), tokenizer


def model_to_beat(plan: Plan, start: Path) -> tuple[Any, KeyphraseTokenizer]:
    """The weights of `--model`, under the run's settings. `start` has the saved starting model."""
    if not plan.reads_pieces:
        return load_checkpoint(start)
    model, tokenizer = _adapted(plan, Corpus([], []))  # new labels alone would change its lists
    tokenizer.semantic_web = KeyphraseTokenizer.from_pretrained(start).semantic_web
    return model, tokenizer


def freeze_pieces(model: Any, plan: Plan) -> Any:
    """They are most of the weights, and what ties the other languages to the user's."""
    if plan.reads_pieces and not plan.new_words:
        model.get_input_embeddings().requires_grad_(False)
    return model


def _new(plan: Plan, corpus: Corpus) -> tuple[Any, KeyphraseTokenizer]:
    preset = PRESETS[plan.preset]
    model_class = ARCHITECTURES[plan.architecture or preset.architecture]
    changes = sort_changes(plan, model_class)
    known = config_settings(model_class)
    config = {
        name: value for name, value in preset.config.items() if name in known
    } | changes.config
    model_class.config_class(**config)  # refuse a bad value before the long count
    documents = corpus.distinct()
    vocabulary = build_word_list(
        documents,
        config.get("vocab_size", preset.vocab_size),
        config.get("output_vocab_size", preset.output_vocab_size),
    )
    tokenizer = KeyphraseTokenizer(vocabulary.words, **preset.tokenizer | changes.tokenizer)
    model = _build(model_class, config, vocabulary.num_generated, tokenizer)
    model.generation_config.update(**preset.generation | changes.generation)
    if config.get("copy_mode") == "generate":
        start_at_word_prior(corpus.train, model, tokenizer)
    if plan.word_vectors:
        load_word_vectors(plan.word_vectors, model, tokenizer)
    elif plan.word2vec_epochs:
        train_word_vectors(documents, model, tokenizer, plan.word2vec_epochs, plan.seed)
    return model, tokenizer


def _adapted(plan: Plan, corpus: Corpus) -> tuple[Any, KeyphraseTokenizer]:
    assert plan.model
    old, old_tokenizer = load_checkpoint(plan.model)
    model_class = type(old)
    if plan.architecture and ARCHITECTURES[plan.architecture] is not model_class:
        raise ValueError(f"{plan.model} is a {old.config.model_type}, not a {plan.architecture}.")
    changes = sort_changes(plan, model_class)
    config = {name: getattr(old.config, name) for name in config_settings(model_class)}
    for name, value in changes.config.items():
        if value != config[name] and name not in _FINE_TUNING_MAY_CHANGE:
            raise ValueError(
                f"{plan.model} has {name}={config[name]}, which fine-tuning cannot change."
            )

    kept = {name: getattr(old_tokenizer, name) for name in (*TOKENIZER_SETTINGS, "semantic_web")}
    if plan.reads_pieces:
        reader: Any = old_tokenizer.reader
        tokenizer = tokenizer_of(reader, **kept | changes.tokenizer)
        config |= changes.config | {"reads_pieces": True}
        model = _build(model_class, config, old.config.num_generated, tokenizer)
        model.load_state_dict(old.state_dict(), strict=False)  # a title decoder may come or go
    else:
        old_words = old_tokenizer.convert_ids_to_tokens(range(len(old_tokenizer)))
        vocabulary = WordList(old_words[NUM_CONTROL:], old.config.num_generated)
        if plan.new_words:
            vocabulary = grow_word_list(vocabulary, corpus.distinct(), plan.new_words)
            logger.info(f"Added {len(vocabulary.words) + NUM_CONTROL - len(old_words):,} words.")
        tokenizer = KeyphraseTokenizer(vocabulary.words, **kept | changes.tokenizer)
        model = _build(model_class, config | changes.config, vocabulary.num_generated, tokenizer)
        _inherit_weights(model, old, torch.tensor(tokenizer.convert_tokens_to_ids(old_words)))

    generation = copy.deepcopy(old.generation_config)
    if (model.config.target, tokenizer.between_words) != (old.config.target, kept["between_words"]):
        generation.max_length = model.generation_config.max_length
    for name, value in changes.generation.items():
        setattr(generation, name, value)
    model.generation_config = generation
    return model, tokenizer


def _build(
    model_class: Any, config: Settings, num_generated: int, tokenizer: KeyphraseTokenizer
) -> Any:
    sizes = {
        "vocab_size": len(tokenizer),
        "output_vocab_size": num_generated,
        "first_word_id": tokenizer.first_word_id,
    }
    model = model_class(model_class.config_class(**config | sizes))
    if model.config.target == "sequence":
        model.generation_config.max_length = tokenizer.max_label_length + 1
    return model


@torch.no_grad()
def _inherit_weights(model: Any, old: Any, new_ids: torch.Tensor) -> None:
    """A word's rows move with it. New words, and a new title decoder, keep their random start."""
    weights = model.state_dict()
    for name, tensor in old.state_dict().items():
        if name not in weights:  # the title decoder, which the settings dropped
            continue
        if name.endswith("output_bias"):
            weights[name].fill_(tensor[NUM_CONTROL:].min() if len(tensor) > NUM_CONTROL else 0)
        if name.endswith(_BY_WORD):
            weights[name][new_ids[: len(tensor)]] = tensor
        else:
            weights[name].copy_(tensor)
