"""Zhu et al. (2020), section III: Gu et al.'s CopyNet, with a weight between its two modes."""

import math

import torch
from torch import Tensor, nn

from keyphrase_hf.models.configuration_keyphrase import CopyNetConfig
from keyphrase_hf.models.layers.decoder import Decoder, State
from keyphrase_hf.models.layers.deferred_gradient import defer_gradient
from keyphrase_hf.models.layers.encoder import EncoderOutput
from keyphrase_hf.models.layers.memory import DecoderRows, Memory
from keyphrase_hf.models.layers.prediction import Prediction
from keyphrase_hf.models.modeling_keyphrase import KeyphraseModel
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL


class CopyNetDecoder(Decoder):
    """Its state is the LSTM's two tensors and, unless it only generates, the last copy scores."""

    def __init__(self, config: CopyNetConfig) -> None:
        source, hidden, word = 2 * config.encoder_size, config.hidden_size, config.embedding_size
        copies = config.copy_mode != "generate"
        super().__init__(
            config,
            input_size=word + source * (1 + copies),
            feature_size=hidden,
            # Copy mode still generates control tokens, to end a phrase or a sequence.
            num_generated=NUM_CONTROL if config.copy_mode == "copy" else config.num_generated,
        )
        self.copies = copies
        self.weight = config.generation_weight if config.copy_mode == "mixture" else None
        self.attention_key = nn.Linear(source, hidden)
        self.attention_query = nn.Linear(hidden, hidden, bias=False)
        self.attention_score = nn.Linear(hidden, 1, bias=False)
        self.to_embedding = nn.Linear(hidden, word) if config.tie_output else nn.Identity()
        if copies:
            self.copy_key = nn.Linear(source, hidden)

    def remember(self, encoded: EncoderOutput) -> Memory:
        states = encoded.last_hidden_state
        keys = [2 * self.attention_key(states)]
        if self.copies:
            keys.append(defer_gradient(self.copy_key(states).tanh()))  # Eq. 14
        return Memory(encoded.source_ids, defer_gradient(states), tuple(keys))

    def start(self, encoded: EncoderOutput) -> State:
        copy_scores = (torch.zeros_like(encoded.source_ids).float(),) if self.copies else ()
        return *super().start(encoded), *copy_scores

    def advance(
        self, state: State, inputs: Tensor, previous: Tensor, memory: Memory, documents: Tensor
    ) -> State:
        rows = DecoderRows(memory, documents)
        weights = [self._attention(state[0], rows)]
        if self.copies:
            weights.append(self._selective_weights(state[2], previous, rows))
        together = DecoderRows(memory, documents.repeat(len(weights)))  # one pass over the states
        stacked = torch.cat(weights).to(memory.states.dtype)
        reads = together.read(stacked, memory.states).chunk(len(weights))  # Eq. 7
        hidden, cell = self.cell(torch.cat([inputs, *reads], -1), state[:2])  # Eq. 5
        if not self.copies:
            return hidden, cell
        return hidden, cell, rows.mask(rows.score(hidden, memory.keys[1]))  # Eq. 14

    def predict(
        self, words: nn.Embedding, state: State, inputs: Tensor, previous: Tensor, rows: DecoderRows
    ) -> Prediction:
        features = self.to_embedding(self.dropout(state[0]))
        vocabulary = self.score_vocabulary(words, features, rows)  # Eq. 13
        if not self.copies:
            return Prediction(rows, vocabulary, torch.zeros_like(vocabulary.log_sum), None)

        # Eq. 11 and 12: one normaliser Z over both kinds of score.
        both = torch.cat([vocabulary.log_sum, state[2]], 1).log_softmax(1)
        generate, copy = both[:, :1], both[:, 1:]
        if self.weight is not None:  # Eq. 10
            generate, copy = generate + math.log(self.weight), copy + math.log(1 - self.weight)
        return Prediction(rows, vocabulary, generate, copy)

    def _attention(self, hidden: Tensor, rows: DecoderRows) -> Tensor:
        """Eq. 8: a feed-forward score of the previous state against each source state."""
        keys = rows.memory.keys[0].index_select(0, rows.documents)  # (N, L, H), ours to overwrite
        # tanh(x) is 2 sigmoid(2x) - 1, which is faster, and the softmax cancels the constant.
        energy = keys.add_(self.attention_query(hidden)[:, None], alpha=2).sigmoid_()
        return rows.mask(2 * self.attention_score(energy).squeeze(-1)).softmax(-1)

    @staticmethod
    def _selective_weights(copy_scores: Tensor, previous: Tensor, rows: DecoderRows) -> Tensor:
        """Gu et al., Eq. 9: the previous word's positions, by how likely each was to be copied."""
        places = rows.source_ids == previous[:, None]
        return copy_scores.masked_fill(~places, -1e30).softmax(-1) * places


class CopyNetForKeyphraseGeneration(KeyphraseModel):
    """Scores words to generate and words to copy under one normaliser."""

    config_class = CopyNetConfig
    decoder_class = CopyNetDecoder
