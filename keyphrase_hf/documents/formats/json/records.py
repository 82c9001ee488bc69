"""JSON Lines, and JSON: a list of records, perhaps inside an object, or records end to end."""

import json
import logging
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import PlacedRows, service_error
from keyphrase_hf.documents.limits import MAX_DEPTH, MAX_JSON, MAX_JSON_CONTAINERS
from keyphrase_hf.documents.streams import InputFile, TextTooLong

from .replies import ENVELOPES, error_in, has_no_hits
from .services import flattened, is_attachment

_decoder = json.JSONDecoder(strict=False)  # allows a raw tab or line break in a string
_NOT_SPACE = re.compile(r"\S")
_TOO_DEEP = f"the JSON is nested too deeply; the limit is {MAX_DEPTH} levels"
logger = logging.getLogger(__name__)


def read(file: InputFile, columns: Columns) -> PlacedRows:
    first, _, rest = file.head_text.lstrip().partition("\n")
    first = first.rstrip()
    if file.is_live:
        by_line = True
    elif first.startswith("[") or first == "{":
        by_line = False
    elif file.suffix in {".jsonl", ".ndjson"} or rest.lstrip("\n").startswith("{"):
        by_line = True
    else:  # a lone line may be the start of a huge first record, or a whole JSON file
        by_line = first.endswith("}") and bool(rest.strip())
    attachments = 0
    for place, item in _by_line(file, columns) if by_line else _whole(file, columns):
        if isinstance(item, dict) and is_attachment(item := flattened(item)):
            attachments += 1
        elif isinstance(item, dict | ValueError):
            yield place, item
        elif isinstance(item, str):
            yield place, {"text": item}
        else:
            yield place, ValueError(f"a record should be a JSON object, not {item!r:.40}")
    if attachments:
        logger.info("%s: passed over %d attachment(s) and note(s).", file.name, attachments)


def _by_line(file: InputFile, columns: Columns) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(file.lines(), start=1):
        if not line.isspace() and line:
            try:
                value = _decoder.decode(line)
                if line.count("[") + line.count("{") > MAX_DEPTH:
                    _check_depth(value)
                items = _listed(value, columns) if isinstance(value, dict) else None
                if file.is_live and number == 1:  # which may be all of a JSON file
                    items = _items(value, columns)
            except (ValueError, RecursionError) as error:
                items = [ValueError(_fault(error))]
            for item in [value] if items is None else items:  # a line may be a page of results
                yield f"line {number}", item


def _whole(file: InputFile, columns: Columns) -> Iterator[tuple[str, Any]]:
    try:
        text, end, number = file.text(MAX_JSON), 0, 0
    except TextTooLong as error:
        raise ValueError(f"{error}; JSON Lines has no such limit") from None
    if text.count("[") + text.count("{") > MAX_JSON_CONTAINERS:
        raise ValueError(f"it is over the limit of {MAX_JSON_CONTAINERS:,} lists and objects")
    while start := _NOT_SPACE.search(text, end):
        try:
            value, end = _decoder.raw_decode(text, start.start())
            _check_depth(value)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"line {getattr(error, 'lineno', 1)}: {_fault(error)}") from error
        for item in _items(value, columns):
            number += 1
            yield f"record {number}", item


def _items(value: Any, columns: Columns) -> list[Any]:
    if isinstance(value, list):  # of records, or of pages
        pages = (_listed(item, columns, 1) if isinstance(item, dict) else None for item in value)
        return [
            r
            for item, page in zip(value, pages, strict=True)
            for r in ([item] if page is None else page)
        ]
    if not isinstance(value, dict):
        return [value]
    if _has_text(value, columns) and all(isinstance(column, dict) for column in value.values()):
        index = dict.fromkeys(key for column in value.values() for key in column)  # from pandas
        return [{name: column.get(key) for name, column in value.items()} for key in index]
    return [value] if (listed := _listed(value, columns)) is None else listed


def _listed(value: dict[str, Any], columns: Columns, depth: int = 0) -> list[Any] | None:
    """The records in {"results": [...]} or deeper, but not a document's own list of references."""
    if _has_text(value, columns) or _has_text(flattened(value), columns):
        return [value] if depth else None
    if error := error_in(value):
        return [service_error(error)]
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    for records in lists:
        if _has_text(flattened(records[0]), columns):
            return records
    for name in ENVELOPES:
        if isinstance(inner := value.get(name), dict) and (
            found := _listed(inner, columns, depth + 1)
        ):
            return found
    if has_no_hits(value):
        return []
    return lists[0] if len(lists) == 1 and not depth else None


def _has_text(value: dict[str, Any], columns: Columns) -> bool:
    return _names_text(tuple(value), columns)


@lru_cache(maxsize=64)
def _names_text(names: tuple[str, ...], columns: Columns) -> bool:
    return columns.find(names).has_text


def _check_depth(value: Any) -> None:
    level = [value] if isinstance(value, list | dict) else []
    for _ in range(MAX_DEPTH):
        parts = (part for v in level for part in (v.values() if isinstance(v, dict) else v))
        if not (level := [part for part in parts if isinstance(part, list | dict)]):
            return
    raise ValueError(_TOO_DEEP)


def _fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        near = error.doc[max(error.pos - 15, 0) : error.pos + 15].strip()
        return f"not valid JSON ({error.msg.removesuffix(' at')} near {near!r})"
    return _TOO_DEEP if isinstance(error, RecursionError) else str(error)
