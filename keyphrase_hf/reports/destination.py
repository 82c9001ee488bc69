"""An output, checked before the work starts and replaced only when complete."""

import glob
import gzip
import io
import os
import stat
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from keyphrase_hf.checkpoints import DEFAULT_MODEL
from keyphrase_hf.documents.paths import STDIN
from keyphrase_hf.documents.streams import format_suffix
from keyphrase_hf.replacing import replacing

# Every other argument may name files, so a new one is safe from the start.
_WORDS = {"text", "phrase", "banned", "method", "style", "language", "phrases", "device"}
_OUTPUTS = {"output": "the output", "duplicates": "the list of duplicates"}  # for the message


class Destination:
    """The file that one argument of a call names. None and "-" are standard output.

    It is given all the call's arguments, such as `vars(args)`, and refuses to be any file that
    another of them names: directly, through a link, in a folder or by a wildcard.
    """

    def __init__(self, arguments: Mapping[str, Any], name: str = "output") -> None:
        given = arguments.get(name)
        self.path = None if given is None or os.fspath(given) == "-" else Path(given)
        self._others = {k: v for k, v in arguments.items() if k != name and k not in _WORDS}
        self._others["bundled model"] = DEFAULT_MODEL

    def suffix(self, known: Collection[str]) -> str:
        """The extension that chooses the format. Having none means JSON Lines."""
        suffix = format_suffix(os.fspath(self.path or "")) or ".jsonl"
        if suffix not in known:
            raise ValueError(f"{self}: the output's name should end in {', '.join(known)}.")
        return suffix

    def check(self) -> None:
        """Raise if writing here would destroy an input or another output."""
        ours = _status(self.path or sys.stdout)
        if ours and not (stat.S_ISREG(ours.st_mode) or stat.S_ISDIR(ours.st_mode)):
            return  # a terminal or a pipe
        for name, value in self._others.items():
            for path in _paths(value):
                if _is_among(ours, path) if ours else self._will_be(path):
                    role = _OUTPUTS.get(name, "an input")
                    raise ValueError(f"{self} is also {role}; write to another file.")

    @contextmanager
    def open(
        self, rescue: Callable[[Path, BaseException], None] | None = None
    ) -> Iterator[IO[bytes]]:
        """If the block fails, `rescue` gets the unfinished file before it is deleted."""
        self.check()
        if (path := self.path) is None:
            sys.stdout.flush()
            stream = getattr(sys.stdout, "buffer", None) or io.BytesIO()  # a notebook's takes text
            yield stream
            if not hasattr(sys.stdout, "buffer"):
                sys.stdout.write(cast(io.BytesIO, stream).getvalue().decode())
            sys.stdout.flush()
            return
        is_device = path.exists() and not path.is_file() and not path.is_dir()
        with path.open("wb") if is_device else replacing(path, rescue) as stream:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile(path.name, "wb", 6, stream, mtime=0) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield stream

    def _will_be(self, other: Path) -> bool:
        """For a file that does not exist yet."""
        real = os.path.realpath
        return self.path is not None and Path(real(other)) == Path(real(self.path))

    def __str__(self) -> str:
        return str(self.path or "standard output")


def _paths(value: Any) -> list[Path]:
    values = value if isinstance(value, list | tuple | set) else [value]
    return [Path(v) for v in values if isinstance(v, str | os.PathLike) and os.fspath(v)]


def _is_among(output: os.stat_result, path: Path) -> bool:
    files = [sys.stdin] if path == STDIN else _named_by(path)
    return any((status := _status(file)) and os.path.samestat(status, output) for file in files)


def _named_by(path: Path) -> Iterator[Path]:
    """A file, or a wildcard's matches; and all that is not hidden in any that is a folder."""
    pattern = os.path.expanduser(path)  # noqa: PTH111
    for match in [path] if _status(path) else map(Path, glob.iglob(pattern, recursive=True)):  # noqa: PTH207
        yield match
        for file in match.rglob("*") if match.is_dir() else ():
            if not any(part.startswith(".") for part in file.relative_to(match).parts):
                yield file


def _status(file: Path | IO[str]) -> os.stat_result | None:
    with suppress(OSError, ValueError):  # it does not exist yet, or is no real file
        return file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    return None
