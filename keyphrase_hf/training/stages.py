"""One stage of a recipe: train from a checkpoint until validation stops improving."""

import logging
import math
import shutil
from pathlib import Path
from typing import Any

import torch
from transformers import (
    EarlyStoppingCallback,
    PrinterCallback,
    ProgressCallback,
    Seq2SeqTrainingArguments,
    TrainerCallback,
)

from keyphrase_hf.models.loading import load_checkpoint

from .corpus import Corpus
from .examples import Examples
from .plan import Plan
from .presets import Settings
from .trainer import KeyphraseTrainer
from .workspace import last_checkpoint

logger = logging.getLogger(__name__)


def stage_settings(plan: Plan, kind: str, examples: int) -> Settings:
    settings = plan.training_settings(kind)
    # Once an epoch, within reason. A round of multi-task is judged only after its keyphrase epochs.
    steps = math.ceil(examples / settings["per_device_train_batch_size"])
    by_round = kind == "multi-task" and "eval_steps" not in settings
    strategy = settings.get("eval_strategy", "epoch" if by_round else "steps")
    eval_steps = settings.get("eval_steps", settings.get("save_steps", min(max(steps, 100), 1000)))
    defaults = {
        "eval_strategy": strategy,
        "save_strategy": "steps" if strategy == "no" else strategy,
        "eval_steps": eval_steps,
        "save_steps": eval_steps,
        "save_total_limit": 2,
        "load_best_model_at_end": "no" not in (strategy, settings.get("save_strategy")),
        "metric_for_best_model": None if strategy == "no" else "present_f1@10",
        "restore_callback_states_from_checkpoint": True,
        "per_device_eval_batch_size": 32,
        "logging_steps": 100,
        "disable_tqdm": False,
        "dataloader_pin_memory": torch.cuda.is_available(),
        "ddp_find_unused_parameters": True,  # the idle one of two decoders
        "use_cpu": not torch.accelerator.is_available(),
    }
    if torch.cuda.is_available() and not settings.keys() & {"use_cpu", "bf16", "fp16"}:
        defaults["bf16" if torch.cuda.is_bf16_supported() else "fp16"] = True
    # The checkpoint is pushed once, at the end: a stage's folder holds much else.
    return defaults | settings | {"push_to_hub": False}


def training_arguments(settings: Settings, folder: Path) -> Seq2SeqTrainingArguments:
    stock = {name: value for name, value in settings.items() if name != "halve_after_epochs"}
    return Seq2SeqTrainingArguments(**stock | {"output_dir": str(folder)})


def run_stage(
    plan: Plan, corpus: Corpus, kind: str, start: Path, examples: Examples, folder: Path
) -> list[dict[str, float]]:
    """Leave the best checkpoint and its card in `folder`, and return the stage's logs."""
    settings = stage_settings(plan, kind, len(examples))
    args = training_arguments(settings, folder)
    model, tokenizer = load_checkpoint(start)
    trainer = KeyphraseTrainer(
        model,
        args,
        processing_class=tokenizer,
        train_dataset=examples,
        eval_dataset=corpus.validation,
        halve_after_epochs=settings.get("halve_after_epochs"),
        title_datasets=corpus.titles(plan.seed) if kind == "multi-task" else None,
        keyphrase_epochs=plan.keyphrase_epochs,
    )
    if plan.patience and args.load_best_model_at_end:
        trainer.add_callback(EarlyStoppingCallback(plan.patience))
    trainer.remove_callback(PrinterCallback)  # both print to standard output
    trainer.remove_callback(ProgressCallback)
    trainer.add_callback(_Report())
    if not args.disable_tqdm:
        trainer.add_callback(_Bar())

    trainer.train(resume_from_checkpoint=last_checkpoint(folder) or args.resume_from_checkpoint)
    if not any("eval_loss" in log for log in trainer.state.log_history):
        trainer.evaluate()
    trainer.save_model()
    details = {"recipe": plan.recipe, "preset": plan.preset, "semantic_web": plan.semantic_web}
    if plan.model:
        details["fine_tuned_from"] = Path(plan.model).name
    trainer.create_model_card(data=corpus.describe(), settings=details)
    if args.should_save:
        (folder / "training_args.bin").unlink()  # a pickle, which would hold a Hub token
    return trainer.state.log_history


def remove_checkpoints(folder: Path) -> None:
    for checkpoint in folder.glob("checkpoint-*"):
        shutil.rmtree(checkpoint)


class _Bar(ProgressCallback):
    def on_log(self, *args: Any, **kwargs: Any) -> None:
        """Left to `_Report`."""


class _Report(TrainerCallback):
    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, Any], **_: Any) -> None:
        if state.is_world_process_zero:
            shown = (
                f"{k} {v:.4f}" for k, v in logs.items() if k.endswith(("loss", "f1")) or "@" in k
            )
            logger.info(f"\rStep {state.global_step:,} of {state.max_steps:,}: {', '.join(shown)}")
