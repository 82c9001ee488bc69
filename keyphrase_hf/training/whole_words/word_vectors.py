"""Starts a model's embeddings from a GloVe or word2vec text file, or from word2vec run here."""

import gzip
import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from torch.nn import functional as F

from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.schema.document import Document
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.tokenization.whole_words import split_tokens

SPREAD = 0.25  # of a trained vector's values: wide, so that a few updates do not erase it
_LONGEST_TEXT = 10_000  # gensim ignores the rest

Word = TypeVar("Word")

logger = logging.getLogger(__name__)


def train_word_vectors(
    documents: Sequence[Document], model: Any, tokenizer: Any, epochs: int, seed: int
) -> None:
    """Words that occur only in keyphrases stay as they are."""
    weight = model.get_input_embeddings().weight
    ids = {word: i for word, i in tokenizer.get_vocab().items() if i >= NUM_CONTROL}
    texts = (
        filter(None, map(ids.get, split_tokens(f"{d['title']} {d['abstract']}"))) for d in documents
    )
    words, vectors = fit_word2vec(texts, weight.size(1), epochs, seed)
    with torch.no_grad():
        weight[words] = vectors.to(weight)


def fit_word2vec(
    texts: Iterable[Iterable[Word]], size: int, epochs: int, seed: int, min_count: int = 1
) -> tuple[list[Word], torch.Tensor]:
    """CBOW. The vectors are centred, and of one length."""
    from gensim.models import Word2Vec

    parts = [part for text in texts for part in chunks(text, _LONGEST_TEXT)]
    if len({word for part in parts for word in part}) < 2:
        raise ValueError("word2vec needs two or more words that occur in several documents.")
    random.Random(seed).shuffle(parts)  # or the last file would decide
    logger.info(f"Training word2vec on {sum(map(len, parts)):,} words.")
    vectors = Word2Vec(
        parts,
        vector_size=size,
        epochs=epochs,
        alpha=0.05,
        sample=1e-4,
        min_count=min_count,
        workers=1,  # repeatable
        seed=seed,
    ).wv
    centred = torch.from_numpy(vectors.vectors - vectors.vectors.mean(0))
    return vectors.index_to_key, F.normalize(centred) * SPREAD * size**0.5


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
