"""Reads the files that options name. A checkpoint carries no reader, so the package lends its."""

from collections.abc import Callable
from typing import Any

FILE_READERS: dict[str, Callable[[str], Any]] = {}  # by option


def read_file(option: str, path: str) -> Any:
    if option not in FILE_READERS:
        raise ImportError(f"For a file as {option}, import keyphrase_hf first; or pass a list.")
    return FILE_READERS[option](path)
