"""Opens a checkpoint with the installed classes. No code from it is run, and nothing unpickled."""

from os import PathLike, fspath
from pathlib import Path
from typing import Any

from transformers import PretrainedConfig

from .pipeline_keyphrase import TASK, KeyphrasePipeline
from .registration import ARCHITECTURES
from .tokenization_keyphrase import KeyphraseTokenizer

DEFAULT_MODEL = str(Path(__file__).parents[1] / "checkpoints" / "compact")


def load_checkpoint(
    name: str | PathLike[str], **hub_options: Any
) -> tuple[Any, KeyphraseTokenizer]:
    name = fspath(name)
    path = Path(name)
    is_local = path.exists() or path.is_absolute() or name.startswith(".")
    if is_local and not (path / "config.json").is_file():
        raise FileNotFoundError(f"{name} is not a checkpoint: there is no config.json in it.")
    model_type = PretrainedConfig.get_config_dict(name, **hub_options)[0].get("model_type")
    for model_class in ARCHITECTURES.values():
        if model_class.config_class.model_type == model_type:
            model = model_class.from_pretrained(name, use_safetensors=True, **hub_options)
            return model, KeyphraseTokenizer.from_pretrained(name, **hub_options)
    raise ValueError(f"{name} is not a keyphrase_hf model: its model_type is {model_type!r}.")


def load(
    model: str | PathLike[str] | None = None,
    *,
    device: str | int | None = None,
    revision: str | None = None,
    token: str | None = None,
    **options: Any,
) -> KeyphrasePipeline:
    """The pipeline of the bundled model, or of a folder or Hub name, on a GPU if there is one.

    `options` become the defaults of its calls.
    """
    network, tokenizer = load_checkpoint(model or DEFAULT_MODEL, revision=revision, token=token)
    if isinstance(device, str):
        try:
            network.to(device)  # a Pipeline leaves a distributed process's model where it is
        except (RuntimeError, AssertionError) as error:  # the second, from a build without CUDA
            raise ValueError(f"Cannot use the device {device!r}: {error}") from error
    return KeyphrasePipeline(network, tokenizer, task=TASK, device=device, **options)
