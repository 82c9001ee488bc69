"""Reads a system's saved predictions."""

import gzip
import json
import sys
import zlib
from pathlib import Path

from .metric import phrase_strings


def read_predictions(path: str) -> dict[str, list[str]]:
    """Each id's phrases, from JSON Lines as `generate` writes them. `-` is standard input."""
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    try:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
        text = data.decode(json.detect_encoding(data))  # PowerShell's `>` writes UTF-16
    except (EOFError, OSError, UnicodeError, zlib.error) as error:
        raise ValueError(f"{path} cannot be read as JSON Lines: {error}") from error

    predictions: dict[str, list[str]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            if not isinstance(row, dict) or not {"id", "keyphrases"} <= row.keys():
                raise ValueError("Each line must be an object with 'id' and 'keyphrases'.")
            if (name := str(row["id"])) in predictions:
                raise ValueError(f"Duplicate id {name!r}.")
            predictions[name] = phrase_strings(row["keyphrases"])
        except json.JSONDecodeError as error:
            raise ValueError(f"{path}, line {number}: not JSON ({error.msg}).") from error
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from error
    return predictions
