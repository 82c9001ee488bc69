"""Replaces a file only when its new content is complete."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO

DRAFT_SUFFIX = ".part"


@contextmanager
def replacing(
    path: Path, rescue: Callable[[Path, BaseException], None] | None = None
) -> Iterator[IO[bytes]]:
    """Yield a visible draft beside `path`, which takes its place if the block succeeds.

    If the block fails, `path` stays as it was, and the draft is deleted unless `rescue` moves it.
    """
    target = path.resolve()  # through a link, not over it
    draft = target.with_name(f"{target.name[:100]}.{os.urandom(4).hex()}{DRAFT_SUFFIX}")
    try:
        if exists := target.exists():
            target.open("ab").close()  # fails if read-only, a folder, or open in Excel
        # The old file may be private, so its draft is until it takes over the old one's rights.
        stream = open(draft, "xb", opener=partial(os.open, mode=0o600 if exists else 0o666))  # noqa: SIM115
    except OSError as error:
        cause = error.strerror if target.parent.is_dir() else "its folder does not exist"
        raise OSError(f"{path} cannot be written: {cause}.") from error
    try:
        with stream:
            yield stream
    except BaseException as error:
        if isinstance(error, OSError) and error.errno and error.filename is None:
            error.filename = os.fspath(path)  # a failed write names no file
        if rescue:
            with suppress(OSError):
                rescue(draft, error)
        draft.unlink(missing_ok=True)
        raise
    try:
        if target.exists():
            _copy_rights(target, draft)
        draft.replace(target)
    except OSError as error:  # opened in Excel meanwhile; the work is not thrown away
        raise OSError(f"{path} cannot be replaced: {error.strerror}. See {draft}.") from error


def _copy_rights(target: Path, draft: Path) -> None:
    old = target.stat()
    mode = stat.S_IMODE(old.st_mode)
    if draft.stat().st_gid != old.st_gid:
        try:
            os.chown(draft, -1, old.st_gid)
        except OSError:  # another group must not gain what the old one had
            mode &= ~stat.S_IRWXG
    draft.chmod(mode)
