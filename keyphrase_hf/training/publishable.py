"""What may enter a checkpoint. It gets published, so nothing rare or personal."""

import re
from collections import Counter
from collections.abc import Iterable

from keyphrase_hf.schema.document import Document
from keyphrase_hf.tokenization.whole_words import is_number, split_tokens

MIN_DOCUMENTS = 3
_LONG_NUMBER = re.compile(r"\d(?:[.,]?\d){4}")  # also inside a word, as in NCT01234567
_ADDRESS = re.compile(r"\{[^{}@]{1,200}\}@\S+|(?<!\S)[^\s@]*@\S+\.[^\W\d_]{2}\S*")


def is_private(text: str) -> bool:
    """Whether it holds an e-mail address or a long number."""
    return bool(_LONG_NUMBER.search(text) or _ADDRESS.search(text))


def count_words(documents: Iterable[Document]) -> tuple[Counter[str], Counter[str]]:
    """In how many documents each admissible word occurs: anywhere, and in their keyphrases."""
    in_text: Counter[str] = Counter()
    in_keyphrases: Counter[str] = Counter()
    for document in documents:
        labels = _distinct_words(" ".join(document["keyphrases"]))
        in_keyphrases.update(labels.keys())
        text = _distinct_words(f"{document['title']} {document['abstract']}")
        in_text.update((text | labels).keys())
    for word, count in list(in_text.items()):
        if count < MIN_DOCUMENTS or is_number(word) or is_private(word):
            del in_text[word], in_keyphrases[word]
    return in_text, in_keyphrases


def _distinct_words(text: str) -> dict[str, None]:
    """A dict and not a set, so that ties fall the same way in every process."""
    return dict.fromkeys(split_tokens(_ADDRESS.sub(" ", text) if "@" in text else text))
