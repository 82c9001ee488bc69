"""The untrained or the adapted model, with a list of the corpus's words."""

import logging
from typing import Any

import torch

from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.model_settings import build_model
from keyphrase_hf.training.plan import Plan
from keyphrase_hf.training.presets import Settings

from .word_list import WordList, build_word_list, grow_word_list
from .word_prior import start_at_word_prior
from .word_vectors import load_word_vectors, train_word_vectors

_BY_WORD = ("words.weight", "output_weight", "output_bias")

logger = logging.getLogger(__name__)


def new(
    plan: Plan, corpus: Corpus, model_class: Any, config: Settings, settings: Settings
) -> tuple[Any, KeyphraseTokenizer]:
    documents, size = corpus.distinct(), config["vocab_size"]
    listed = build_word_list(documents, size, config["output_vocab_size"] or size)
    tokenizer = KeyphraseTokenizer(listed.words, **settings)
    model = build_model(model_class, config, listed.num_generated, tokenizer)
    if config.get("copy_mode") == "generate":
        start_at_word_prior(corpus.train, model, tokenizer)
    if plan.word_vectors:
        load_word_vectors(plan.word_vectors, model, tokenizer)
    elif plan.word2vec_epochs:
        train_word_vectors(documents, model, tokenizer, plan.word2vec_epochs, plan.seed)
    return model, tokenizer


def adapted(
    plan: Plan, corpus: Corpus, old: Any, old_tokenizer: Any, config: Settings, settings: Settings
) -> tuple[Any, KeyphraseTokenizer]:
    old_words = old_tokenizer.convert_ids_to_tokens(range(len(old_tokenizer)))
    listed = WordList(old_words[NUM_CONTROL:], old.config.num_generated)
    if plan.new_words:
        listed = grow_word_list(listed, corpus.distinct(), plan.new_words)
        logger.info(f"Added {len(listed.words) + NUM_CONTROL - len(old_words):,} words.")
    tokenizer = KeyphraseTokenizer(listed.words, **settings)
    model = build_model(type(old), config, listed.num_generated, tokenizer)
    _inherit_weights(model, old, torch.tensor(tokenizer.convert_tokens_to_ids(old_words)))
    return model, tokenizer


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
