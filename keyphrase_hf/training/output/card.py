"""The model card of a trained checkpoint."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from keyphrase_hf.checkpoints import BUNDLED_NAME
from keyphrase_hf.evaluation.protocols import get_protocol

Names = str | Sequence[str] | None

TEMPLATE = Path(__file__).with_name("card_template.md")
_ARCHITECTURES = {
    "keyphrase-pointer-generator": "Ye & Wang's (2018) BiLSTM pointer-generator",
    "keyphrase-copynet": "Zhu et al.'s (2020) CopyNet",
}
_CONFIG = (
    "target",
    "vocab_size",
    "output_vocab_size",
    "embedding_size",
    "encoder_size",
    "hidden_size",
    "dropout",
    "copy_mode",
    "generation_weight",
    "title_decoder",
)
_ARGUMENTS = ("optim", "learning_rate", "lr_scheduler_type", "train_batch_size", "seed")


def write_card(
    trainer: Any,
    name: str | None = None,
    *,
    data: Sequence[str] = (),
    settings: Mapping[str, Any] | None = None,
    tags: Names = None,
    dataset: Names = None,
    dataset_tags: Names = None,
    dataset_args: Names = None,
    finetuned_from: str | None = None,
    tasks: Names = None,
    **metadata: Any,
) -> None:
    """Write README.md in the output folder. It names no local path, since it gets published.

    The arguments from `tags` on are those of the stock trainer's card.
    """
    args, config = trainer.args, trainer.model.config
    folder = Path(args.output_dir)
    name = name or folder.resolve().name
    scores = best_scores(trainer.state)
    signature = get_protocol("zhu" if "exact_f1" in scores else "default").signature(False)
    results = [
        EvalResult(
            "text-generation", "validation", "validation", metric, value, metric_config=signature
        )
        for metric, value in scores.items()
        if not metric.endswith("loss")
    ]
    used = {key: getattr(config, key) for key in _CONFIG if hasattr(config, key)}
    used |= {key: getattr(value := getattr(args, key), "value", value) for key in _ARGUMENTS}
    used |= {"steps": trainer.state.global_step, **(settings or {})}
    if dataset_args:
        used["dataset_args"] = ", ".join(_listed(dataset_args))
    base_model = finetuned_from
    if finetuned_from and (finetuned_from == BUNDLED_NAME or Path(finetuned_from).exists()):
        used["fine_tuned_from"], base_model = Path(finetuned_from).name, None  # not on the Hub
    metadata = {
        "language": "en",
        "library_name": "transformers",
        "datasets": _listed(dataset_tags or dataset) or None,
        "base_model": base_model,
    } | {key: value for key, value in metadata.items() if value is not None}
    training = f"Training: {len(trainer.train_dataset or ()):,} documents"
    card_data = ModelCardData(
        **metadata,
        tags=["keyphrase-generation", "keyphrase-extraction", *_listed(tags), *_listed(tasks)],
        model_name=name,
        eval_results=results or None,
    )
    card = ModelCard.from_template(
        card_data,
        template_str=TEMPLATE.read_text(encoding="utf-8"),
        name=name,
        location=getattr(trainer, "hub_model_id", None) or args.hub_model_id or name,
        architecture=_ARCHITECTURES[config.model_type],
        parameters=f"{trainer.model.num_parameters():,}",
        data=data or [training + (f", from {', '.join(_listed(dataset))}" if dataset else "")],
        only_english=not trainer.processing_class.lexicon,
        settings=used,
        scores=scores,
        signature=signature,
    )
    card.save(folder / "README.md")


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def best_scores(state: Any) -> dict[str, float]:
    """Of the checkpoint that was kept: the best one, or else the last."""
    logs = [log for log in state.log_history if "eval_loss" in log]
    logs = [log for log in logs if log["step"] == state.best_global_step] or logs
    return {
        key.removeprefix("eval_"): round(value, 4)
        for key, value in (logs[-1] if logs else {}).items()
        if key.endswith(("loss", "f1")) or "@" in key
    }
