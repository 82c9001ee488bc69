"""Turns documents into the input of a model that reads word pieces, and its output into words."""

import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
import regex
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.options import STYLES, check_style
from keyphrase_hf.text.forms import Forms
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.lexicon import PHRASE_MARK, Lexicon
from keyphrase_hf.tokenization.reader import LabelForm, Reader
from keyphrase_hf.tokenization.spans import candidate_spans
from keyphrase_hf.tokenization.tables import Tables
from keyphrase_hf.tokenization.targets import check_keyphrases
from keyphrase_hf.tokenization.token_ids import (
    CONTROL_TOKENS,
    EOS,
    FACTS,
    MAX_PIECES,
    NEIGHBOUR,
    NUM_COLUMNS,
    PAD,
    PIECES,
    SEP,
    SPANS,
    STYLE,
    UNK,
)
from keyphrase_hf.tokenization.windows import Window
from keyphrase_hf.tokenization.word_facts import word_facts

CONTINUATION = "##"
_LONGEST_PIECE = 16
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")


def build_backend(phrases: Iterable[str], pieces: Iterable[str]) -> Tokenizer:
    """The control tokens, the phrases that can be generated, then the pieces of words."""
    tokens = [*CONTROL_TOKENS, *(PHRASE_MARK + phrase for phrase in phrases), *pieces]
    ids = {token: i for i, token in enumerate(tokens)}
    backend = Tokenizer(models.WordPiece(ids, unk_token=CONTROL_TOKENS[UNK]))
    backend.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return backend


class PieceReader(Reader):
    """A word's id is that of its piece, or one of the window's own if it has several."""

    def __init__(
        self, backend: Tokenizer, lexicon: Lexicon, vocab_size: int, tables: Tables | None = None
    ) -> None:
        super().__init__(backend, vocab_size)
        self.lexicon, self.tables = lexicon, tables or {}
        self.forms = Forms(self.tables["forms"]) if "forms" in self.tables else None
        self._split = backend.model.tokenize
        self.pieces = lru_cache(maxsize=1 << 16)(self._pieces)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.backend, self.lexicon, self.vocab_size, self.tables)  # no cache

    def read(self, sources: Sequence[Source], language: str | None = None) -> list[Text]:
        return [Text(source, self.lexicon.languages, language, self._segment) for source in sources]

    def key(self, phrase: str, language: str) -> Key:
        return self.read([phrase], language)[0].stems

    def known_phrase(self, token: int) -> str:
        """As people spell it."""
        return self.backend.id_to_token(token).removeprefix(PHRASE_MARK)

    def window(
        self, text: Text, positions: Any, neighbours: Sequence[Text], style: str | None
    ) -> Window:
        check_style(style)
        positions = np.asarray(positions, int)
        copy_ids: dict[str, int] = {}
        ids: list[int] = []
        blocks = []
        for part, at in [*((n, np.arange(len(n))) for n in neighbours), (text, positions)]:
            words = [part.words[i] for i in at.tolist()]
            pieces = list(map(self.pieces, words))
            ids += [
                of_word[0]
                if of_word[1] == PAD and of_word[0] != UNK
                else copy_ids.setdefault(word, self.vocab_size + len(copy_ids))
                for word, of_word in zip(words, pieces, strict=True)
            ]
            ids.append(EOS if part is text else SEP)
            block = np.zeros((len(at) + 1, NUM_COLUMNS), np.int32)
            block[:-1, FACTS] = word_facts(part, at) | (0 if part is text else NEIGHBOUR)
            block[:-1, PIECES] = np.frombuffer(b"".join(pieces), np.int32).reshape(-1, MAX_PIECES)
            block[-1, PIECES.start] = ids[-1]
            blocks.append(block)

        starts, sizes = candidate_spans(text, positions)
        blocks[-1][starts, SPANS.start + sizes - 1] = self._span_ids(text, positions[starts], sizes)
        columns = np.concatenate(blocks)
        columns[:, FACTS] |= (STYLES.index(style) + 1 if style else 0) << STYLE.shift
        return Window(ids, columns, copy_ids, positions, text)

    def _span_ids(self, text: Text, starts: np.ndarray, sizes: np.ndarray) -> list[int]:
        """A known phrase's token, or else an id of the window's own for each match key."""
        known, stems = self.lexicon.ids(text.language.code), text.stems
        keys = [stems[i:j] for i, j in zip(starts.tolist(), (starts + sizes).tolist(), strict=True)]
        own: dict[Key, int] = {}
        return list(map(known.get, keys, map(own.setdefault, keys, count(self.vocab_size))))

    def labels(
        self,
        keyphrases: Sequence[str],
        text: Text,
        window: Window,
        form: LabelForm,
        absent: bool = True,
    ) -> list[int]:
        """A present phrase is copied word by word. An absent one is its token, or else UNK."""
        check_keyphrases(keyphrases)
        positions = window.positions.tolist()
        ids = window.input_ids[window.first_word :]
        stems = [text.stems[position] for position in positions]
        known = self.lexicon.ids(text.language.code)
        labelled: dict[Key, tuple[int, list[int]]] = {}
        for phrase in filter(len, self.read(keyphrases, text.language.code)):
            key, size = phrase.stems, len(phrase)
            found = [
                (text.words[start : start + size] != phrase.words, place)  # its own words first
                for place, stem in enumerate(stems)
                if stem == key[0]
                and text.stems[(start := positions[place]) : start + size] == key
                and place + size <= len(positions)
                and (text.gaps[start + 1 : start + size] <= Gap.JOINER).all()
            ]
            if found:
                place = min(found)[1]
                labelled.setdefault(key, (place, ids[place : place + size]))
            elif absent:
                labelled.setdefault(key, (len(ids), [known.get(key, UNK)]))
        phrases = sorted(labelled.values()) if form.present_first else labelled.values()
        return form.flatten(words for _, words in phrases)

    def _pieces(self, word: str) -> "array[int]":
        """MAX_PIECES ids. A longer word loses its middle."""
        ids = [piece.id for piece in self._split(word)] or [UNK]
        if ids == [UNK] and self.lexicon.format_version >= 3:  # a half space, or a bracket
            ids = [piece.id for run in _LETTERS.findall(word) for piece in self._split(run)] or ids
        if len(ids) > MAX_PIECES:
            ids = [*ids[: MAX_PIECES - 1], ids[-1]]
        return array("i", ids + [PAD] * (MAX_PIECES - len(ids)))

    def _segment(self, run: str) -> list[str]:
        """The longest pieces from left to right. A mark stays with its letter."""
        words, start = [], 0
        while start < len(run):
            ends = [
                end
                for end in range(start + 1, min(start + _LONGEST_PIECE, len(run)) + 1)
                if end == len(run) or not unicodedata.category(run[end]).startswith("M")
            ] or [min(start + _LONGEST_PIECE, len(run))]
            spelt = ((end, unicodedata.normalize("NFKC", run[start:end])) for end in ends[::-1])
            end = next((end for end, word in spelt if self.backend.token_to_id(word)), ends[0])
            words.append(run[start:end])
            start = end
        return words
