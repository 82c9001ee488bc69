"""The model and tokenizer that a run starts from: a preset's, or a checkpoint's to fine-tune."""

import copy
from pathlib import Path
from typing import Any

from transformers import set_seed

from keyphrase_hf.hub.loading import load_checkpoint
from keyphrase_hf.hub.registration import ARCHITECTURES
from keyphrase_hf.models.modeling_pointer_generator import PieceModel
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer

from .corpus import Corpus
from .model_settings import config_settings, sort_changes, tokenizer_settings
from .pieces import start as pieces
from .plan import FIXED_SETTINGS, Plan
from .presets import PRESETS
from .whole_words import start as whole_words


def starting_model(plan: Plan, corpus: Corpus) -> tuple[Any, KeyphraseTokenizer]:
    set_seed(plan.seed)
    model, tokenizer = _adapted(plan, corpus) if plan.model else _new(plan, corpus)
    return freeze_pieces(model, plan), tokenizer


def model_to_beat(plan: Plan, start: Path) -> tuple[Any, KeyphraseTokenizer]:
    """The weights of `--model`, under the run's settings. `start` has the saved starting model."""
    model, tokenizer = load_checkpoint(start)
    if isinstance(model, PieceModel):  # new labels alone would change its lists
        web = tokenizer.semantic_web
        model, tokenizer = _adapted(plan, Corpus([], []))
        tokenizer.semantic_web = web
    return model, tokenizer


def freeze_pieces(model: Any, plan: Plan) -> Any:
    """They are most of the weights, and what ties the other languages to the user's."""
    if isinstance(model, PieceModel) and plan.model and not plan.new_words:
        model.get_input_embeddings().requires_grad_(False)
    return model


def _new(plan: Plan, corpus: Corpus) -> tuple[Any, KeyphraseTokenizer]:
    preset = PRESETS[plan.preset]
    kind = whole_words if preset.architecture else pieces
    model_class: Any = PieceModel
    if preset.architecture:
        model_class = ARCHITECTURES[plan.architecture or preset.architecture]
    changes, known = sort_changes(plan, model_class), config_settings(model_class)
    config = {name: value for name, value in preset.config.items() if name in known}
    config |= changes.config
    model_class.config_class(**config)  # refuse a bad value before the long count
    model, tokenizer = kind.new(
        plan, corpus, model_class, config, preset.tokenizer | changes.tokenizer
    )
    for name, value in (preset.generation | changes.generation).items():
        setattr(model.generation_config, name, value)
    return model, tokenizer


def _adapted(plan: Plan, corpus: Corpus) -> tuple[Any, KeyphraseTokenizer]:
    old, old_tokenizer = load_checkpoint(plan.model)
    if plan.architecture and not isinstance(old, ARCHITECTURES[plan.architecture]):
        raise ValueError(f"{plan.model} is a {old.config.model_type}, not a {plan.architecture}.")
    changes = sort_changes(plan, type(old))
    config = {name: getattr(old.config, name) for name in config_settings(type(old))}
    for name, value in changes.config.items():
        if value != config[name] and name in FIXED_SETTINGS:
            raise ValueError(
                f"{plan.model} has {name}={config[name]}, which fine-tuning cannot change."
            )
    kind = pieces if isinstance(old, PieceModel) else whole_words
    settings = tokenizer_settings(old_tokenizer) | changes.tokenizer
    model, tokenizer = kind.adapted(
        plan, corpus, old, old_tokenizer, config | changes.config, settings
    )

    generation = copy.deepcopy(old.generation_config)
    form = (old.config.target, old_tokenizer.between_words)
    if (model.config.target, tokenizer.between_words) != form:
        generation.max_length = model.generation_config.max_length
    for name, value in changes.generation.items():
        setattr(generation, name, value)
    model.generation_config = generation
    return model, tokenizer
