"""A sentence encoder from the Hub or a folder, for `encoder=`."""

import hashlib
import logging
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from huggingface_hub import cached_assets_path

from keyphrase_hf.extras import naming_extras
from keyphrase_hf.replacing import replacing

_CHECKED = 8  # labels that are encoded again, since a name may come to mean another model
_WORTH_KEEPING = 500  # labels
logger = logging.getLogger(__name__)


class SentenceEncoder:
    def __init__(self, name: str) -> None:
        with naming_extras():
            from sentence_transformers import SentenceTransformer

        try:
            self.name, self.model = name, SentenceTransformer(name)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise OSError(f"The encoder {name!r} is no folder or Hub model: {cause}") from error

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """(N, E), each of length 1."""
        return self.model.encode(
            list(texts), batch_size=128, normalize_embeddings=True, show_progress_bar=False
        )

    def of_labels(self, labels: Sequence[str]) -> np.ndarray:
        """The same, kept between runs in the Hub's cache of assets."""
        if len(labels) < _WORTH_KEEPING:
            return self(labels)
        digest = hashlib.sha256("\n".join([self.name, *labels]).encode()).hexdigest()
        with suppress(OSError, ValueError, EOFError):  # no file, or not a good one
            kept = np.load(cached_assets_path("keyphrase_hf") / f"{digest}.npy")
            if np.allclose(kept[:_CHECKED], self(labels[:_CHECKED]), atol=1e-3):
                return kept.astype(np.float32)
        logger.warning("Encoding %s labels, which is done once.", f"{len(labels):,}")
        vectors = self(labels).astype(np.float16)
        try:
            with replacing(cached_assets_path("keyphrase_hf") / f"{digest}.npy") as stream:
                np.save(stream, vectors)
        except OSError as error:
            logger.warning("The labels' vectors could not be kept for the next run: %s", error)
        return vectors.astype(np.float32)
