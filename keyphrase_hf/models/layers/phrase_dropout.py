"""Hides present keyphrases from the source in training, which teaches absent ones.

After KPDrop (Ray Chowdhury et al. 2022).
"""

from itertools import groupby

import torch
from torch import Tensor

from keyphrase_hf.tokenization.token_ids import EOS, IGNORE, PAD, SEP, SPACE, UNK

SHARE_OF_PHRASES = 0.7  # in a chosen document


def hide_phrases(input_ids: Tensor, labels: Tensor, share: float, num_generated: int) -> Tensor:
    """In a `share` of documents, most keyphrases become UNK, if their words can be generated."""
    hidden = torch.zeros_like(input_ids, dtype=torch.bool)
    for row in (torch.rand(len(labels)) < share).nonzero().flatten().tolist():
        for between, group in groupby(labels[row].tolist(), (SEP, EOS, PAD, IGNORE).__contains__):
            phrase = [token for token in group if token != SPACE]
            possible = not between and 0 < len(phrase) <= input_ids.size(1)
            if possible and max(phrase) < num_generated and torch.rand(()) < SHARE_OF_PHRASES:
                runs = input_ids[row].unfold(0, len(phrase), 1)
                starts = (runs == input_ids.new_tensor(phrase)).all(1).nonzero()
                hidden[row, starts + torch.arange(len(phrase), device=starts.device)] = True
    return input_ids.masked_fill(hidden, UNK)
