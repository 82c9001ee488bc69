"""The model card of a trained checkpoint."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData

from keyphrase_hf.evaluation.protocols import get_protocol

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
    tags: str | Sequence[str] = (),
    dataset: str | Sequence[str] | None = None,
    **metadata: Any,
) -> None:
    """Write README.md in the output folder. It names no local path, since it gets published."""
    args, config = trainer.args, trainer.model.config
    folder = Path(args.output_dir)
    name = name or folder.resolve().name
    scores = _best_scores(trainer.state)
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
    metadata = {"language": "en", "library_name": "transformers", "datasets": dataset} | metadata
    card_data = ModelCardData(
        **metadata,
        tags=[
            "keyphrase-generation",
            "keyphrase-extraction",
            *([tags] if isinstance(tags, str) else tags),
        ],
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
        data=data or [f"Training: {len(trainer.train_dataset or ()):,} documents"],
        settings=used,
        scores=scores,
        signature=signature,
    )
    card.save(folder / "README.md")


def _best_scores(state: Any) -> dict[str, float]:
    """Of the checkpoint that was kept: the best one, or else the last."""
    logs = [log for log in state.log_history if "eval_loss" in log]
    logs = [log for log in logs if log["step"] == state.best_global_step] or logs
    return {
        key.removeprefix("eval_"): round(value, 4)
        for key, value in (logs[-1] if logs else {}).items()
        if key.endswith(("loss", "f1")) or "@" in key
    }
