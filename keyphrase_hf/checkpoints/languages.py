"""The language of a text that no model reads, by the bundled model's stop words."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from . import DEFAULT_MODEL

_SAMPLE = 400  # characters
_TWINS = ("af", "gl", "ms")  # left to Dutch, Spanish or Portuguese, and Indonesian, or none leads


def language_of(text: str, *, sure: bool = True) -> str | None:
    """An ISO 639-1 code, or None if the text hides it. A title is too short to be `sure`."""
    return _detector()(text[:_SAMPLE], 1 if sure else 0.1)


@cache
def _detector() -> Callable[[str, float], str | None]:
    """Reading a file seldom needs it, or NumPy."""
    from keyphrase_hf.text.languages import UNDETERMINED, Languages
    from keyphrase_hf.text.words import split_words
    from keyphrase_hf.tokenization.lexicon import LEXICON_FILE, Lexicon

    stop_words = Lexicon.load(Path(DEFAULT_MODEL, LEXICON_FILE)).stop_words
    languages = Languages({code: words for code, words in stop_words.items() if code not in _TWINS})

    def detect(text: str, lead: float) -> str | None:
        code = languages.detect(split_words(text), lead).code
        return None if code == UNDETERMINED else code

    return detect
