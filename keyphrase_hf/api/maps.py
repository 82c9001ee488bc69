"""`map_keyphrases`: the command `map`, for Python."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from os import PathLike
from typing import Any

from keyphrase_hf.collection import PHRASES
from keyphrase_hf.collection.map.mapping import map_records
from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.from_row import to_document
from keyphrase_hf.documents.keywords import commas_separate
from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports.destination import Destination
from keyphrase_hf.reports.map.output import open_map_output
from keyphrase_hf.reports.map.tables import map_tables

from .finding import find_keyphrases

FileName = str | PathLike[str]


def map_keyphrases(
    documents: FileName | Iterable[FileName] | Iterable[Mapping[str, Any]],
    output: FileName | None = None,
    *,
    phrases: str = "generated",
    min_documents: int | None = None,
    thesaurus: FileName | None = None,
    **options: Any,
) -> dict[str, list[dict[str, Any]]]:
    """Map a collection's themes, with one record a paper and the variants of a phrase merged.

    Args:
        documents: Files, folders or wildcards; or rows, such as dicts, a DataFrame or a Dataset,
            whose columns are matched as in files.
        output: Also write the map: .html, .xlsx, .csv, or .json for VOSviewer.
        phrases: "generated", "own" for the documents' own keywords, or "both".
        min_documents: Leave out phrases in fewer documents. By default, about 200 are left.
        thesaurus: VOSviewer's file of replacements and removals.
        options: For `find_keyphrases`, such as `model`, `vocabulary` or `top_k`.

    Returns:
        The tables "phrases", "themes", "links", "documents" and "duplicates", as lists of dicts.
    """
    if phrases not in PHRASES:
        raise ValueError(f"phrases should be one of {', '.join(PHRASES)}, not {phrases!r}.")
    if min_documents is not None and (type(min_documents) is not int or min_documents < 1):
        raise ValueError(f"min_documents should be a whole number from 1, not {min_documents!r}.")
    if phrases == "own" and (unused := [k for k, v in options.items() if v is not None]):
        raise ValueError(f"{', '.join(unused)} cannot be used with phrases='own'.")

    items = _items(documents)
    paths = [item for item in items if isinstance(item, str | PathLike)]
    records = RecordReader().read(paths) if len(paths) == len(items) else _records(items)
    arguments = {"output": output, "documents": paths, "thesaurus": thesaurus, **options}
    if not isinstance(options.get("vocabulary"), str | PathLike):  # terms are no file names
        arguments.pop("vocabulary", None)
    with nullcontext() if output is None else open_map_output(Destination(arguments)) as write:
        found = map_records(
            records,
            lambda sources: find_keyphrases(sources, **options),
            phrases=phrases,
            min_documents=min_documents,
            thesaurus=thesaurus,
        )
        if write:
            write(found)
    return {
        name: [dict(zip(header, row, strict=True)) for row in rows]
        for name, (header, rows) in map_tables(found).items()
    }


def _items(documents: Any) -> list[Any]:
    if isinstance(documents, str | PathLike | Mapping):
        return [documents]
    if hasattr(documents, "iterrows"):  # a DataFrame, whose JSON has plain lists and nulls
        return json.loads(documents.to_json(orient="records", date_format="iso"))
    return list(documents)


def _records(rows: list[Any]) -> Iterator[Record]:
    for row in rows:
        if not isinstance(row, Mapping):
            raise TypeError(f"Give either names of files or rows such as dicts, not {row!r:.60}.")
    layouts = {names: Columns().find(names) for names in set(map(tuple, rows))}
    commas = commas_separate(row[name] for row in rows for name in layouts[tuple(row)].keyphrases)
    for position, row in enumerate(rows, start=1):
        try:
            document = to_document(
                row, layouts[tuple(row)], position, commas=commas, verbatim=False
            )
        except ValueError as error:
            raise ValueError(f"Row {position}: {error}.") from error
        yield Record(document, dict(row))
