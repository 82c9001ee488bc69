"""Opens a checkpoint with the installed classes. No code from it is run, and nothing unpickled."""

from typing import Any

import torch

from keyphrase_hf.models.pipeline_keyphrase import KeyphrasePipeline
from keyphrase_hf.models.pipeline_task import TASK
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer

from .checkpoint import Checkpoint, Name
from .registration import ARCHITECTURES

_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "proxies")
_WEIGHT_OPTIONS = ("dtype", "device_map")


def load_checkpoint(name: Name, **options: Any) -> tuple[Any, KeyphraseTokenizer]:
    hub_options = {key: value for key, value in options.items() if key not in _WEIGHT_OPTIONS}
    checkpoint = Checkpoint(name, **hub_options)
    model_class = ARCHITECTURES[checkpoint.config["model_type"].removeprefix("keyphrase-")]
    with checkpoint.reading("config.json", "cannot be used"), torch.device("meta"):
        empty = model_class(model_class.config_class.from_dict(checkpoint.config))
    shapes = {name: tuple(tensor.shape) for name, tensor in empty.state_dict().items()}
    checkpoint.weights(shapes, "pt", lambda tensor: tensor.float().numpy())
    checkpoint.tokens()
    return (
        model_class.from_pretrained(checkpoint.name, use_safetensors=True, **options),
        KeyphraseTokenizer.from_pretrained(checkpoint.name, **hub_options),
    )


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
