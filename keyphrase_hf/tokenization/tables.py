"""What a checkpoint has learnt beside its network: named arrays, in a file for each part."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

Tables = dict[str, dict[str, np.ndarray]]
TABLE_FILES = {part: f"{part}.safetensors" for part in ("memory", "ranker", "forms", "concepts")}


def load_tables(parts: Iterable[str], path_of: Callable[[str], Path | str | None]) -> Tables:
    """The tokenizer's config names the `parts`, so that none is missed in silence."""
    tables = {}
    for part in parts:
        if not ((path := path_of(part)) and Path(path).is_file()):
            # No OSError, whose message transformers would replace.
            raise ValueError(f"The checkpoint has no {path or TABLE_FILES[part]}.")
        try:
            tables[part] = load_file(path)
        except SafetensorError as error:
            raise ValueError(f"{path} is damaged: {error}.") from error
    return tables
