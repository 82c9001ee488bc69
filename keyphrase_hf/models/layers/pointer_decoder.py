"""Ye & Wang's decoder (2018, section 3), and a form of it that generates whole phrases."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from keyphrase_hf.models.configuration_keyphrase import PointerGeneratorConfig
from keyphrase_hf.models.layers.decoder import Decoder, State
from keyphrase_hf.models.layers.encoder import EncoderOutput
from keyphrase_hf.models.layers.memory import DecoderRows, Memory
from keyphrase_hf.models.layers.output_layer import WordScores
from keyphrase_hf.models.layers.prediction import Prediction
from keyphrase_hf.tokenization.token_ids import BOS, NUM_CONTROL, PAD, PHRASE, SEP, UNK, WORD


class PointerGeneratorDecoder(Decoder):
    def __init__(self, config: PointerGeneratorConfig, num_generated: int | None = None) -> None:
        source, hidden, word = 2 * config.encoder_size, config.hidden_size, config.embedding_size
        feature_size = word if config.tie_output else hidden
        super().__init__(config, word, feature_size, num_generated or config.num_generated)
        self.attention = nn.Linear(hidden, source, bias=False)
        self.readout = nn.Linear(hidden + source, feature_size)
        self.gate = nn.Linear(source + hidden + word, 1)
        self.copy_tracking = config.copy_tracking
        if self.copy_tracking:
            self.tracked_state = nn.Linear(source, word, bias=False)
            self.continuation = nn.Linear(hidden, 1)

    def embed(self, words: nn.Embedding, previous: Tensor, rows: DecoderRows) -> Tensor:
        inputs = self.embed_tokens(words, previous)
        if self.copy_tracking:  # unknown words embed alike, but their places in the source differ
            places = rows.source_ids == previous[:, None]
            inputs = inputs + self.tracked_state(rows.mean(places, rows.memory.states))
        return self.dropout(inputs)

    def embed_tokens(self, words: nn.Embedding, previous: Tensor) -> Tensor:
        return words(previous)

    def advance(
        self, state: State, inputs: Tensor, previous: Tensor, memory: Memory, documents: Tensor
    ) -> State:
        return self.cell(inputs, state)

    def predict(
        self, words: nn.Embedding, state: State, inputs: Tensor, previous: Tensor, rows: DecoderRows
    ) -> Prediction:
        hidden, source = state[0], rows.memory.states
        # Eq. 2, with Luong's `general` score: the paper's linear one would cancel `hidden`.
        scores = rows.score(self.attention(hidden), source)  # (N, L)
        if self.copy_tracking:
            follows = F.pad(rows.source_ids[:, :-1] == previous[:, None], (1, 0))
            scores = scores + self.continuation(hidden) * follows
        attention = rows.mask(scores).log_softmax(-1)
        context = rows.read(attention.exp().to(source.dtype), source)  # (N, S)

        features = self.readout(torch.cat([hidden, context], -1)).tanh()  # Eq. 3
        vocabulary = self.generate(words, self.dropout(features), previous, rows)
        gate = self.gate(torch.cat([context, hidden, inputs], -1)).float()  # Eq. 4
        return Prediction(rows, vocabulary, F.logsigmoid(gate), F.logsigmoid(-gate) + attention)

    def generate(
        self, words: nn.Embedding, features: Tensor, previous: Tensor, rows: DecoderRows
    ) -> WordScores:
        return self.score_vocabulary(words, features, rows)


class WholePhraseDecoder(PointerGeneratorDecoder):
    """Its vocabulary is the phrases that people have used, so it can make none up.

    A phrase is copied word by word, or generated in one step. The state says whether to generate
    one, and the document which: the large softmax runs once a document, and not once a step.
    """

    def __init__(self, config: PointerGeneratorConfig) -> None:
        super().__init__(config, num_generated=PHRASE + 1)
        source, size = 2 * config.encoder_size, config.embedding_size
        self.num_generated = config.num_generated
        self.kinds = nn.Embedding(WORD + 1, size)
        self.salience = nn.Linear(source, 1, bias=False)
        self.topic = nn.Linear(source, size)
        self.phrases = nn.Linear(size, config.num_generated - NUM_CONTROL)

    def remember(self, encoded: EncoderOutput) -> Memory:
        """The one key is (B, V - NUM_CONTROL): each known phrase's log-probability."""
        states = encoded.last_hidden_state
        salience = self.salience(states).mT.masked_fill(encoded.source_ids[:, None] == PAD, -1e4)
        weights = salience.softmax(-1)  # (B, 1, L)
        topic = self.topic(weights @ states) + weights @ encoded.word_vectors
        phrases = self.phrases(self.dropout(topic.squeeze(1))).float().log_softmax(-1)
        return Memory(encoded.source_ids, states, (phrases,))

    def embed_tokens(self, words: nn.Embedding, previous: Tensor) -> Tensor:
        copied = previous >= self.num_generated
        return self.kinds(previous.clamp(max=PHRASE).masked_fill(copied, WORD))

    def generate(
        self, words: nn.Embedding, features: Tensor, previous: Tensor, rows: DecoderRows
    ) -> WordScores:
        assert self.output_weight is not None
        kinds = F.linear(features, self.output_weight, self.output_bias).float()
        within = (previous != BOS) & (previous != SEP)
        kinds[:, PHRASE].masked_fill_(within, -1e9)
        log_sum, kinds = kinds.logsumexp(1, keepdim=True), kinds.log_softmax(1)
        phrases = rows.memory.keys[0]
        if rows.targets is None:
            each = kinds[:, PHRASE:] + phrases[rows.documents]
            return WordScores(torch.cat([kinds[:, :PHRASE], each], 1), log_sum, self.num_generated)
        targets = rows.targets.masked_fill(rows.targets >= self.num_generated, UNK)
        picked = kinds.gather(1, targets.clamp(max=PHRASE)[:, None])
        known = (targets >= NUM_CONTROL).nonzero().squeeze(1)
        which = phrases[rows.documents[known], targets[known] - NUM_CONTROL]
        return WordScores(picked.index_add(0, known, which[:, None]), log_sum, self.num_generated)
