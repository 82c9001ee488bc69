"""Lets the span search run a model in torch, on any device."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from keyphrase_hf.models.layers.encoder import EncoderOutput
from keyphrase_hf.models.layers.memory import DecoderRows
from keyphrase_hf.search.span_search import Beam, Decoded
from keyphrase_hf.tokenization.spans import Spans
from keyphrase_hf.tokenization.token_ids import BOS, EOS, NUM_CONTROL, PAD, SEP, SPACE, SPANS, UNK
from keyphrase_hf.tokenization.windows import Window, pad


def padded(windows: Sequence[Window], device: torch.device) -> dict[str, Tensor]:
    return {
        name: torch.from_numpy(pad([getattr(window, name) for window in windows])).to(device).long()
        for name in ("input_ids", "token_type_ids")
    }


class TorchNetwork:
    def __init__(self, model: Any, between_words: bool = False) -> None:
        self.model, self.between_words = model, between_words

    @property
    def pieces(self) -> np.ndarray:
        return self.model.encoder.words.weight.detach().float().cpu().numpy()

    def encode(self, windows: Sequence[Window]) -> EncoderOutput:
        return self.model.encoder(**padded(windows, self.model.device))

    def score_spans(self, encoded: EncoderOutput, spans: Sequence[Spans]) -> list[np.ndarray]:
        together = Spans.of(encoded.columns[..., SPANS].cpu().numpy())
        probs = self.model.span_head(encoded, together).exp().cpu().numpy()
        return np.split(probs, np.cumsum([len(of_window.starts) for of_window in spans])[:-1])

    def decode(self, encoded: EncoderOutput, phrases: Sequence[Beam]) -> Decoded:
        decoder, words, device = self.model.decoder, self.model.encoder.words, self.model.device
        memory, start = decoder.remember(encoded), decoder.start(encoded)

        def likelihoods(windows: list[int], sequences: Beam) -> np.ndarray:
            """(N,), by teacher forcing."""
            targets = torch.from_numpy(pad(sequences)).to(device).T  # (T, N)
            previous = torch.cat([torch.full_like(targets[:1], BOS), targets[:-1]])
            documents = torch.tensor(windows, device=device)
            rows = DecoderRows(memory, documents.repeat(len(targets)), targets.flatten())
            state = tuple(tensor[documents] for tensor in start)
            sizes = [len(windows)] * len(targets)
            prediction, _ = decoder(words, state, previous.flatten(), rows, sizes)
            each = prediction.log_likelihood(targets.flatten()).view(targets.shape)
            return each.masked_fill(targets == PAD, 0).sum(0).cpu().numpy()

        # A phrase may end the labels or be followed by another.
        ends = (EOS, SEP) if self.model.config.target == "sequence" else (EOS,)
        windows = [i for i, beam in enumerate(phrases) for _ in beam]
        spelt = [self._spelt(phrase) for beam in phrases for phrase in beam]
        copied = np.zeros(0)
        if spelt:
            each = [likelihoods(windows, [[*phrase, end] for phrase in spelt]) for end in ends]
            copied = np.logaddexp.reduce(each)

        rows = DecoderRows(memory, torch.arange(len(phrases), device=device))
        first, _ = decoder(words, start, torch.full_like(rows.documents, BOS), rows, [len(phrases)])
        probs = (first.generate + first.vocabulary.log_probs).exp()
        absent = torch.stack([probs[:, NUM_CONTROL:].sum(1), probs[:, UNK]], 1).float().cpu()
        every = list(range(len(phrases)))
        nothing = sum(np.exp(likelihoods(every, [[end]] * len(every))) for end in ends)
        return Decoded(
            np.split(copied, np.cumsum(list(map(len, phrases)))[:-1]),
            np.column_stack([absent, nothing]),
            memory.keys[0].exp().cpu().numpy(),
        )

    def _spelt(self, phrase: list[int]) -> list[int]:
        return [t for word in phrase for t in (SPACE, word)][1:] if self.between_words else phrase
