"""Document frequencies in a table of fixed size."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from zlib import crc32

import numpy as np

from keyphrase_hf.text.matching import Key

SLOTS = 1 << 24


def slots_of(keys: Iterable[Key]) -> np.ndarray:
    hashes = [crc32(" ".join(key).encode()) for key in keys]  # `hash` differs between processes
    return np.array(hashes, dtype=np.uint32) % SLOTS


@dataclass
class DocumentFrequencies:
    """How many documents hold each phrase.

    Phrases are hashed to slots, so a corpus of any size takes 64 MB. Two phrases that share a slot
    share a count, which makes a rare one look less rare.
    """

    documents: int = 0
    table: np.ndarray = field(default_factory=lambda: np.zeros(SLOTS, dtype=np.int32))

    def add(self, slots: np.ndarray) -> None:
        """Count one document."""
        self.table[slots] += 1  # once a slot, however often it is named
        self.documents += 1

    def idf(self, slots: np.ndarray, leave_out: bool = False) -> np.ndarray:
        """Smoothed, and always positive. `leave_out` uncounts one document that holds them all."""
        return np.log((self.documents - leave_out + 1) / (self.table[slots] - leave_out + 0.5))
