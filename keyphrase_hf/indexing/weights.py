"""The logistic regressions that weigh a concept's evidence. A checkpoint stores them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from keyphrase_hf.schema.file_readers import FILE_READERS
from keyphrase_hf.tokenization.tables import Tables


def concept_weights(tables: Tables) -> Mapping[str, np.ndarray]:
    """A checkpoint without its own takes the bundled model's."""
    if "concepts" in tables:
        return tables["concepts"]
    if "bundled_table" not in FILE_READERS:
        raise ImportError("For a vocabulary with this checkpoint, import keyphrase_hf first.")
    return FILE_READERS["bundled_table"]("concepts")


def log_odds(features: Mapping[str, Any], weights: Mapping[str, np.ndarray], stage: str) -> Any:
    """A weight's name is its stage's, a dot, and its feature's."""
    values = {f"{stage}.{name}": value for name, value in {**features, "bias": 1}.items()}
    return sum(weights[name] * value for name, value in values.items() if name in weights)
