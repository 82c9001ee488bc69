"""What a checkpoint has learnt beside its network: named arrays, in a file for each part."""

from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

Tables = dict[str, dict[str, np.ndarray]]
TABLE_FILES = {part: f"{part}.safetensors" for part in ("memory", "ranker", "forms", "concepts")}


def load_table(part: str, path: Path | str | None) -> dict[str, np.ndarray]:
    """The tokenizer's config names its parts, so that none is missed in silence."""
    if not (path and Path(path).is_file()):
        # No OSError, whose message transformers would replace.
        raise ValueError(f"The checkpoint has no {path or TABLE_FILES[part]}.")
    try:
        return load_file(path)
    except SafetensorError as error:
        raise ValueError(f"{path} is damaged: {error}.") from error
