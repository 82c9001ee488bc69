"""KP20k (Meng et al. 2017), and any benchmark that is laid out like it."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from keyphrase_hf.documents.paths import Paths, expand
from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.schema.document import Document

from .building import Folder, Split, Splits, cached, chosen, streamed
from .fingerprint import fingerprint
from .hub import HubFile, find_files
from .overlap import HeldOut

_FILE_NAMES = {
    "train": ["train", "training"],
    "validation": ["validation", "valid", "dev", "val"],
    "test": ["test", "testing"],
}
logger = logging.getLogger(__name__)

Files = Sequence[Path | HubFile]


def load_kp20k(
    source: str | os.PathLike[str] = "taln-ls2n/kp20k",
    *,
    split: str | None = None,
    drop_overlap: bool | Paths = False,
    streaming: bool = False,
    cache_dir: Folder = None,
) -> Split | Splits:
    """KP20k or another benchmark, as a data set of `id`, `title`, `abstract` and `keyphrases`.

    Args:
        source: A Hub repository ("midas/kp20k", "memray/kp20k", "taln-ls2n/inspec"), or a local
            folder, wildcard or file. A file's name gives its split; a lone file's default is test.
        split: "train", "validation" or "test". By default, a dict of all that there are.
        drop_overlap: Drop training documents that repeat or overlap a validation or test
            document. Give the files of further test sets to drop their repeats as well.
        streaming: Read lazily, and write nothing to disk.
        cache_dir: Where `datasets` keeps what it builds.
    """
    name = os.fspath(source)
    on_hub = isinstance(source, str) and re.fullmatch(r"\w[\w.-]*/[\w-]+(\.\d+)*", name)
    files = _hub_splits(name) if on_hub and not Path(name).exists() else _local_splits(name)
    held_out: list[Path | HubFile] = []
    if drop_overlap:
        held_out += [file for part in files if part != "train" for file in files[part]]
        held_out += [] if drop_overlap is True else expand(drop_overlap)
        if "train" not in files or not held_out:
            raise ValueError(f"drop_overlap needs training and test files; found {list(files)}.")

    def build(part: str) -> Split:
        own, others = files[part], held_out if part == "train" else []
        if streaming:
            return streamed(partial(_documents, own, others))
        local, local_others = _downloaded(own), _downloaded(others)
        key = fingerprint([*local, *local_others], "benchmark", len(local))
        return cached(partial(_documents, local, local_others), key, cache_dir)

    return chosen({part: partial(build, part) for part in files}, split)


def _hub_splits(repository: str) -> dict[str, Files]:
    names = {
        split: [stem + suffix for stem in stems for suffix in (".json", ".jsonl")]
        for split, stems in _FILE_NAMES.items()
    }
    splits: dict[str, Files] = {split: [f] for split, f in find_files(repository, names).items()}
    if not splits:
        raise FileNotFoundError(
            f"{repository}: no such folder, and no train, validation or test file of JSON Lines "
            "under that name on the Hub or, when offline, in its cache."
        )
    return splits


def _local_splits(source: str) -> dict[str, Files]:
    paths = expand(source)
    splits: dict[str, Files] = {}
    for split, stems in _FILE_NAMES.items():
        files = [p for p in paths if set(stems) & set(re.findall("[a-z]+", p.name.lower()))]
        if len({re.sub(r"\d", "", path.name) for path in files}) > 1:  # shards differ in digits
            raise ValueError(
                f"{source}: several {split} sets, {[path.name for path in files]}. "
                "Choose with a wildcard."
            )
        if files:
            splits[split] = files
    if not splits and len(paths) > 1:
        raise ValueError(f"{source}: no file has train, validation or test in its name.")
    if splits and (unused := set(paths).difference(*splits.values())):
        logger.warning("%s: no split is named by %s.", source, sorted(p.name for p in unused))
    return splits or {"test": paths}


def _downloaded(files: Files) -> list[Path]:
    return [file.download() if isinstance(file, HubFile) else file for file in files]


def _documents(files: Files, held_out: Files) -> Iterator[Document]:
    documents = _read(files, RecordReader(labelled=True))
    if not held_out:
        yield from documents
        return
    index, dropped = HeldOut(_read(held_out, RecordReader())), 0
    for document in documents:
        if document in index:
            dropped += 1
        else:
            yield document
    names = ", ".join(file.name for file in held_out)
    logger.warning("Dropped %d training document(s) that overlap %s.", dropped, names)


def _read(files: Files, reader: RecordReader) -> Iterator[Document]:
    for path in files:
        remote = path.open() if isinstance(path, HubFile) else nullcontext()
        with remote as stream, reader.open(str(path), stream) as file:
            yield from (record.document for record in reader.records(file))
