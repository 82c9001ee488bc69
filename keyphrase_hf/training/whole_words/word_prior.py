"""Starts an output layer at the frequencies of the labels' words."""

from collections.abc import Sequence
from typing import Any

import torch

from keyphrase_hf.schema.document import Document
from keyphrase_hf.tokenization.token_ids import EOS, SEP, SPACE, UNK


@torch.no_grad()
def start_at_word_prior(documents: Sequence[Document], model: Any, tokenizer: Any) -> None:
    """For a decoder that cannot copy.

    From a zero bias, its quickest way to those frequencies is to saturate its state, and it then
    ignores the source for thousands of steps. A decoder that copies needs its state from the start.
    """
    bias = model.decoder.output_bias
    counts = torch.ones(len(bias))
    for document in documents:
        phrases = tokenizer.reader.read(document["keyphrases"])
        words = [i if i < len(bias) else UNK for phrase in phrases for i in phrase.ids]
        spaces = [SPACE] * (len(words) - len(phrases)) * tokenizer.between_words
        labels = torch.tensor([*words, *spaces, *[SEP] * (len(phrases) - 1), EOS])
        counts += labels.bincount(minlength=len(bias))
    bias.copy_((counts / counts.sum()).log())
