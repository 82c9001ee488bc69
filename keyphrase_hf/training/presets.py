"""Named settings: the bundled model's, and each paper's."""

from dataclasses import dataclass, field
from typing import Any

Settings = dict[str, Any]


@dataclass(frozen=True)
class Preset:
    architecture: str | None  # of whole words; None for the piece model
    config: Settings  # a setting that the chosen architecture lacks is left out
    tokenizer: Settings
    generation: Settings
    training: Settings  # Seq2SeqTrainingArguments, and KeyphraseTrainer's `halve_after_epochs`
    stages: dict[str, Settings] = field(default_factory=dict)  # changes to `training`
    metric: str = "present_f1@10"  # which chooses the weights


PRESETS = {
    # As many pieces and known phrases as fit in 55 MB. The ranking was chosen on validation files.
    "compact": Preset(
        architecture=None,
        config={
            "vocab_size": 100_000,
            "output_vocab_size": 40_000,
            "embedding_size": 128,
            "encoder_size": 128,
            "hidden_size": 128,
            "dropout": 0.15,
            "target": "phrase",
            "reads_pieces": True,
            "copy_tracking": True,
            "word_dropout": 0.07,
            "feature_dropout": 0.2,
        },
        tokenizer={"model_max_length": 512},
        generation={
            "num_beams": 6,
            "keep_above": 0.002,
            "decoder_weight": 0.3,
            "absent_weight": 0.5,
            "diversity": 0.72,
            "max_words": 8,
        },
        metric="f1@10",  # the user's absent labels count
        training={
            "optim": "adamw_torch_fused",
            "learning_rate": 3e-3,
            "warmup_steps": 0.02,
            "weight_decay": 0.02,
            "max_grad_norm": 2.0,
            "per_device_train_batch_size": 32,
            "num_train_epochs": 8,
        },
        stages={
            "pre-training": {"num_train_epochs": 2},
            "fine-tuning": {"learning_rate": 1e-3},
            "multi-task": {"num_train_epochs": 3},
            # Any stage that starts from --model: for a few hundred rows.
            "given-model": {"per_device_train_batch_size": 16, "warmup_steps": 0.1},
        },
    ),
    # Section 5.2. The paper trains until convergence, which early stopping stands for.
    "ye-wang": Preset(
        architecture="pointer-generator",
        config={
            "vocab_size": 50_000,
            "output_vocab_size": 50_000,
            "embedding_size": 128,
            "encoder_size": 256,
            "hidden_size": 512,
            "dropout": 0.3,
            "target": "sequence",
            "word_marks": False,
            "sum_over_words": True,
            "read_in_windows": False,
        },
        tokenizer={"model_max_length": 201, "max_label_length": 41, "present_first": False},
        # The paper names no ranking. Plain beams mostly repeat one another's phrases.
        generation={"num_beams": 50, "beam_ranking": True, "sibling_penalty": 3.0},
        training={
            "optim": "adagrad",
            "optim_args": "initial_accumulator_value=0.1",
            "learning_rate": 0.15,
            "lr_scheduler_type": "constant",
            "halve_after_epochs": 8,
            "max_grad_norm": 2.0,
            "per_device_train_batch_size": 32,
            "num_train_epochs": 20,
            "eval_strategy": "epoch",
        },
        stages={
            "pre-training": {"per_device_train_batch_size": 64},
            # An epoch here is a round of 1 + 3, so these are the paper's 20.
            "multi-task": {"halve_after_epochs": 5, "num_train_epochs": 10},
        },
    ),
    # Tables 1 and 2. The paper names no optimiser, batch size, vocabulary size or beam.
    "zhu": Preset(
        architecture="copynet",
        config={
            "vocab_size": 30_000,
            "output_vocab_size": 10_240,
            "embedding_size": 100,
            "encoder_size": 100,
            "hidden_size": 100,
            "dropout": 0.0,
            "target": "sequence",
            "word_marks": False,
            "read_in_windows": False,
        },
        tokenizer={"model_max_length": 346, "max_label_length": 31, "present_first": False},
        generation={"num_beams": 5, "length_penalty": 1.0, "beam_ranking": False},
        training={
            "optim": "adamw_torch_fused",
            "learning_rate": 1e-3,
            "lr_scheduler_type": "constant",
            "max_grad_norm": 2.0,
            "per_device_train_batch_size": 32,
            "num_train_epochs": 40,
            "eval_strategy": "epoch",
        },
        metric="exact_f1",
    ),
}
