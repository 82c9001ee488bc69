"""Keeps the stock `generate()` to the labels of a controlled vocabulary."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessor

from keyphrase_hf.indexing.index import ConceptIndex
from keyphrase_hf.indexing.label_languages import LabelLanguages
from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.vocabulary import open_vocabulary
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.stop_words import STOP_WORDS
from keyphrase_hf.tokenization.lexicon import Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.token_ids import EOS, NUM_CONTROL, SEP, SPACE

_HOPELESS = -1e9  # finite, or sampling would have nothing to draw


class VocabularyLogitsProcessor(LogitsProcessor):
    """Lets a beam write only the labels of concepts, so it also reaches those not in the text.

    A label is copied from the document's words, in any order or inflection, or generated: as one
    known phrase, or word by word. It only masks, so a beam's score stays its log-probability.

    Args:
        vocabulary: A thesaurus's file, or a list of terms.
        source: The document or documents of the batch, since ids of copied words are their own.
        neighbours, language: As they were given to the tokenizer, if they were.
    """

    def __init__(
        self,
        vocabulary: Any,
        model: Any,
        tokenizer: Any,
        source: Source | Sequence[Source],
        *,
        neighbours: Any = None,
        language: str | None = None,
    ) -> None:
        single = isinstance(source, str | Mapping)
        sources: Any = [source] if single else list(source)
        near = [neighbours] * len(sources) if single or neighbours is None else neighbours
        opened, reader = open_vocabulary(vocabulary), tokenizer.reader
        text_reader = reader if isinstance(reader, PieceReader) else _english(reader)
        self.in_sequence = model.config.target == "sequence"
        hyphen = None if text_reader is reader else reader.backend.token_to_id("-")
        joiner = SPACE if tokenizer.between_words else hyphen

        languages = LabelLanguages(opened, text_reader.lexicon)
        self.tries = []
        for document, given in zip(sources, near, strict=True):
            spoken = text_reader.read([document], language)[0].language.code
            code = spoken if languages.has(spoken) else languages.main
            index = _index(opened, text_reader, code, languages[code])
            (text,) = reader.read([document], language)
            (window,) = reader.windows(text, None, neighbours=given)
            ids = [token for token in dict.fromkeys(window.input_ids) if token >= NUM_CONTROL]
            copied = zip(
                ids, map(index.key, reader.look_up(ids, list(window.copy_ids))), strict=True
            )
            words, whole = dict(copied), _generated(index, model.config.num_generated)
            if text_reader is not reader:
                words, whole = whole | words, {}
            self.tries.append(_Trie(index, words, whole, joiner, model.generation_config.max_words))

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        allowed = torch.zeros(scores.shape, dtype=torch.bool)
        for row, (trie, prefix) in enumerate(self._rows(input_ids)):
            tokens = trie.next_tokens(prefix, self.in_sequence)
            allowed[row, [token for token in tokens if token < scores.size(1)]] = True
        scores = scores.masked_fill(~allowed.to(scores.device), -math.inf)
        scores[scores.isneginf().all(1), EOS] = _HOPELESS
        return scores

    def concepts(self, sequences: Tensor) -> list[list[dict[str, str]]]:
        """For each row that `generate()` returned, the `phrase` and `concept` of what it wrote.

        A row has none if the document leaves fewer labels than there are beams.
        """
        return [trie.concepts(row) for trie, row in self._rows(sequences)]

    def _rows(self, ids: Tensor) -> Iterable[tuple["_Trie", list[int]]]:
        if not self.tries or len(ids) % len(self.tries):
            raise ValueError(f"Cannot share {len(ids)} rows among {len(self.tries)} sources.")
        each = len(ids) // len(self.tries)
        return ((self.tries[i // each], row) for i, row in enumerate(ids.tolist()))


class _Trie:
    """The labels that one document's tokens can spell. A node is the terms on the way to it."""

    def __init__(
        self,
        index: ConceptIndex,
        words: dict[int, Key],
        whole: dict[int, Key],
        joiner: int | None,
        max_words: int | None,
    ) -> None:
        """`words` and `whole` hold the keys of the tokens that are one word, or a whole label."""
        self.index, self.keys, self.whole, self.joiner = index, words | whole, whole, joiner
        self.tokens: dict[str, list[int]] = defaultdict(list)
        for token, key in words.items():
            if len(key) == 1:
                self.tokens[key[0]].append(token)
        terms, longest = set(self.tokens), max_words or math.inf
        self.spelt = {
            key for key in _labels(index) if terms.issuperset(key) and len(key) <= longest
        }
        self.labels = self.spelt.union(whole.values())
        self.below = Counter(node for label in self.spelt for node in _path(label))
        self.children: dict[Key, list[Key]] = defaultdict(list)
        for node in self.below:
            self.children[node[:-1]].append(node)

    def next_tokens(self, prefix: list[int], in_sequence: bool) -> list[int]:
        """Only those that lead to a label which the row has not yet written."""
        *earlier, node = self._phrases(prefix)
        spent = Counter(step for label in self.spelt.intersection(earlier) for step in _path(label))
        tokens = [
            token
            for child in (() if prefix[-1] in self.whole else self.children.get(node, ()))
            if self.below[child] > spent[child]
            for token in self.tokens[child[-1]]
        ]
        if not node:
            return tokens + [token for token, label in self.whole.items() if label not in earlier]
        if prefix[-1] == self.joiner:
            return tokens
        if tokens and self.joiner is not None:
            tokens = [SPACE] if self.joiner == SPACE else [*tokens, self.joiner]
        if node in self.labels and node not in earlier:
            tokens += [EOS, SEP] if in_sequence and len(earlier) + 1 < len(self.labels) else [EOS]
        return tokens

    def concepts(self, row: list[int]) -> list[dict[str, str]]:
        index, written = self.index, row[: row.index(EOS)] if EOS in row else row
        found = {i: 0 for key in self._phrases(written) for i in _labels(index).get(key, ())}
        return [{"phrase": index.shown[i], "concept": index.concepts[i].id} for i in found]

    def _phrases(self, tokens: list[int]) -> list[Key]:
        phrases: list[Key] = [()]
        for token in tokens:
            if token == SEP:
                phrases.append(())
            elif token >= NUM_CONTROL:
                phrases[-1] += self.keys.get(token, () if token == self.joiner else ("",))
        return phrases


def _path(label: Key) -> list[Key]:
    return [label[:size] for size in range(1, len(label) + 1)]


_index = lru_cache(maxsize=4)(ConceptIndex)


@lru_cache(maxsize=4)
def _labels(index: ConceptIndex) -> dict[Key, list[int]]:
    """The concepts of each label, by its words' terms."""
    labels: dict[Key, list[int]] = {}
    for form in chain.from_iterable(index.forms.values()):
        labels.setdefault(tuple(map(index.term, form.words)), []).append(form.concept)
    return labels


@lru_cache(maxsize=2)
def _english(reader: Any) -> PieceReader:
    """Reads the labels for a model that knows whole English words."""
    lexicon = Lexicon({"en": {"function": sorted(STOP_WORDS), "common": []}}, {})
    return PieceReader(reader.backend, lexicon, reader.vocab_size)


@lru_cache(maxsize=4)
def _generated(index: ConceptIndex, num_generated: int) -> dict[int, Key]:
    """The tokens that need no copying: known phrases that are labels, or else words."""
    reader, known = index.reader, index.reader.lexicon.keys(index.language.code)
    tokens = list(known) if reader.lexicon.phrases else list(range(NUM_CONTROL, num_generated))
    keys = zip(tokens, map(index.key, reader.look_up(tokens, [])), strict=True)
    labels = _labels(index)
    return {token: key for token, key in keys if key in labels or not reader.lexicon.phrases}
