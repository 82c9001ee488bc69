"""Synthetic labels for unlabelled documents (Ye & Wang 2018, section 4.1), as a dataset builder."""

import json
import logging
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets
import torch

from keyphrase_hf import __version__
from keyphrase_hf.documents.paths import STDIN, Paths, expand

from .building import FEATURES, to_row
from .fingerprint import fingerprint
from .labelling_job import LabellingJob

logger = logging.getLogger(__name__)

TOP_K, NUM_BEAMS = 5, 10  # the paper's


def load_synthetic(
    files: Paths,
    *,
    model: str | os.PathLike[str] | None = None,
    top_k: int = TOP_K,
    num_beams: int = NUM_BEAMS,
    max_documents: int | None = None,
    cache_dir: str | os.PathLike[str] | None = None,
    streaming: bool = False,
    num_proc: int | None = None,
) -> datasets.Dataset | datasets.IterableDataset:
    """Label documents automatically. A call that was killed goes on from where it stopped.

    Args:
        files: Anything that `read_documents` reads. Their own keyphrases are replaced.
        model: A checkpoint folder, for self-learning: its best beam, or its `top_k` phrases if it
            has `phrase` targets. Without one, the `top_k` of TF-IDF and then those of TextRank.
        num_beams: The width of the model's beam.
        max_documents: Read only this many, from the start.
        cache_dir: Where labels are kept; by default, with the other cached datasets.
        streaming: Return an `IterableDataset` that labels documents as they are asked for.
        num_proc: Worker processes; by default one for each of torch's threads.

    Returns:
        Rows of id, title, abstract and keyphrases, one for each document and in their order.
    """
    numbers = {"top_k": top_k, "num_beams": num_beams, "max_documents": max_documents}
    for name, value in (numbers | {"num_proc": num_proc}).items():
        if value is not None and value < 1:
            raise ValueError(f"{name} must be at least 1, not {value}.")
    paths = tuple(expand(files))
    if STDIN in paths:
        raise ValueError("Labelling reads its input twice; give files, not standard input.")
    if model is None and num_beams != NUM_BEAMS:
        logger.warning("num_beams=%d has no effect without a model.", num_beams)
    checkpoint = [] if model is None else _checkpoint_files(Path(model), top_k)
    if num_proc is None:  # a GPU is best fed by one process
        num_proc = 1 if checkpoint and torch.accelerator.is_available() else torch.get_num_threads()

    name = fingerprint([*paths, *checkpoint], len(paths), numbers, __version__)
    root = Path(cache_dir or datasets.config.HF_DATASETS_CACHE).expanduser()
    job = LabellingJob(
        paths, model, top_k, num_beams, max_documents, num_proc, root / f"labelling-{name}"
    )
    if next(job.documents(), None) is None:
        raise ValueError(f"There are no documents to label in {', '.join(map(str, paths))}.")
    builder = SyntheticLabels(job, cache_dir=str(root), config_id=name)
    if streaming:
        return builder.as_streaming_dataset("train")
    try:
        builder.download_and_prepare()
    except datasets.exceptions.DatasetGenerationError as error:  # its message names no cause
        raise error.__cause__ or error from None
    shutil.rmtree(job.folder, ignore_errors=True)  # absent if the dataset was cached
    return builder.as_dataset("train")


def _checkpoint_files(folder: Path, top_k: int) -> list[Path]:
    config = folder / "config.json"
    if not config.is_file():
        raise FileNotFoundError(f"{folder} is not a checkpoint folder: it has no config.json.")
    if top_k != TOP_K and json.loads(config.read_bytes()).get("target") == "sequence":
        logger.warning("top_k=%d has no effect: a `sequence` model gives its best beam.", top_k)
    return sorted(path for path in folder.iterdir() if path.is_file())


class SyntheticLabels(datasets.GeneratorBasedBuilder):
    def __init__(self, job: LabellingJob, **options: Any) -> None:
        self.job = job
        super().__init__(**options)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(
            description="Documents with model-labelled keyphrases.", features=FEATURES
        )

    def _split_generators(self, dl_manager: Any) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator("train")]

    def _generate_examples(self) -> Iterator[tuple[int, dict[str, object]]]:
        empty = 0
        for position, document in enumerate(self.job.labelled_documents()):
            empty += not document["keyphrases"]
            yield position, to_row(document)
        if empty:
            logger.warning("No keyphrase was found for %d documents; their lists are empty.", empty)
