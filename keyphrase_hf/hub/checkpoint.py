"""Opens a checkpoint's files for the NumPy network."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from keyphrase_hf.runtime.numpy_network import NumpyNetwork
from keyphrase_hf.runtime.weight_shapes import weight_shapes
from keyphrase_hf.search.semantic_web import WEB_FILE, SemanticWeb
from keyphrase_hf.search.span_search import SpanSearch
from keyphrase_hf.tokenization.lexicon import LEXICON_FILE, Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader

FORMAT_VERSION = 2


class _Tokens:
    """A vocabulary alone, which opens in half the time of a `tokenizers.Tokenizer`."""

    def __init__(self, ids: dict[str, int]) -> None:
        self.token_to_id: Any = ids.get
        self.id_to_token: Any = sorted(ids, key=ids.__getitem__).__getitem__


def open_search(name: str) -> SpanSearch | None:
    """None for a checkpoint that needs torch."""
    folder = Path(name) if Path(name).is_dir() else _download(name, "config.json")
    config = _json(folder / "config.json")
    if not config.get("reads_pieces") or config.get("format_version") != FORMAT_VERSION:
        return None
    if not Path(name).is_dir():
        folder = _download(name, "*.json", "model.safetensors")
    settings = _json(folder / "tokenizer_config.json")
    if settings.get("between_words") or config.get("dtype") == "bfloat16":
        return None

    with _reading(folder / "tokenizer.json") as path:
        backend = _Tokens(json.loads(Path(path).read_bytes())["model"]["vocab"])
    reader = PieceReader(backend, Lexicon.load(folder / LEXICON_FILE), config["vocab_size"])
    if (folder / WEB_FILE).exists():
        reader.semantic_web = SemanticWeb.load(folder / WEB_FILE)
    with _reading(folder / "model.safetensors") as path:
        weights = load_file(path)
        _check(weights, weight_shapes(config))
    network = NumpyNetwork(weights, in_sequence=config["target"] == "sequence")
    generation = _json(folder / "generation_config.json")
    return SpanSearch(network, reader, generation, settings["model_max_length"] - 1)


def _download(name: str, *files: str) -> Path:
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(name, allow_patterns=list(files)))


def _json(path: Path) -> dict[str, Any]:
    with _reading(path):
        return dict(json.loads(path.read_text(encoding="utf-8")))


def _check(weights: dict[str, np.ndarray], shapes: dict[str, tuple[int, ...]]) -> None:
    for name, shape in shapes.items():
        if name not in weights:
            raise ValueError(f"it has no tensor {name}")
        if weights[name].shape != shape:
            raise ValueError(f"{name} has the shape {weights[name].shape}, not {shape}")
        if not _is_finite(weights[name]):
            raise ValueError(f"{name} holds NaN or infinite values")


def _is_finite(values: np.ndarray) -> bool:
    if values.dtype != np.float16:
        return bool(np.isfinite(values).all())
    # NumPy tests halves one by one. Those with a full exponent are the largest of their sign.
    signed, unsigned = values.view(np.int16), values.view(np.uint16)
    return bool(signed.max(initial=0) < 0x7C00 and unsigned.max(initial=0) < 0xFC00)


@contextmanager
def _reading(path: Path) -> Iterator[str]:
    if not path.is_file():
        raise FileNotFoundError(f"The checkpoint has no {path}.")
    try:
        yield str(path)
    except (ValueError, KeyError, TypeError, SafetensorError) as error:
        raise ValueError(f"{path} is damaged: {error}.") from error
