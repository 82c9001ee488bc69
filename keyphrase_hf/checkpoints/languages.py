"""The language of a text that no model reads, by the bundled model's stop words."""

from functools import cache
from pathlib import Path

from keyphrase_hf.text.languages import UNDETERMINED, Languages

from . import DEFAULT_MODEL

_SAMPLE = 400  # characters
_TWINS = ("af", "gl", "ms")  # left to Dutch, Spanish or Portuguese, and Indonesian, or none leads


def language_of(text: str, *, sure: bool = True) -> str | None:
    """An ISO 639-1 code, or None if the text hides it. A title is too short to be `sure`."""
    from keyphrase_hf.text.words import split_words  # reading a file seldom needs NumPy

    code = _languages().detect(split_words(text[:_SAMPLE]), lead=1 if sure else 0.1).code
    return None if code == UNDETERMINED else code


@cache
def _languages() -> Languages:
    from keyphrase_hf.tokenization.lexicon import LEXICON_FILE, Lexicon

    lexicon = Lexicon.load(Path(DEFAULT_MODEL, LEXICON_FILE))
    stop_words = {code: words for code, words in lexicon.stop_words.items() if code not in _TWINS}
    return Languages(stop_words, lexicon.phrases)
