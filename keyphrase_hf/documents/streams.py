"""Opens one input, gzipped or not, so that its start can be inspected before it is read once."""

import codecs
import gzip
import io
import logging
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from pathlib import PurePath
from typing import IO, Any, cast

from .charsets import encoding_of, stray_utf8
from .limits import MAX_BINARY, MAX_GZIP_RATIO, MAX_RECORD, check_record_size

HEAD, _BLOCK = 1 << 18, 1 << 16
_SMALL = 5_000_000  # unpacked bytes that are harmless at any ratio
_JSON_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{(?!.*\} *+\{") *+".*\}[ \t\r]*+\n')
UNDECODED = "\ufdd0"  # stands for bytes that the encoding lacks; Unicode keeps it for such use
codecs.register_error("mark", lambda error: (UNDECODED, cast(UnicodeDecodeError, error).end))
logger = logging.getLogger(__name__)


class TextTooLong(ValueError):
    pass


class DamagedText(ValueError):
    pass


def format_suffix(name: str) -> str:
    """`.csv` for `Export.CSV.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


class _Blocks(io.RawIOBase):
    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._rest = filter(None, blocks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def _stream_of(blocks: Iterable[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Blocks(blocks), _BLOCK)


def _arrivals(stream: Any) -> Iterator[bytes]:
    """The bytes as they come, with no letter cut in two."""
    while block := getattr(stream, "read1", stream.read)(_BLOCK):
        yield block if block[-1:].isascii() else block + stream.readline(_BLOCK)


def _head(blocks: Iterator[bytes], is_pipe: bool = False) -> bytes:
    """A pipe's next line may be long in coming, and one is enough to tell JSON Lines."""
    head = bytearray()
    for block in blocks:
        head += block
        if is_pipe and b"\n" in block and _JSON_LINE.match(head):
            break
        in_first_line = is_pipe and head[:2] == b'{"' and b"\n" not in head
        if len(head) >= (MAX_RECORD if in_first_line else HEAD):
            break
    return bytes(head)


def _unpacked(stream: IO[bytes]) -> Iterator[bytes]:
    packed = unpacked = 0

    def counted() -> Iterator[bytes]:
        nonlocal packed
        while block := stream.read(4096):
            packed += len(block)
            yield block

    with gzip.GzipFile(fileobj=_Blocks(counted())) as archive:
        while block := archive.read(_BLOCK):
            if (unpacked := unpacked + len(block)) > max(_SMALL, MAX_GZIP_RATIO * packed):
                raise ValueError(f"it unpacks to over {MAX_GZIP_RATIO} times its size, the limit")
            yield block


class InputFile:
    """With `lenient`, bytes that cannot be decoded are read as `UNDECODED` and stop nothing."""

    def __init__(
        self, name: str, stream: IO[bytes], encoding: str | None = None, lenient: bool = False
    ) -> None:
        self.name, self.suffix = name, format_suffix(name)
        self.deleted_ids: list[str] = []  # those that a PubMed update withdraws
        self.damaged = False  # whether any text so far has `UNDECODED`
        self._original = stream if stream.seekable() else None
        self._given_encoding, self._lenient = encoding, lenient
        self._rest = _arrivals(stream)
        self.head = _head(self._rest, is_pipe=not self._original)
        self.is_live = not self._original and bool(_JSON_LINE.match(self.head))
        if self.head.startswith(b"\x1f\x8b"):
            self._original = None
            self._rest = _arrivals(_stream_of(_unpacked(self._bytes())))
            self.head = _head(self._rest)

    @property
    def is_binary(self) -> bool:
        start = self.head_text[:4096]
        return sum(character < "\t" for character in start) > 2 + len(start) / 100

    @cached_property
    def encoding(self) -> str:
        return self._given_encoding or encoding_of(self.head)

    @cached_property
    def head_text(self) -> str:
        text = self.head.decode(self.encoding, "replace")
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")

    def lines(self) -> Iterator[str]:
        """The text by lines, each ending in a line feed whatever the file's line ends."""
        for line in iter(partial(self._text().readline, MAX_RECORD + 1), ""):
            check_record_size(len(line))
            yield line

    def blocks(self) -> Iterator[str]:
        """The text in pieces of bounded size."""
        return iter(partial(self._text().read, _BLOCK), "")

    def text(self, limit: int) -> str:
        """All the text, of at most `limit` characters."""
        blocks, size = [], 0
        for block in self.blocks():
            if (size := size + len(block)) > limit:
                raise TextTooLong(f"the text is over the limit of {limit:,} characters")
            blocks.append(block)
        return "".join(blocks)

    def content(self) -> bytes:
        """All the bytes."""
        content = io.BytesIO()
        for block in chain([self.head], self._rest):
            content.write(block)
            if content.tell() > MAX_BINARY:
                raise ValueError(f"the file is over the limit of {MAX_BINARY:,} bytes")
        return content.getvalue()

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes, for formats that keep their index at the end."""
        if self._original:
            self._original.seek(0)
            yield self._original
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(self._bytes(), copy)
                copy.seek(0)
                yield copy

    def _bytes(self) -> IO[bytes]:
        return _stream_of(chain([self.head], self._rest))

    def _text(self) -> IO[str]:
        return io.TextIOWrapper(_stream_of(map(str.encode, self._decoded())), "utf-8")

    def _decoded(self) -> Iterator[str]:
        block, encoding, line = self.head, self.encoding, 1
        if not self._given_encoding and block.isascii() and encoding == "utf-8":
            while block and block.isascii():  # which every code page reads alike
                yield (text := block.decode())
                block, line = next(self._rest, b""), line + _line_ends(text)
            block += b"" if self.is_live else _head(self._rest)
            encoding = encoding_of(block)
        if not self._given_encoding and not encoding.startswith("utf"):
            logger.warning(
                "%s: not UTF-8, so read as %s. If letters look wrong, use --encoding.",
                *(self.name, encoding),
            )
        first = line + _line_ends(block.decode("ascii", "replace").partition("\ufffd")[0])
        decoder = codecs.getincrementaldecoder(encoding)("mark")
        for block in chain([block], self._rest, [b""]):  # noqa: B020
            text = decoder.decode(block, final=not block)
            if not self._given_encoding and (stray := stray_utf8(block, encoding)):
                line += _line_ends(block[: stray.start()].decode("latin-1"))
                raise ValueError(
                    f"line {line} is UTF-8, but line {first} is not. Open the file as UTF-8 in a "
                    "text editor and retype what is garbled, or go on without such records with "
                    "--encoding utf-8 --skip-bad"
                )
            if (at := text.find(UNDECODED)) >= 0:
                self.damaged = True
                if not self._lenient:
                    raise _damage(text, at, line, encoding)
            yield text.replace("\ufeff", "")  # files joined end to end have several marks
            line += _line_ends(text)


def _line_ends(text: str) -> int:
    return text.count("\n") or text.count("\r")


def _damage(text: str, at: int, line: int, encoding: str) -> DamagedText:
    before, after = text[max(at - 25, 0) : at + 1], text[at : at + 15]
    near = (before.splitlines()[-1][:-1] + after.splitlines()[0]).replace(UNDECODED, "\ufffd")
    name = encoding.upper()
    return DamagedText(
        f"line {line + _line_ends(text[:at])} has a character that is not {name}, in {near!r}. "
        f"Open the file as {name} in a text editor, retype that character and save it; "
        "if the whole file has another encoding, name that with --encoding"
    )
