"""Starts a model's embeddings from a GloVe or word2vec text file."""

import gzip
import logging
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch

from keyphrase_hf.models.token_ids import NUM_CONTROL

logger = logging.getLogger(__name__)


def load_word_vectors(path: str | PathLike[str], model: Any, tokenizer: Any) -> float:
    """Returns the share of the vocabulary that the file covers. Other words stay as they are."""
    weight = model.get_input_embeddings().weight
    ids = {word: i for word, i in tokenizer.get_vocab().items() if i >= NUM_CONTROL}
    found: dict[int, np.ndarray] = {}
    for number, word, values in _entries(Path(path), weight.size(1)):
        i = ids.get(word.lower())
        if i is not None and (i not in found or word.islower()):
            try:
                found[i] = np.asarray_chkfinite(values, dtype=np.float32)
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from error
    if not found:
        raise ValueError(f"{path} has a vector for none of the vocabulary's {len(ids):,} words.")
    with torch.no_grad():
        weight[list(found)] = torch.from_numpy(np.stack(list(found.values()))).to(weight)
    coverage = len(found) / len(ids)
    logger.info(f"Word vectors cover {len(found):,} of {len(ids):,} words ({coverage:.1%}).")
    return coverage


def _entries(path: Path, size: int) -> Iterator[tuple[int, str, list[str]]]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    checked = False
    with opener(path, "rt", encoding="utf-8-sig") as lines:
        try:
            for number, line in enumerate(lines, start=1):
                fields = line.rstrip().replace("\t", " ").split(" ")
                is_header = number == 1 and len(fields) == 2 and all(map(str.isdigit, fields))
                if is_header or not line.strip():
                    continue
                # Later lines may be longer: a few of GloVe's words have spaces in them.
                if len(fields) <= size or (not checked and len(fields) != size + 1):
                    raise ValueError(
                        f"{path}, line {number}: the vector has dimension {len(fields) - 1}, but "
                        f"the model's embeddings have {size}. Use vectors of that dimension, or "
                        f"--set embedding_size={len(fields) - 1}."
                    )
                checked = True
                yield number, " ".join(fields[:-size]), fields[-size:]
        except UnicodeDecodeError as error:
            raise ValueError(f"{path} is not UTF-8 text. Save binary vectors as text.") from error
