"""What a decoder must do, and teacher forcing in those terms."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from keyphrase_hf.models.configuration_keyphrase import KeyphraseConfig
from keyphrase_hf.models.layers.encoder import EncoderOutput
from keyphrase_hf.models.layers.memory import DecoderRows, Memory
from keyphrase_hf.models.layers.output_layer import WordScores, score_targets, score_words
from keyphrase_hf.models.layers.prediction import Prediction

State = tuple[Tensor, ...]  # each (N, *)


class Decoder(nn.Module, ABC):
    """One LSTM layer. Only `advance` is recurrent: the rest runs on all steps at once.

    The encoder owns the word embedding, so it is an argument here and nothing needs tying.
    """

    def __init__(
        self, config: KeyphraseConfig, input_size: int, feature_size: int, num_generated: int
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(config.dropout)
        self.bridge = nn.Linear(2 * config.encoder_size, config.hidden_size)
        self.cell = nn.LSTMCell(input_size, config.hidden_size)
        self.output_bias = nn.Parameter(torch.empty(num_generated))
        self.output_weight = (
            None if config.tie_output else nn.Parameter(torch.empty(num_generated, feature_size))
        )

    def remember(self, encoded: EncoderOutput) -> Memory:
        return Memory(encoded.source_ids, encoded.last_hidden_state)

    def start(self, encoded: EncoderOutput) -> State:
        """The state of one row a document, before its first word."""
        hidden = self.bridge(encoded.summary).tanh()
        return hidden, torch.zeros_like(hidden)

    def embed(self, words: nn.Embedding, previous: Tensor, rows: DecoderRows) -> Tensor:
        return self.dropout(words(previous))

    @abstractmethod
    def advance(
        self, state: State, inputs: Tensor, previous: Tensor, memory: Memory, documents: Tensor
    ) -> State:
        """Read one word a row."""

    @abstractmethod
    def predict(
        self, words: nn.Embedding, state: State, inputs: Tensor, previous: Tensor, rows: DecoderRows
    ) -> Prediction:
        """The next word, after `advance`."""

    def forward(
        self,
        words: nn.Embedding,
        state: State,
        previous: Tensor,
        rows: DecoderRows,
        step_sizes: Sequence[int],
    ) -> tuple[Prediction, State]:
        """Decode packed sequences: `previous` holds every first word, then every second, and so on.

        Longer sequences come first, so each step drops rows from the end and none is padding.
        """
        inputs = self.embed(words, previous, rows)
        steps = (tensor.split(list(step_sizes)) for tensor in (inputs, previous, rows.documents))
        states = []
        for step_inputs, step_previous, documents in zip(*steps, strict=True):
            state = tuple(tensor[: len(documents)] for tensor in state)
            state = self.advance(state, step_inputs, step_previous, rows.memory, documents)
            states.append(state)
        history = tuple(torch.cat(tensors) for tensors in zip(*states, strict=True))
        return self.predict(words, history, inputs, previous, rows), state

    def score_vocabulary(
        self, words: nn.Embedding, features: Tensor, rows: DecoderRows
    ) -> WordScores:
        size = len(self.output_bias)
        weight = words.weight[:size] if self.output_weight is None else self.output_weight
        if rows.targets is not None:
            return score_targets(features, weight, self.output_bias, rows.targets)
        linear = rows.memory.output_layer or F.linear
        return score_words(linear(features, weight, self.output_bias))
