"""Parquet, a batch of rows at a time."""

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import PlacedRows
from keyphrase_hf.documents.streams import InputFile


def read(file: InputFile, columns: Columns) -> PlacedRows:
    import pyarrow.parquet

    with file.seekable() as stream:
        try:
            batches = pyarrow.parquet.ParquetFile(stream).iter_batches(1000, use_threads=False)
            rows = (row for batch in batches for row in batch.to_pylist())
            for number, row in enumerate(rows, start=1):
                yield f"row {number}", row
        except (pyarrow.ArrowException, OSError) as error:
            raise ValueError(f"not a readable Parquet file ({error})") from error
