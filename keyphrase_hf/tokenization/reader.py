"""What the tokenizer does, in plain code. One reader knows whole words, and one word pieces."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from keyphrase_hf.schema.document import Source
from keyphrase_hf.tokenization.lexicon import PHRASE_MARK
from keyphrase_hf.tokenization.token_ids import EOS, NUM_CONTROL, SEP, SPACE
from keyphrase_hf.tokenization.windows import Window, cover

MAX_NEIGHBOUR_TOKENS = 64


class Tokens(Protocol):
    """A `tokenizers.Tokenizer`, or a `TokenTable`."""

    def token_to_id(self, token: str, /) -> int | None: ...

    def id_to_token(self, token: int, /) -> str | None: ...


class Hints(Protocol):
    """As much of a `SemanticWeb`."""

    def hints(self, source: Source, /) -> Sequence[str]: ...


@dataclass(frozen=True)
class LabelForm:
    """`KeyphraseTokenizer` documents these."""

    present_first: bool = True
    between_words: bool = False

    def flatten(self, phrases: Iterable[Sequence[int]]) -> list[int]:
        """phrase SEP phrase ... EOS."""
        labels = []
        for phrase in phrases:
            for i, token in enumerate(phrase):
                labels += [SPACE, token] if i and self.between_words else [token]
            labels.append(SEP)
        return [*labels[:-1], EOS]


def cut_labels(labels: list[int], length: int) -> list[int]:
    """Keep the whole phrases that fit, or else the start of the first."""
    if len(labels) <= length:
        return labels
    ends = [i for i, token in enumerate(labels[:length]) if token == SEP]
    return [*labels[: max(ends, default=length - 1)], EOS]


class Reader(ABC):
    """Ids from `vocab_size` up stand for a window's own words."""

    semantic_web: Hints | None = None

    def __init__(self, backend: Tokens, vocab_size: int) -> None:
        self.backend: Any = backend
        self.vocab_size = vocab_size

    @abstractmethod
    def read(self, sources: Sequence[Source], language: str | None = None) -> list[Any]:
        """Each as words. It has a length, a `title_length` and its `source`."""

    @abstractmethod
    def window(
        self, text: Any, positions: Any, neighbours: Sequence[Any], style: str | None
    ) -> Window:
        """Neighbours, the words at `positions`, EOS. So a cut at the end changes no copy id."""

    @abstractmethod
    def labels(
        self, keyphrases: Sequence[str], text: Any, window: Window, form: LabelForm
    ) -> list[int]: ...

    def windows(
        self,
        text: Any,
        size: int | None,
        *,
        neighbours: Sequence[str] | None = None,
        cut: bool = False,
        style: str | None = None,
    ) -> list[Window]:
        """Windows of at most `size` words that cover the text, or its start alone if `cut`."""
        near = self.neighbours(text, neighbours)
        if cut or size is None:
            return [self.window(text, range(len(text))[:size], near, style)]
        parts = cover(len(text), text.title_length, size)
        return [self.window(text, positions, near, style) for positions in parts]

    def neighbours(self, text: Any, given: Sequence[str] | None = None) -> list[Any]:
        """Those that fit, read. By default they come from the semantic web."""
        if given is None and self.semantic_web is not None:
            given = self.semantic_web.hints(text.source)
        near, room = [], MAX_NEIGHBOUR_TOKENS
        for phrase in self.read(given[: room // 2]) if given else ():
            if (room := room - len(phrase) - 1) >= 0:
                near.append(phrase)
        return near

    def phrases(self, ids: Iterable[int], copied: Sequence[str]) -> list[list[str]]:
        """The words of each phrase in one decoded row."""
        phrases: list[list[int]] = [[]]
        for token in ids:
            if token in (SEP, EOS):
                phrases.append([])
            elif token >= NUM_CONTROL:
                phrases[-1].append(token)
        return [self.look_up(phrase, copied) for phrase in phrases if phrase]

    def look_up(self, ids: Sequence[int], copied: Sequence[str]) -> list[str]:
        words = list(map(self.backend.id_to_token, ids))
        for i, word in enumerate(words):
            if word is not None:
                words[i] = word.removeprefix(PHRASE_MARK) or word
            elif ids[i] - self.vocab_size < len(copied):
                words[i] = copied[ids[i] - self.vocab_size]
            else:
                raise ValueError(
                    f"Id {ids[i]} is a word copied from a document. "
                    "Pass that document as source=... to decode it."
                )
        return words
