"""The settings of `--set`: which are a config's, a tokenizer's and generation's."""

import dataclasses
from typing import Any, NamedTuple

from transformers import PretrainedConfig

from keyphrase_hf.models.modeling_pointer_generator import PieceModel
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer

from .plan import Plan
from .presets import Settings

TOKENIZER_SETTINGS = (
    "model_max_length",
    "max_label_length",
    "present_first",
    "between_words",
)
GENERATION_SETTINGS = (
    "num_beams",
    "beam_ranking",
    "max_words",
    "max_length",
    "length_penalty",
    "length_bonus",
    "keep_above",
    "top_beams",
    "sibling_penalty",
)
# Each of these turns on a switch that a paper's preset may leave off.
_NEEDS = {
    "word_features": "word_marks",
    "max_words": "beam_ranking",
    "sibling_penalty": "beam_ranking",
}
_PIECES_SETTINGS = ("diversity", "absent_weight", "decoder_weight")
_WORDS_SETTINGS = ("fragment_penalty",)


class Changes(NamedTuple):
    config: Settings
    tokenizer: Settings
    generation: Settings


def config_settings(model_class: Any) -> list[str]:
    """The fields that our configs add, less those that only the code may set."""
    base = {field.name for field in dataclasses.fields(PretrainedConfig)}
    names = (field.name for field in dataclasses.fields(model_class.config_class))
    fixed = ("_id", "format_version", "reads_pieces")
    return [name for name in names if name not in base and not name.endswith(fixed)]


def tokenizer_settings(tokenizer: KeyphraseTokenizer) -> Settings:
    return {name: getattr(tokenizer, name) for name in (*TOKENIZER_SETTINGS, "semantic_web")}


def build_model(
    model_class: Any, config: Settings, num_generated: int, tokenizer: KeyphraseTokenizer
) -> Any:
    sizes = {
        "vocab_size": len(tokenizer),
        "output_vocab_size": num_generated,
        "first_word_id": tokenizer.first_word_id,
    }
    if tokenizer.lexicon:
        sizes["format_version"] = tokenizer.lexicon.format_version
    model = model_class(model_class.config_class(**config | sizes))
    if model.config.target == "sequence":
        model.generation_config.max_length = tokenizer.max_label_length + 1
    return model


def sort_changes(plan: Plan, model_class: Any) -> Changes:
    generation = GENERATION_SETTINGS + (
        _PIECES_SETTINGS if model_class is PieceModel else _WORDS_SETTINGS
    )
    groups = (config_settings(model_class), TOKENIZER_SETTINGS, generation)
    known = [name for group in groups for name in group]
    if unknown := plan.settings.keys() - known:
        raise ValueError(
            f"A {model_class.config_class.model_type} has no setting {min(unknown)}. "
            f"It has {', '.join(known)}."
        )
    for name, value in plan.settings.items():
        if isinstance(value, str) != (name in ("target", "copy_mode")):
            kind = "a number, true or false" if isinstance(value, str) else "a word"
            raise ValueError(f"{name} must be {kind}, not {value!r}.")
    settings = dict(plan.settings)
    for name, switch in _NEEDS.items():
        if settings.get(name) and not settings.setdefault(switch, True):
            raise ValueError(f"{name} needs {switch}=true.")
    changes = Changes(*({k: v for k, v in settings.items() if k in g} for g in groups))
    if (
        "generation_weight" in changes.config
        and changes.config.get("copy_mode", "mixture") != "mixture"
    ):
        raise ValueError("--generation-weight needs --copy-mode mixture.")
    if plan.recipe == "multi-task":
        changes.config["title_decoder"] = True
    return changes
