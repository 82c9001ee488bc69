"""The rules that keep a beam to useful phrases. Both the stock search and ours obey them."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from transformers import LogitsProcessor

from keyphrase_hf.tokenization.token_ids import BOS, EOS, NUM_CONTROL, PAD, SEP, UNK

Phrase = tuple[int, ...]


class BeamRankingLogitsProcessor(LogitsProcessor):
    """Rules out the unknown token, and any empty, over-long or repeated phrase.

    It only masks, so a beam's score stays the model's log-probability, unless `sibling_penalty`
    is set. `generate()` adds one itself, from the generation config; `beam_ranking=False` stops it.

    Args:
        target: For "phrase", a beam is one phrase, and there is no separator.
        max_words: The most words in a phrase. Ids below `first_word_id` are not words.
        max_length: Beams end with EOS at this length, and are never just cut off.
        num_beams: How many rows in turn belong to one document, best first.
        sibling_penalty: The cost of ending a phrase that a better beam of the document holds.
    """

    def __init__(
        self,
        target: str = "sequence",
        max_words: int | None = None,
        max_length: int | None = None,
        num_beams: int = 1,
        sibling_penalty: float = 0.0,
        first_word_id: int = NUM_CONTROL,
    ) -> None:
        if max_words is not None and max_words < 1:
            raise ValueError(f"max_words is {max_words}, but must be at least 1.")
        if sibling_penalty < 0:
            raise ValueError(f"sibling_penalty is {sibling_penalty}, but cannot be negative.")
        self.one_phrase = target == "phrase"
        self.max_words, self.max_length = max_words or math.inf, max_length or math.inf
        self.num_beams, self.sibling_penalty = num_beams, sibling_penalty
        self.first_word_id = first_word_id

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores = scores.clone()
        self.apply_(input_ids, [row // self.num_beams for row in range(len(scores))], scores)
        return scores

    def apply_(self, prefixes: Tensor, documents: Sequence[int], scores: Tensor) -> list[int]:
        """Change `scores` in place, and return the rows that may add no word, copied or not."""
        last_step = prefixes.size(1) + 1 >= self.max_length
        endings, closed = [], []
        held: dict[int, set[Phrase]] = {}  # by a document's better beams
        for row, (prefix, document) in enumerate(zip(prefixes.tolist(), documents, strict=True)):
            *earlier, phrase = self._phrases(prefix)
            must_end = last_step or len(phrase) >= self.max_words
            if not phrase or phrase in earlier:
                # A row with no way on may still stop, or sampling would have nothing to draw.
                end, separate = 0.0 if must_end else -math.inf, -math.inf
            else:
                end = -self.sibling_penalty if phrase in held.get(document, ()) else 0.0
                separate = -math.inf if self.one_phrase or last_step else end
            endings.append((end, separate))
            if must_end:
                closed.append(row)
            if self.sibling_penalty:
                held.setdefault(document, set()).update(earlier)

        scores[:, [PAD, UNK, BOS]] = -math.inf
        scores[:, EOS : SEP + 1] += torch.tensor(endings, device=scores.device)
        if closed:
            scores[closed, SEP + 1 :] = -math.inf
        return closed

    def _phrases(self, prefix: list[int]) -> list[Phrase]:
        """The words of each phrase so far. The last is still open."""
        phrases, words = [], []
        for token in prefix:
            if token >= self.first_word_id:
                words.append(token)
            elif token == SEP:
                phrases.append(tuple(words))
                words = []
        return [*phrases, tuple(words)]


def is_beam_ranking(processor: object) -> bool:
    """Not `isinstance`: as remote code, a folder's model and pipeline are two copies of this."""
    return any(kind.__name__ == "BeamRankingLogitsProcessor" for kind in type(processor).mro())
