"""Chooses a vocabulary. A checkpoint gets published, so nothing rare or personal may enter it."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from keyphrase_hf.schema.document import Document
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.tokenization.whole_words import is_number, is_punctuation, split_tokens

MIN_DOCUMENTS = 3
_LONG_NUMBER = re.compile(r"\d(?:[.,]?\d){4}")  # also inside a word, as in NCT01234567
_ADDRESS = re.compile(r"\{[^{}@]{1,200}\}@\S+|(?<!\S)[^\s@]*@\S+\.[^\W\d_]{2}\S*")


class WordList(NamedTuple):
    words: list[str]  # without the control tokens: punctuation, words to generate, the others
    num_generated: int  # with them


def is_private(text: str) -> bool:
    """Whether it holds an e-mail address or a long number."""
    return bool(_LONG_NUMBER.search(text) or _ADDRESS.search(text))


def build_word_list(documents: Iterable[Document], size: int, output_size: int) -> WordList:
    """The commonest words. Those commonest in keyphrases come first, and can be generated."""
    in_text, in_keyphrases = count_words(documents)
    by_text = [word for word, _ in in_text.most_common(size - NUM_CONTROL)]
    by_keyphrases = [word for word, _ in in_keyphrases.most_common(output_size - NUM_CONTROL)]
    words = list(dict.fromkeys(by_keyphrases + by_text))[: size - NUM_CONTROL]
    words.sort(key=lambda word: not is_punctuation(word))
    return WordList(words, min(output_size, NUM_CONTROL + len(words)))


def grow_word_list(old: WordList, documents: Iterable[Document], count: int) -> WordList:
    """Add up to `count` words. Those of the new keyphrases, old or new, can now be generated."""
    in_text, in_keyphrases = count_words(documents)
    known = set(old.words)
    ranked = dict.fromkeys(w for c in (in_keyphrases, in_text) for w, _ in c.most_common())
    new = [word for word in ranked if word not in known and not is_punctuation(word)][:count]
    known.update(new)
    generated = old.words[: old.num_generated - NUM_CONTROL]
    generated = list(dict.fromkeys(generated + [word for word in in_keyphrases if word in known]))
    return WordList(list(dict.fromkeys(generated + old.words + new)), NUM_CONTROL + len(generated))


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
