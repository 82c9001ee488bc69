"""Turns documents into the input of a model that reads word pieces, and its output into words."""

import unicodedata
from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

import numpy as np
import regex

from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.options import STYLES, check_style
from keyphrase_hf.text.forms import Forms
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import Gap, Text
from keyphrase_hf.tokenization.chunk import Chunk
from keyphrase_hf.tokenization.lexicon import PHRASE_MARK, Lexicon
from keyphrase_hf.tokenization.reader import LabelForm, Reader, Tokens
from keyphrase_hf.tokenization.tables import Tables
from keyphrase_hf.tokenization.tally import Tally, places_in
from keyphrase_hf.tokenization.targets import check_keyphrases
from keyphrase_hf.tokenization.token_ids import (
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

Wanted = tuple[Text, np.ndarray, Sequence[Text]]  # with the positions to read, and neighbours

CONTINUATION = "##"
_LONGEST_PIECE = 16
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")


class PieceReader(Reader):
    """A word's id is that of its piece, or one of the window's own if it has several."""

    def __init__(
        self, backend: Tokens, lexicon: Lexicon, vocab_size: int, tables: Tables | None = None
    ) -> None:
        super().__init__(backend, vocab_size)
        self.lexicon, self.tables = lexicon, tables or {}
        self.forms = Forms(self.tables["forms"]) if "forms" in self.tables else None
        self._split = partial(word_pieces, token_to_id=backend.token_to_id)
        self.pieces = lru_cache(maxsize=1 << 15)(self._pieces)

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
        return self.windows_of([(text, np.asarray(positions, int), neighbours)], style)[0]

    def windows_of(self, wanted: Sequence[Wanted], style: str | None) -> list[Window]:
        check_style(style)
        parts: list[tuple[Text, np.ndarray]] = []
        for text, positions, neighbours in wanted:
            parts += [*((near, np.arange(len(near))) for near in neighbours), (text, positions)]
        chunk = Chunk(*zip(*parts, strict=True))
        words = [list(map(text.words.__getitem__, at.tolist())) for text, at in parts]
        pieces = b"".join(map(self.pieces, chain.from_iterable(words)))

        # Each part has a row for each word, and then one for SEP or EOS.
        rows = np.arange(len(chunk.owners)) + chunk.owners
        ends = (chunk.lengths + 1).cumsum()
        is_text = np.array([i == len(n) for _, _, n in wanted for i in range(len(n) + 1)])
        columns = np.zeros((ends[-1], NUM_COLUMNS), np.int32)
        columns[rows, FACTS] = word_facts(chunk) | np.where(is_text, 0, NEIGHBOUR)[chunk.owners]
        columns[:, FACTS] |= (STYLES.index(style) + 1 if style else 0) << STYLE.shift
        columns[rows, PIECES] = np.frombuffer(pieces, np.int32).reshape(-1, MAX_PIECES)
        columns[ends - 1, PIECES.start] = np.where(is_text, EOS, SEP)
        starts, sizes = chunk.spans()
        starts, sizes = (values[is_text[chunk.owners[starts]]] for values in (starts, sizes))
        columns[rows[starts], SPANS.start + sizes - 1] = self._span_ids(chunk, starts, sizes)

        spelt = iter([word for of_part in words for word in (*of_part, "")])
        blocks = np.split(columns, ends[is_text][:-1])
        return [
            self._window(list(islice(spelt, len(block))), block, positions, text)
            for block, (text, positions, _) in zip(blocks, wanted, strict=True)
        ]

    def _window(
        self, words: list[str], columns: np.ndarray, positions: np.ndarray, text: Text
    ) -> Window:
        first, second = columns[:, PIECES].T[:2]
        ids: list[int] = first.tolist()
        copy_ids: dict[str, int] = {}
        for i in ((first == UNK) | (second != PAD)).nonzero()[0].tolist():
            ids[i] = copy_ids.setdefault(words[i], self.vocab_size + len(copy_ids))
        return Window(ids, columns, copy_ids, positions, text)

    def _span_ids(self, chunk: Chunk, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """A known phrase's token, or else an id of the window's own for each match key."""
        owners = chunk.owners[starts]
        phrases = Tally(owners, chunk.keys(starts, sizes))
        ids = self.vocab_size + places_in(np.bincount(owners))[phrases.first]
        codes = np.array([text.language.code for text in chunk.texts])
        for code in set(codes.tolist()):
            at = np.flatnonzero((codes == code)[phrases.owners])
            tokens = self.lexicon.stems(code).find(phrases.keys[at])
            ids[at] = np.where(tokens < 0, ids[at], tokens)
        return ids[phrases.groups]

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
        ids = self._split(word) or [UNK]
        if ids == [UNK] and self.lexicon.format_version >= 3:  # a half space, or a bracket
            ids = [piece for run in _LETTERS.findall(word) for piece in self._split(run)] or ids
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


def word_pieces(word: str, token_to_id: Callable[[str], int | None]) -> list[int]:
    """WordPiece: the longest piece each time, from the left. UNK alone, if a letter has none."""
    ids, mark = [], ""
    while word:
        for end in range(len(word), 0, -1):
            if (token := token_to_id(mark + word[:end])) is not None:
                break
        else:
            return [UNK]
        ids.append(token)
        word, mark = word[end:], CONTINUATION
    return ids
