"""What may be passed in place of documents: one or many, and rows with any usual column names."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeVar

from keyphrase_hf.schema.batching import chunks_by_weight
from keyphrase_hf.schema.document import Source, join_source

T = TypeVar("T")

# Folded, and the most trusted first.
TEXT_COLUMNS = {
    "title": "title documenttitle articletitle papertitle itemtitle titleprimary primarytitle "
    "studytitle dctitle ti t1 bti displayname titulo título titre titel titolo название "
    "title题名 题名 篇名 标题 bt 題名 論文名 論文名稱 タイトル 論文タイトル "
    "標題 제목 논문명 논문제목 العنوان عنوان başlık tytuł název judul назва",
    "abstract": "abstract abstractnote abstracttext ab n2 notesabstract dcdescriptionabstract "
    "text document summary description briefsummary dcdescription resumen resumo résumé "
    "zusammenfassung riassunto аннотация summary摘要 摘要 抄録 要旨 概要 초록 국문초록 요약 "
    "الملخص المستخلص چکیده özet streszczenie abstrakt abstrak анотація",
}
_FILE_NAME = re.compile(r"[^\n\0]{1,250}\.\w{2,8}")
CHUNK = 160_000  # characters of text that are sorted into batches together
_OVERHEAD = 200  # characters that a document weighs beside its own


def fold(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


def for_each(inputs: Any, work: Callable[[Iterator[Source]], Iterator[T]]) -> Any:
    """A document gives its result, an iterator gives results lazily, and all else a list."""
    if isinstance(inputs, str | Mapping):
        if isinstance(inputs, str) and _FILE_NAME.fullmatch(inputs) and os.path.isfile(inputs):  # noqa: PTH113
            warnings.warn(
                f"{inputs!r} is read as a text. For the documents in that file, pass "
                "keyphrase_hf.read_documents(...) of it.",
                stacklevel=3,
            )
        return next(work(iter([as_source(inputs)])))
    results = work(map(as_source, as_rows(inputs)))
    return results if isinstance(inputs, Iterator) else list(results)


def as_rows(inputs: Any) -> Iterable[Any]:
    if hasattr(inputs, "iter_rows"):  # Polars
        return inputs.iter_rows(named=True)
    if hasattr(inputs, "itertuples"):  # pandas
        names = list(inputs.columns)
        return (dict(zip(names, row, strict=True)) for row in inputs.itertuples(False, None))
    if hasattr(inputs, "to_pylist"):  # Arrow
        return inputs.to_pylist()
    if hasattr(inputs, "dtype") and hasattr(inputs, "isna"):  # a column of pandas
        return ("" if _is_missing(value) else value for value in inputs)
    if isinstance(inputs, Iterable) and not isinstance(inputs, bytes):
        return inputs
    if hasattr(inputs, "__len__") and not isinstance(inputs, bytes):  # a data set of torch
        return (inputs[i] for i in range(len(inputs)))
    raise TypeError(f"Expected a text, a mapping or a list, not {type(inputs).__name__}.")


def as_source(document: Any) -> Source:
    """A text, or a mapping of just a title and an abstract."""
    if isinstance(document, Mapping):
        document = {
            part: "" if _is_missing(value := document[name]) else value
            for part, name in _text_columns(tuple(document)).items()
        }
    join_source(document)  # refuses anything else
    return document


@lru_cache
def _text_columns(names: tuple[Any, ...]) -> dict[str, Any]:
    folded = {fold(str(name)): name for name in reversed(names)}
    found = {
        part: folded[known]
        for part, usual in TEXT_COLUMNS.items()
        for known in reversed(usual.split())
        if known in folded
    }
    if not found:
        raise ValueError(f"A document needs 'title' or 'abstract'; this one has {list(names)}.")
    return found | {part: part for part in TEXT_COLUMNS if part in names}


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def source_chunks(sources: Iterable[Source]) -> Iterator[list[Source]]:
    return chunks_by_weight(sources, weight, CHUNK)


def weight(source: Source) -> int:
    return len(join_source(source)[0]) + _OVERHEAD
