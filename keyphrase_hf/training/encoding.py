"""Documents encoded for training."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from torch.utils.data import Dataset

from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.tokenization.reader import cut_labels
from keyphrase_hf.tokenization.token_ids import UNK
from keyphrase_hf.tokenization.windows import Window

logger = logging.getLogger(__name__)


class EncodedDocuments(Dataset[dict[str, Any]]):
    """Encoded rows, beside the documents that they came from."""

    def __init__(self, rows: list[dict[str, Any]], documents: list[Mapping[str, Any]]) -> None:
        self.rows, self.documents = rows, documents

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return self.rows[index]

    def __add__(self, other: Any) -> Any:
        return EncodedDocuments(self.rows + other.rows, self.documents + other.documents)


def encode_documents(
    documents: Iterable[Mapping[str, Any]],
    tokenizer: KeyphraseTokenizer,
    *,
    task: str = "keyphrases",
    neighbours: Sequence[Sequence[str]] | None = None,
) -> EncodedDocuments:
    """For `task="title"`, the source is the abstract alone and the target its title."""
    size, reader = tokenizer.model_max_length - 1, tokenizer.reader
    encoded, long_sources, long_labels = EncodedDocuments([], []), 0, 0
    for chunk in chunks(documents, 512):
        sources = [d["abstract"] for d in chunk] if task == "title" else chunk
        for document, text in zip(chunk, reader.read(sources), strict=True):
            if task == "keyphrases" and "keyphrases" not in document:
                raise ValueError(f"Row {len(encoded)} has {list(document)}, but no 'keyphrases'.")
            near = None if neighbours is None else neighbours[len(encoded)]
            (window,) = reader.windows(text, size, neighbours=near, cut=True)
            phrases = [document["title"]] if task == "title" else document["keyphrases"]
            if task == "title" and tokenizer.lexicon:
                labels = _copied_title(document["title"], text, window, tokenizer)
            else:
                labels = reader.labels(phrases, text, window, tokenizer.label_form)
            long_sources += len(text) > size
            long_labels += len(labels) > tokenizer.max_label_length
            encoded.documents.append(document)
            encoded.rows.append(
                {
                    "input_ids": np.array(window.input_ids, np.int32),
                    "token_type_ids": np.array(window.token_type_ids, np.int32),
                    "labels": np.array(cut_labels(labels, tokenizer.max_label_length), np.int32),
                    "task": task,
                }
            )
    if long_sources or long_labels:
        logger.warning(
            f"Of {len(encoded):,} documents, training reads only the first {size} tokens of "
            f"{long_sources:,}, and the first {tokenizer.max_label_length} label tokens of "
            f"{long_labels:,}."
        )
    return encoded


def _copied_title(
    title: str, text: Any, window: Window, tokenizer: KeyphraseTokenizer
) -> list[int]:
    """A model that reads pieces generates no single words, so those not in the text are UNK."""
    ids = dict(zip(text.words, window.input_ids[window.first_word : -1], strict=False))
    (read,) = tokenizer.reader.read([title], text.language.code)
    return tokenizer.label_form.flatten([[ids.get(word, UNK) for word in read.words]])
