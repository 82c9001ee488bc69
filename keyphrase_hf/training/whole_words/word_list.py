"""Chooses the words that a model reads, and those that it generates."""

from collections.abc import Iterable
from typing import NamedTuple

from keyphrase_hf.schema.document import Document
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.tokenization.whole_words import is_punctuation
from keyphrase_hf.training.publishable import count_words


class WordList(NamedTuple):
    words: list[str]  # without the control tokens: punctuation, words to generate, the others
    num_generated: int  # with them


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
