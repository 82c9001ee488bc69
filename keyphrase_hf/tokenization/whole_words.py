"""Splits text into words, and describes each of them for the encoder."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

from keyphrase_hf.text.matching import WORD, stem
from keyphrase_hf.tokenization.token_ids import (
    BODY,
    CASE,
    CONTROL_TOKENS,
    COUNT,
    EOS,
    IN_TITLE,
    NUMBER,
    PAIR_COUNT,
    TITLE,
    UNK,
)

_LETTERS = r"[\p{L}\p{N}\p{M}]"
_PATTERN = "|".join(
    [
        "<digit>",  # how prepared data such as KP20k spell a number
        rf"{_LETTERS}+(?:(?:(?<=\d)[.,](?=\d)|&){_LETTERS}+)*(?:(?:\+\+?|#)(?!{_LETTERS}))?",
        rf"(?<={_LETTERS})'s(?!{_LETTERS})",
        r"\S",
    ]
)  # whole: 802.11, R&D, C++, C#; split: low - rank, Parkinson 's
_TOKEN = regex.compile(_PATTERN)
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*|<digit>")
_NORMALIZER = normalizers.Sequence(
    [
        normalizers.Lowercase(),
        normalizers.Replace(Regex("[‘’ʼ]"), "'"),
        normalizers.Replace(Regex("[‐‑–]"), "-"),
    ]
)
_COUNT_BUCKETS = (0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7)


class Word(NamedTuple):
    text: str  # normalised, as the vocabulary would hold it
    stem: str  # empty for punctuation
    shape: int  # the NUMBER and CASE bits


def build_backend(vocabulary: Iterable[str]) -> Tokenizer:
    """A word-level tokenizer with the control tokens first."""
    ids = {word: i for i, word in enumerate(dict.fromkeys([*CONTROL_TOKENS, *vocabulary]))}
    backend = Tokenizer(models.WordLevel(ids, unk_token=CONTROL_TOKENS[UNK]))
    backend.normalizer = _NORMALIZER
    backend.pre_tokenizer = pre_tokenizers.Split(Regex(_PATTERN), "removed", invert=True)
    end = CONTROL_TOKENS[EOS]
    backend.post_processor = processors.TemplateProcessing(
        single=f"$A {end}", special_tokens=[(end, EOS)]
    )
    return backend


def without_surrogates(text: str) -> str:
    """Rust strings cannot hold a lone surrogate. Offsets do not move."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")


def split_tokens(text: str) -> list[str]:
    """The normalised tokens of `text`, whatever the vocabulary."""
    plain = text.lower() if text.isascii() else _NORMALIZER.normalize_str(without_surrogates(text))
    return _TOKEN.findall(plain)


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def is_punctuation(word: str) -> bool:
    return word == "'s" or WORD.search(word) is None


@lru_cache(maxsize=1 << 17)
def describe(spelling: str) -> Word:
    text = _NORMALIZER.normalize_str(without_surrogates(spelling))
    if spelling == spelling.lower():
        case = 0
    elif spelling[1:] == spelling[1:].lower():
        case = 1
    else:
        case = 2 if spelling.isupper() else 3
    shape = is_number(text) << NUMBER.shift | case << CASE.shift
    return Word(text, "" if is_punctuation(text) else stem(text), shape)


def token_types(words: Sequence[Word], title_length: int) -> list[int]:
    """The `token_type_ids` of one window, whose first `title_length` words are the title."""
    stems = [word.stem for word in words]
    in_title = set(stems[:title_length])
    by_stem = {
        key: _COUNT_BUCKETS[min(count, len(_COUNT_BUCKETS) - 1)] << COUNT.shift
        | (key in in_title) << IN_TITLE.shift
        for key, count in Counter(stems).items()
    }
    by_stem[""] = 0
    types = [word.shape | by_stem[word.stem] | BODY for word in words]
    for i in range(title_length):
        types[i] |= TITLE

    content = [i for i, word in enumerate(words) if word.text != "-"]  # low-rank counts as low rank
    pairs = list(pairwise(stems[i] for i in content))
    pair_counts = Counter(pairs)
    for i, pair in zip(content, pairs, strict=False):
        if (count := pair_counts[pair]) > 1 and all(pair):
            types[i] |= min(count - 1, PAIR_COUNT.size - 1) << PAIR_COUNT.shift
    return types


def join_words(words: Iterable[str]) -> str:
    """Put tokens back together, with no space inside low-rank, TCP/IP, Parkinson's or (this)."""
    pieces: list[str] = []
    for word in words:
        glued = not pieces or pieces[-1] in _GLUES_TO_NEXT or word in _GLUES_TO_LAST
        if not (glued or (_HAN.fullmatch(pieces[-1]) and _HAN.fullmatch(word))):
            pieces.append(" ")
        pieces.append(word)
    return "".join(pieces)


_HAN = regex.compile(r"\p{Han}")
_GLUES_TO_NEXT = frozenset("-/([{")
_GLUES_TO_LAST = frozenset("-/)]},.:;!?%'") | {"'s"}
