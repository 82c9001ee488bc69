"""A checkpoint's files, checked. transformers would fill any gap with defaults and noise."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from safetensors import safe_open

from keyphrase_hf.checkpoints import locate
from keyphrase_hf.memory.label_memory import LabelMemory
from keyphrase_hf.schema.stored import check_format
from keyphrase_hf.search.semantic_web import WEB_FILE, SemanticWeb
from keyphrase_hf.tokenization.lexicon import LEXICON_FILE, PHRASE_MARK
from keyphrase_hf.tokenization.tables import TABLE_FILES, Tables, load_table

from .token_table import TokenTable

Name = str | PathLike[str] | None

_SETTINGS = ("config.json", "generation_config.json", "tokenizer_config.json")
_WEIGHTS, _SHARDS = "model.safetensors", "model.safetensors.index.json"
FILES = (
    *_SETTINGS,
    "tokenizer.json",
    LEXICON_FILE,
    WEB_FILE,
    *TABLE_FILES.values(),
    _WEIGHTS,
    _SHARDS,
    "model-*-of-*",
)
_MODEL_TYPES = ("keyphrase-pointer-generator", "keyphrase-copynet")


class Checkpoint:
    """By its folder or its name on the Hub. `hub_options` are those of `snapshot_download`."""

    def __init__(self, name: Name, **hub_options: Any) -> None:
        self.name = locate(name)
        self._fetch(["config.json"], hub_options)  # which may show that it is another's model
        self.config = self._json("config.json")
        if (model_type := self.config.get("model_type")) not in _MODEL_TYPES:
            raise ValueError(
                f"{self.name} is not a keyphrase_hf model: its model_type is {model_type!r}."
            )
        with self.reading("config.json", "cannot be used"):
            check_format(self.config.get("format_version", 1), "it")
        self._fetch(list(FILES), hub_options)
        self.generation, self.tokenizer_settings = map(self._json, _SETTINGS[1:])
        self.table_parts = self.tokenizer_settings.get("table_parts", ())
        self.reads_pieces = bool(self.config.get("reads_pieces"))
        if self.reads_pieces:
            self._path(LEXICON_FILE)

    def tokens(self) -> TokenTable:
        with self.reading("tokenizer.json") as path:  # the largest part of a short run
            stored, size = orjson.loads(path.read_bytes()), self.config["vocab_size"]
            ids = stored["model"]["vocab"]
            ids.update((token["content"], token["id"]) for token in stored["added_tokens"])
            if len(ids) != size:
                raise ValueError(f"it has {len(ids):,} tokens, not {size:,}")
            return TokenTable(ids)

    def semantic_web(self) -> SemanticWeb | None:
        path = self.folder / WEB_FILE
        return SemanticWeb.load(path) if path.exists() else None

    def remembered_web(self) -> SemanticWeb | None:
        """The memory's, with its labels spelt out."""
        if "memory" not in self.table_parts:
            return None
        memory, tokens = LabelMemory(self.table("memory")), self.tokens()
        labels = range(len(memory.counts))
        spelt = [str(tokens.id_to_token(label)).removeprefix(PHRASE_MARK) for label in labels]
        # Of two spellings of a phrase, the later wins: the commoner.
        related = ((label, memory.related(label)) for label in reversed(labels))
        return SemanticWeb({spelt[i]: [spelt[j] for j in near] for i, near in related if near})

    def tables(self) -> Tables:
        return {part: self.table(part) for part in self.table_parts}

    def table(self, part: str) -> dict[str, np.ndarray]:
        return load_table(part, self.folder / TABLE_FILES[part])

    def weights(
        self,
        shapes: Mapping[str, tuple[int, ...]],
        framework: str = "numpy",
        to_numpy: Callable[[Any], np.ndarray] = np.asarray,
    ) -> dict[str, Any]:
        """The tensors that `shapes` names, each of that shape and finite."""
        files = dict.fromkeys(shapes, _WEIGHTS)
        if not (self.folder / _WEIGHTS).exists() and (self.folder / _SHARDS).exists():
            files |= self._json(_SHARDS).get("weight_map", {})
        weights = {}
        for name, shape in shapes.items():
            with self.reading(files[name]) as path, safe_open(path, framework) as stored:
                if name not in stored.keys():  # noqa: SIM118
                    raise ValueError(f"it has no tensor {name}")
                tensor = weights[name] = stored.get_tensor(name)
                if tensor.shape != shape:
                    raise ValueError(f"{name} has the shape {tuple(tensor.shape)}, not {shape}")
                if not _is_finite(to_numpy(tensor)):
                    raise ValueError(f"{name} holds NaN or infinite values")
        return weights

    @contextmanager
    def reading(self, file: str, fault: str = "is damaged") -> Iterator[Path]:
        """Name the file in any error that its content causes."""
        path = self._path(file)
        try:
            yield path
        except (OSError, ImportError, MemoryError):
            raise
        except Exception as error:  # safetensors raises one of its own
            raise ValueError(f"{path} {fault}: {str(error).rstrip('.')}.") from error

    def _fetch(self, files: list[str], hub_options: dict[str, Any]) -> None:
        self.folder = Path(self.name)
        if not self.folder.is_dir():
            from huggingface_hub import snapshot_download

            self.folder = Path(snapshot_download(self.name, allow_patterns=files, **hub_options))

    def _path(self, file: str) -> Path:
        if not (path := self.folder / file).is_file():
            raise FileNotFoundError(f"The checkpoint has no {path}.")
        return path

    def _json(self, file: str) -> dict[str, Any]:
        with self.reading(file) as path:
            if not isinstance(stored := json.loads(path.read_bytes()), dict):
                raise ValueError("it holds no JSON object")
        return stored


def _is_finite(values: np.ndarray) -> bool:
    if values.dtype != np.float16:
        return bool(np.isfinite(values).all())
    # NumPy tests halves one by one. Those with a full exponent are the largest of their sign.
    signed, unsigned = values.view(np.int16), values.view(np.uint16)
    return bool(signed.max(initial=0) < 0x7C00 and unsigned.max(initial=0) < 0xFC00)
