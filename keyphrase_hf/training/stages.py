"""One stage of a recipe: train from a checkpoint until validation stops improving."""

import logging
import math
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm
from transformers import (
    EarlyStoppingCallback,
    PrinterCallback,
    ProgressCallback,
    Seq2SeqTrainingArguments,
    TrainerCallback,
)

from keyphrase_hf.hub.loading import load_checkpoint

from .corpus import Corpus
from .encoding import EncodedDocuments
from .output.card import best_scores
from .output.folder import last_checkpoint
from .plan import Plan
from .presets import PRESETS, Settings
from .starting_model import freeze_pieces
from .trainer import KeyphraseTrainer

logger = logging.getLogger(__name__)


def stage_settings(plan: Plan, kind: str, documents: int) -> Settings:
    settings = plan.training_settings(kind)
    # Once an epoch, within reason. A round of multi-task is judged only after its keyphrase epochs.
    steps = math.ceil(documents / settings["per_device_train_batch_size"])
    by_round = kind == "multi-task" and "eval_steps" not in settings
    strategy = settings.get("eval_strategy", "epoch" if by_round else "steps")
    steps = min(max(steps, 10 if plan.model else 100), 1000)
    eval_steps = settings.get("eval_steps", settings.get("save_steps", steps))
    defaults = {
        "eval_strategy": strategy,
        "save_strategy": "steps" if strategy == "no" else strategy,
        "eval_steps": eval_steps,
        "save_steps": eval_steps,
        "save_total_limit": 2,
        "load_best_model_at_end": "no" not in (strategy, settings.get("save_strategy")),
        "metric_for_best_model": None if strategy == "no" else PRESETS[plan.preset].metric,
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
    plan: Plan,
    corpus: Corpus,
    kind: str,
    start: Path,
    encoded: EncodedDocuments,
    folder: Path,
    to_beat: Callable[[], tuple[Any, Any]] | None = None,
) -> dict[str, Any]:
    """Leave the best checkpoint and its card in `folder`, and return the stage's record.

    `to_beat` gives a model and its tokenizer, which are kept instead unless training does better.
    """
    settings = stage_settings(plan, kind, len(encoded))
    args = training_arguments(settings, folder)

    def trainer_of(model: Any, tokenizer: Any) -> KeyphraseTrainer:
        trainer = KeyphraseTrainer(
            freeze_pieces(model, plan),
            args,
            processing_class=tokenizer,
            train_dataset=encoded,
            eval_dataset=corpus.validation,
            halve_after_epochs=settings.get("halve_after_epochs"),
            title_datasets=corpus.titles(plan.seed) if kind == "multi-task" else None,
            keyphrase_epochs=plan.keyphrase_epochs,
        )
        trainer.remove_callback(PrinterCallback)  # both print to standard output
        trainer.remove_callback(ProgressCallback)
        return trainer

    trainer = trainer_of(*load_checkpoint(start))
    if plan.patience and args.load_best_model_at_end:
        trainer.add_callback(EarlyStoppingCallback(plan.patience))
    trainer.add_callback(_Report())
    if not args.disable_tqdm:
        trainer.add_callback(_Bar())
    trainer.train(resume_from_checkpoint=last_checkpoint(folder) or args.resume_from_checkpoint)
    if not any("eval_loss" in log for log in trainer.state.log_history):
        trainer.evaluate()
    record: dict[str, Any] = {"logs": trainer.state.log_history}

    if to_beat:
        untrained = trainer_of(*to_beat())
        kept_start = not _improved(trainer, untrained.evaluate())
        trainer = untrained if kept_start else trainer
        before, after = best_scores(untrained.state), best_scores(trainer.state)
        record["fine-tuning"] = {"before": before, "after": after, "kept_start": kept_start}
    trainer.save_model()
    details = {"recipe": plan.recipe, "preset": plan.preset, "semantic_web": plan.semantic_web}
    trainer.create_model_card(data=corpus.describe(), settings=details, finetuned_from=plan.model)
    if args.should_save:
        (folder / "training_args.bin").unlink()  # a pickle, which would hold a Hub token
    return record


def _improved(trainer: KeyphraseTrainer, before: dict[str, float]) -> bool:
    args, best = trainer.args, trainer.state.best_metric
    if not args.load_best_model_at_end or best is None:  # the user asked for the last weights
        return True
    earlier = before[f"eval_{args.metric_for_best_model.removeprefix('eval_')}"]
    return best > earlier if args.greater_is_better else best < earlier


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
            with tqdm.external_write_mode(sys.stderr):  # on a line of its own, above the bar
                logger.info(
                    f"Step {state.global_step:,} of {state.max_steps:,}: {', '.join(shown)}"
                )
