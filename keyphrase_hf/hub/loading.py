"""Opens a checkpoint with the installed classes. No code from it is run, and nothing unpickled."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from transformers import PretrainedConfig

from keyphrase_hf.checkpoints import locate
from keyphrase_hf.models.pipeline_keyphrase import KeyphrasePipeline
from keyphrase_hf.models.pipeline_task import TASK
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.search.semantic_web import WEB_FILE
from keyphrase_hf.tokenization.lexicon import LEXICON_FILE

from .registration import ARCHITECTURES

_NEEDED = ("config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json")
JSON_FILES = (*_NEEDED, LEXICON_FILE, WEB_FILE)
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies")
_WEIGHT_OPTIONS = ("dtype", "device_map")

Name = str | PathLike[str] | None


def read_config(name: Name, **hub_options: Any) -> dict[str, Any]:
    name = locate(name)
    _check_json(Path(name, "config.json"))
    return PretrainedConfig.get_config_dict(name, **hub_options)[0]


def load_checkpoint(name: Name, **options: Any) -> tuple[Any, KeyphraseTokenizer]:
    """A damaged one is refused: transformers would fill the gaps with defaults and noise."""
    name = locate(name)
    hub_options = {key: value for key, value in options.items() if key not in _WEIGHT_OPTIONS}
    stored = read_config(name, **hub_options)
    classes = {model.config_class.model_type: model for model in ARCHITECTURES.values()}
    if (model_type := stored.get("model_type")) not in classes:
        raise ValueError(f"{name} is not a keyphrase_hf model: its model_type is {model_type!r}.")
    for file in JSON_FILES if Path(name).is_dir() else ():
        needed = file in _NEEDED or (file == LEXICON_FILE and stored.get("reads_pieces"))
        if needed and not Path(name, file).is_file():
            raise FileNotFoundError(f"The checkpoint has no {Path(name, file)}.")
        _check_json(Path(name, file))

    with _reading(name, "config.json", "cannot be used"):
        config = classes[model_type].config_class.from_dict(stored)
    try:
        model, report = classes[model_type].from_pretrained(
            name,
            config=config,
            use_safetensors=True,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # and so reported
            **options,
        )
    except SafetensorError as error:
        raise ValueError(f"{Path(name, 'model.safetensors')} is damaged: {error}.") from error
    except TypeError as error:  # torch's, of a size that is no number
        raise ValueError(f"{Path(name, 'config.json')} cannot be used: {error}.") from error
    with _reading(name, "model.safetensors"):
        _check_weights(model, report)
    with _reading(name, "tokenizer.json"):
        tokenizer = KeyphraseTokenizer.from_pretrained(name, **hub_options)
        if len(tokenizer) != model.config.vocab_size:
            raise ValueError(f"it has {len(tokenizer):,} tokens, not {model.config.vocab_size:,}")
    return model, tokenizer


def load(
    model: Name = None,
    *,
    device: str | int | None = None,
    revision: str | None = None,
    token: str | None = None,
    **options: Any,
) -> KeyphrasePipeline:
    """The pipeline of the bundled model, or of a folder or Hub name, on a GPU if there is one.

    `dtype`, `device_map`, `cache_dir`, `force_download`, `local_files_only` and `proxies` are as in
    `from_pretrained`. Other `options` become the defaults of the pipeline's calls.
    """
    if "torch_dtype" in options:  # its old name
        options.setdefault("dtype", options.pop("torch_dtype"))
    opening = {key: options.pop(key) for key in (*_HUB_OPTIONS, *_WEIGHT_OPTIONS) if key in options}
    mapped = opening.get("device_map") is not None
    if mapped and device is not None:
        raise ValueError("Pass either device or device_map, not both.")
    network, tokenizer = load_checkpoint(model, revision=revision, token=token, **opening)
    if isinstance(device, str):
        try:
            network.to(device)  # a Pipeline leaves a distributed process's model where it is
        except (RuntimeError, AssertionError) as error:  # the second, from a build without CUDA
            raise ValueError(f"Cannot use the device {device!r}: {error}") from error
    if mapped and getattr(network, "hf_device_map", None) is None:  # a map of one device
        device = network.device
    return KeyphrasePipeline(network, tokenizer, task=TASK, device=device, **options)


def _check_json(path: Path) -> None:
    if path.is_file():
        with _reading(path.parent, path.name):
            if not isinstance(json.loads(path.read_bytes()), dict):
                raise ValueError("it holds no JSON object")


def _check_weights(model: Any, report: dict[str, Any]) -> None:
    if report["missing_keys"]:
        raise ValueError(f"it has no tensor {min(report['missing_keys'])}")
    for name, found, expected in sorted(report["mismatched_keys"]):
        raise ValueError(f"{name} has the shape {tuple(found)}, not {tuple(expected)}")
    for name, weight in model.named_parameters():
        if not weight.is_meta and not weight.isfinite().all():
            raise ValueError(f"{name} holds NaN or infinite values")


@contextmanager
def _reading(folder: str | Path, file: str, fault: str = "is damaged") -> Iterator[None]:
    try:
        yield
    except (OSError, ImportError, MemoryError):  # no fault of the file's content
        raise
    except Exception as error:  # tokenizers raises a bare one
        raise ValueError(f"{Path(folder, file)} {fault}: {str(error).rstrip('.')}.") from error
