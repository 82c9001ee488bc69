"""Everything that decides what `train` makes."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path

from keyphrase_hf.checkpoints import BUNDLED_NAME, DEFAULT_MODEL

from .presets import PRESETS, Settings

RECIPES = ("supervised", "synthetic", "self-learning", "multi-task")
WEB_METHODS = ("cooccurrence", "word2vec", "association")
WEB_LOOKUPS = ("text", "gold")
# They decide the shapes or the meaning of a model's weights, so fine-tuning cannot change them.
FIXED_SETTINGS = {
    *(f"{part}_size" for part in ("vocab", "output_vocab", "embedding", "encoder", "hidden")),
    *("word_marks", "word_features", "tie_output", "copy_tracking", "copy_mode"),
}
_COPYNET_SETTINGS = {"copy_mode", "generation_weight"}


@dataclass
class Plan:
    """The flags of `keyphrase-hf train`, which documents them."""

    output_dir: Path
    recipe: str = "supervised"
    preset: str = ""  # by default, what the other flags imply
    model: str | None = None
    architecture: str | None = None
    settings: Settings = field(default_factory=dict)  # of the config, tokenizer or generation
    training: Settings = field(default_factory=dict)  # Seq2SeqTrainingArguments
    patience: int = 3
    new_words: int = 0
    word_vectors: str | None = None
    word2vec_epochs: int | None = None
    pre_training_epochs: int | None = None
    synthetic_top_k: int = 5
    self_learning_beams: int = 10
    rounds: int = 1
    teacher: str | None = None
    keyphrase_epochs: int = 3
    semantic_web: str | None = None
    web_topic: str | None = None
    web_neighbours: int = 5
    web_lookup: str = "text"

    def __post_init__(self) -> None:
        self._choose_start()
        if self.preset not in PRESETS or self.recipe not in RECIPES:
            raise ValueError(f"There is no preset {self.preset!r} with a recipe {self.recipe!r}.")
        applies = {
            "new_words": (self.model, "a model to fine-tune"),
            "word_vectors": (not self.model, "a new model, without --model"),
            "word2vec_epochs": (
                not (self.model or self.word_vectors),
                "a new model, without --model or --word-vectors",
            ),
            **dict.fromkeys(
                ("synthetic_top_k", "pre_training_epochs"),
                (
                    self.recipe in ("synthetic", "self-learning"),
                    "--recipe synthetic or self-learning",
                ),
            ),
            "keyphrase_epochs": (self.recipe == "multi-task", "--recipe multi-task"),
            **dict.fromkeys(
                ("self_learning_beams", "rounds", "teacher"),
                (self.recipe == "self-learning", "--recipe self-learning"),
            ),
            **dict.fromkeys(
                ("web_topic", "web_neighbours", "web_lookup"), (self.semantic_web, "--semantic-web")
            ),
        }
        if self.semantic_web == "association" and self.web_lookup == "gold":
            raise ValueError("--web-lookup gold needs --semantic-web cooccurrence or word2vec.")
        for option in dataclasses.fields(self):
            value, flag = getattr(self, option.name), f"--{option.name.replace('_', '-')}"
            usable, needs = applies.get(option.name, (True, ""))
            if not usable and value != option.default:
                raise ValueError(f"{flag} needs {needs}.")
            least = 0 if option.name in ("patience", "new_words") else 1
            if isinstance(value, int) and value < least:
                raise ValueError(f"{flag} must be at least {least}, not {value}.")

    @property
    def seed(self) -> int:
        return self.training.get("seed", 42)

    def _choose_start(self) -> None:
        """Fine-tune the bundled model, unless something asks for a new one of whole words."""
        copynet = self.architecture == "copynet" or self.settings.keys() & _COPYNET_SETTINGS
        whole_words = copynet or self.word_vectors or self.word2vec_epochs
        if self.preset == BUNDLED_NAME and not self.model and whole_words:
            raise ValueError(
                f"--preset {BUNDLED_NAME} reads pretrained pieces, with a pointer-generator. For "
                "CopyNet or word vectors, leave it out or choose ye-wang or zhu."
            )
        if self.model or self.preset:
            self.preset = self.preset or BUNDLED_NAME
        elif whole_words or self.architecture or self.settings.keys() & FIXED_SETTINGS:
            self.preset = (
                "zhu" if copynet and self.architecture != "pointer-generator" else "ye-wang"
            )
        else:
            self.model, self.preset = DEFAULT_MODEL, BUNDLED_NAME

    def training_settings(self, stage: str) -> Settings:
        """The preset's, its changes for this kind of stage, then the user's."""
        preset = PRESETS[self.preset]
        settings = dict(preset.training)
        if self.model:
            settings |= preset.stages.get("fine-tuning", {})
            settings |= preset.stages.get("given-model", {})
        settings |= preset.stages.get(stage, {})
        # The user's choice of optimiser, schedule or interval drops what went with the preset's.
        for chosen, dropped in (
            ("optim", "optim_args"),
            ("lr_scheduler_type", "halve_after_epochs"),
            ("eval_steps", "eval_strategy"),
        ):
            if chosen in self.training and self.training[chosen] != settings.get(chosen):
                settings.pop(dropped, None)
        settings |= self.training
        if stage == "pre-training" and self.pre_training_epochs:
            settings["num_train_epochs"] = self.pre_training_epochs
        return settings
