"""Sorts the settings of `--set` among a model's config, its tokenizer and its generation."""

import dataclasses
from typing import Any, NamedTuple

from transformers import PretrainedConfig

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
    "fragment_penalty",
    "keep_above",
    "top_beams",
    "sibling_penalty",
)
# Each of these turns on a switch that the papers' presets leave off.
_NEEDS = {
    "word_features": "word_marks",
    "max_words": "beam_ranking",
    "sibling_penalty": "beam_ranking",
}
_PIECES_SETTINGS = ("diversity", "absent_weight", "decoder_weight")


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


def sort_changes(plan: Plan, model_class: Any) -> Changes:
    generation = GENERATION_SETTINGS + (_PIECES_SETTINGS if plan.reads_pieces else ())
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
