"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

_TORCH = ("accelerate", "datasets", "evaluate", "stopwordsiso", "tenacity", "torch", "transformers")
_EXTRAS = dict.fromkeys(_TORCH, "torch") | {
    "gensim": "word2vec",
    "matplotlib": "plot",
    "sentence_transformers": "encoder",
    "spacy": "tagger",
}


@contextmanager
def naming_extras() -> Iterator[None]:
    """If the block lacks an optional library, say which extra installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = (error.name or "").partition(".")[0]
        if library not in _EXTRAS:
            raise
        raise ImportError(
            f'This needs {library}: run pip install ".[{_EXTRAS[library]}]" in your clone of '
            "keyphrase_hf."
        ) from None
