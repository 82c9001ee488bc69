"""Parquet, a batch of rows at a time. DuckDB is a third of pyarrow's size."""

import shutil
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import PlacedRows
from keyphrase_hf.documents.streams import InputFile

_SETTINGS = {"threads": "1", "autoinstall_known_extensions": "false"}  # which it would download


def read(file: InputFile, columns: Columns) -> PlacedRows:
    import duckdb

    # It takes only a name, and would read wildcards and links in the user's.
    with TemporaryDirectory() as folder, duckdb.connect(config={**_SETTINGS}) as database:
        with file.seekable() as stream, (path := Path(folder, "rows.parquet")).open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        try:
            result = database.execute("FROM read_parquet(?)", [str(path)])
            names = [name for name, *_ in result.description]
            batches = iter(lambda: result.fetchmany(1000), [])
            for number, row in enumerate(chain.from_iterable(batches), start=1):
                yield f"row {number}", dict(zip(names, row, strict=True))
        except duckdb.Error as error:
            cause = str(error).partition("\n")[0].replace(str(path), file.name)
            raise ValueError(f"not a readable Parquet file ({cause:.200})") from error
