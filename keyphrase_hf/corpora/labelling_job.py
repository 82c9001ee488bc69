"""Labels a corpus in batches on several processes, and resumes where it stopped."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

import datasets
import numpy as np

from keyphrase_hf.documents.reading import read_documents
from keyphrase_hf.extractors.frequencies import DocumentFrequencies
from keyphrase_hf.processes import map_in_processes
from keyphrase_hf.replacing import replacing
from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.schema.document import Document

from .labellers import Teacher, extract_labels, find_slots

BATCH = 500  # documents in a worker's task, and in each file of finished labels
SAVE_EVERY = 50_000  # documents between saves of the frequencies

Labeller = Callable[[list[Document]], list[list[str]]]


@dataclass(frozen=True)
class LabellingJob:
    """One labelling run. It holds a few batches at a time, and saves finished work in `folder`."""

    files: tuple[Path, ...]
    model: str | os.PathLike[str] | None
    top_k: int
    num_beams: int
    max_documents: int | None
    num_proc: int
    folder: Path

    def documents(self, start: int = 0) -> Iterator[Document]:
        return islice(read_documents(self.files), start, self.max_documents)

    def labelled_documents(self) -> Iterator[Document]:
        self.folder.mkdir(parents=True, exist_ok=True)
        label: Labeller
        if self.model is None:
            label = partial(extract_labels, self._frequencies(), self.top_k)
        else:
            label = Teacher(os.fspath(self.model), self.top_k, self.num_beams)
        batches = enumerate(chunks(self.documents(), BATCH))
        work = partial(_label_once, label, self.folder)
        return chain.from_iterable(map_in_processes(work, batches, self.num_proc))

    def _frequencies(self) -> DocumentFrequencies:
        """The first of TF-IDF's two passes."""
        path, counts = self.folder / "frequencies.npz", DocumentFrequencies()
        if path.exists():
            with np.load(path) as saved:
                counts = DocumentFrequencies(int(saved["documents"]), saved["table"])

        def save() -> None:
            with replacing(path) as stream:
                np.savez(stream, documents=counts.documents, table=counts.table)

        batches = chunks(self.documents(start=counts.documents), BATCH)
        counted = chain.from_iterable(map_in_processes(find_slots, batches, self.num_proc))
        for slots in datasets.utils.tqdm(
            counted, desc="Counting phrases", unit=" documents", initial=counts.documents
        ):
            counts.add(slots)
            if counts.documents % SAVE_EVERY == 0:
                save()
        save()
        return counts


def _label_once(label: Labeller, folder: Path, batch: tuple[int, list[Document]]) -> list[Document]:
    number, documents = batch
    path = folder / f"{number * BATCH}+{len(documents)}.json"
    if path.exists():
        labels = json.loads(path.read_bytes())
    else:
        labels = label(documents)
        with replacing(path) as stream:
            stream.write(json.dumps(labels).encode("ascii"))
    return [{**each, "keyphrases": found} for each, found in zip(documents, labels, strict=True)]
