"""Turns files, folders and wildcards into a list of files."""

import glob
import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path

from keyphrase_hf.replacing import DRAFT_SUFFIX

from .formats.detection import SUFFIXES
from .limits import MAX_DOCUMENT
from .streams import format_suffix

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

STDIN = Path("-")
_INCLUDED = re.compile(
    r"\\(?:input|include|includegraphics|bibliography|addbibresource)"
    r"(?:\[[^\]]{0,200}\])?\{([^{}\0]{1,200})\}"
)
logger = logging.getLogger(__name__)


def expand(paths: Paths, *, quiet: bool = False) -> list[Path]:
    """The files in the order given; those of a folder or a wildcard are sorted by name."""
    files = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        for match in [path] if path == STDIN or path.exists() else _matches(path):
            files += _contents(match, quiet) if match.is_dir() else [match]
    return files


def _matches(pattern: Path) -> list[Path]:
    matches = sorted(glob.glob(str(pattern.expanduser()), recursive=True))  # noqa: PTH207
    if not matches:
        raise FileNotFoundError(f"{pattern}: no such file or folder.")
    paths = [Path(match) for match in matches if not match.endswith(DRAFT_SUFFIX)]
    # `**` matches folders as well as what they hold, which would be read twice.
    return [path for path in paths if not path.is_dir()] if "**" in str(pattern) else paths


def _contents(folder: Path, quiet: bool) -> list[Path]:
    files: list[Path] = []
    others: list[Path] = []
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        if path.is_file() and not hidden and path.suffix != DRAFT_SUFFIX:
            (files if format_suffix(path.name) in SUFFIXES else others).append(path)
    parts = _parts_of_others(files)
    files, others = [path for path in files if path not in parts], others + sorted(parts)
    if not files:
        raise FileNotFoundError(f"{folder}: no file in it ends in {', '.join(SUFFIXES)}.")
    if others and not quiet:
        logger.warning(
            "%s: passed over %d file(s) of other kinds or parts of others, such as %s.",
            *(folder, len(others), others[0].name),
        )
    return files


def _parts_of_others(files: list[Path]) -> set[Path]:
    """A README, what a browser saves beside a page, and a LaTeX paper's sections and figures."""
    beside = {path.with_name(f"{path.stem}_files") for path in files if ".htm" in path.suffix}
    parts = {path for path in files if beside and not beside.isdisjoint(path.parents)}
    parts |= {path for path in files if path.name.lower() in {"readme.md", "license.md"}}
    papers = {path: _source(path) for path in files if path.suffix == ".tex"}
    named = {
        os.path.normpath(folder / f"{name}{suffix}")
        for path, source in papers.items()
        for name in _INCLUDED.findall(source)
        for folder in path.parents[:2]  # a section's paths start at the paper's folder
        for suffix in ("", ".tex", ".pdf", ".bib")
    }
    used = (path for path in files if named and os.path.normpath(path) in named)
    return parts | {path for path in used if "\\documentclass" not in papers.get(path, "")}


def _source(path: Path) -> str:
    with path.open(encoding="utf-8", errors="replace") as stream:
        return stream.read(MAX_DOCUMENT)
