"""Lets `vocabulary=`, `train=` and `encoder=` name files. The readers load on first use."""

from keyphrase_hf.schema.file_readers import FILE_READERS


def lend_file_readers() -> None:
    FILE_READERS.update(vocabulary=_read_concepts, train=_read_indexed, encoder=_open_encoder)
    FILE_READERS.update(bundled_table=_read_bundled_table)


def _read_concepts(path: str) -> object:
    from keyphrase_hf.documents.vocabularies import read_concepts

    return read_concepts(path)


def _read_indexed(path: str) -> object:
    from keyphrase_hf.documents.vocabularies.corpora import read_indexed

    return read_indexed(path)


def _open_encoder(name: str) -> object:
    from keyphrase_hf.api.encoder import SentenceEncoder

    return SentenceEncoder(name)


def _read_bundled_table(part: str) -> object:
    from keyphrase_hf.hub.checkpoint import Checkpoint

    return Checkpoint(None).table(part)
