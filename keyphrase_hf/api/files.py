"""Lets `vocabulary=` and `train=` name files. The readers load on first use."""

from keyphrase_hf.schema.file_readers import FILE_READERS


def lend_file_readers() -> None:
    FILE_READERS.update(vocabulary=_read_concepts, train=_read_documents)


def _read_concepts(path: str) -> object:
    from keyphrase_hf.documents.vocabularies import read_concepts

    return read_concepts(path)


def _read_documents(path: str) -> object:
    from keyphrase_hf.documents.reading import read_documents

    return read_documents(path)
