"""The transformers side of both architectures: `forward`, `generate()` and saving."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers import GenerationConfig, GenerationMixin, LogitsProcessorList, PreTrainedModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from keyphrase_hf.models.configuration_keyphrase import KeyphraseConfig
from keyphrase_hf.models.generation.beam_ranking import BeamRankingLogitsProcessor, is_beam_ranking
from keyphrase_hf.models.layers.decoder import Decoder, State
from keyphrase_hf.models.layers.encoder import Encoder, EncoderOutput
from keyphrase_hf.models.layers.memory import DecoderRows, Memory
from keyphrase_hf.models.layers.packing import pack
from keyphrase_hf.models.pipeline_task import CUSTOM_PIPELINES
from keyphrase_hf.models.private_pushes import PrivatePushes
from keyphrase_hf.tokenization.token_ids import PAD

_GENERATION_DEFAULTS = {
    "num_beams": 10,
    "length_penalty": 0.0,  # a beam's score is its log-probability
    "beam_ranking": True,
    "max_words": 6,
    "sibling_penalty": 0.0,
    "length_bonus": 0.0,  # the pipeline's, for `phrase` targets
    "fragment_penalty": 0.0,  # likewise
    "keep_above": None,  # likewise: see `beam_search`
    "top_beams": None,  # the pipeline's: R in Algorithm 1, by default all
}
_MAX_LENGTH = {"phrase": 12, "sequence": 41}  # with BOS
# Trainers and collators pass these to any model. They change nothing here.
_STOCK_ARGUMENTS = {
    "decoder_attention_mask",
    "num_items_in_batch",
    "output_attentions",
    "output_hidden_states",
    "return_dict",
}


@dataclass
class DecoderCache:
    memory: Memory
    state: State

    def reorder_cache(self, beam_idx: Tensor) -> None:
        # A beam only ever continues one of its own document's, so the memory stays as it is.
        self.state = tuple(tensor[beam_idx] for tensor in self.state)


@dataclass
class KeyphraseOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None  # (B, T, words): log-probabilities, copied words included
    cache: DecoderCache | None = None  # `generate()` looks for this name


class KeyphraseModel(PrivatePushes, PreTrainedModel, GenerationMixin):
    encoder_class: type[Encoder] = Encoder
    decoder_class: type[Any]
    accepts_loss_kwargs = False  # the loss is a mean, which Trainer must scale when it accumulates
    _auto_class = "AutoModelForSeq2SeqLM"  # a saved folder carries this code

    def __init__(self, config: KeyphraseConfig) -> None:
        super().__init__(config)
        self.build(config)
        defaults = _GENERATION_DEFAULTS | {"max_length": _MAX_LENGTH[config.target]}
        for name, value in defaults.items():
            setattr(self.generation_config, name, value)
        self.generation_config._from_model_config = False  # or a reload drops our own options
        self.post_init()

    def build(self, config: Any) -> None:
        self.encoder = self.encoder_class(config)
        self.decoder: Decoder = self.decoder_class(config)
        self.title_decoder = self.decoder_class(config) if config.title_decoder else None

    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        encoder_outputs: EncoderOutput | None = None,
        cache: DecoderCache | None = None,
        labels: Tensor | None = None,
        use_cache: bool | None = None,
        task: str = "keyphrases",
        loss_only: bool | None = None,
        **generate_options: Any,
    ) -> KeyphraseOutput:
        """The mean loss a target word, given `labels`; the next words, given `decoder_input_ids`.

        With `labels`, `logits[b, t]` predicts `labels[b, t]`, and for `phrase` targets EOS stands
        for the separator. They are left out if `loss_only`, which is the default in training.
        `task="title"` uses the title decoder.
        """
        if (labels is None) == (decoder_input_ids is None):
            raise ValueError("Pass either labels or decoder_input_ids, or call generate().")
        if encoder_outputs is None:  # or else `generate()` calls, which has checked its own
            if unknown := generate_options.keys() - _STOCK_ARGUMENTS:
                raise TypeError(f"forward() got an unexpected keyword argument {min(unknown)!r}.")
            encoder_outputs = self.encoder(input_ids, attention_mask, token_type_ids)
        if labels is not None:
            loss_only = self.training if loss_only is None else loss_only
            return self._score_labels(encoder_outputs, labels, task, loss_only)

        assert decoder_input_ids is not None
        decoder = self.decoder_for(task)
        if cache is None:
            cache = DecoderCache(decoder.remember(encoder_outputs), decoder.start(encoder_outputs))
        batch, steps = decoder_input_ids.shape
        rows = DecoderRows(cache.memory, torch.arange(batch, device=self.device).repeat(steps))
        previous = decoder_input_ids.T.flatten()
        prediction, state = decoder(
            self.encoder.words, cache.state, previous, rows, [batch] * steps
        )
        logits = prediction.log_probs(self._width(encoder_outputs)).unflatten(0, (steps, batch))
        return KeyphraseOutput(
            logits=logits.transpose(0, 1),
            cache=DecoderCache(cache.memory, state) if use_cache else None,
        )

    def _score_labels(
        self, encoded: EncoderOutput, labels: Tensor, task: str, loss_only: bool
    ) -> KeyphraseOutput:
        decoder = self.decoder_for(task)
        if not (labels > PAD).any():  # nothing to learn, but `backward` must work
            return KeyphraseOutput(loss=0 * encoded.summary.sum())
        packed = pack(labels, split_phrases=self._decodes_one_phrase(task))
        sequences = packed.documents[: packed.step_sizes[0]]
        state = tuple(tensor[sequences] for tensor in decoder.start(encoded))
        only = packed.targets if loss_only else None
        rows = DecoderRows(decoder.remember(encoded), packed.documents, only)
        prediction, _ = decoder(self.encoder.words, state, packed.previous, rows, packed.step_sizes)
        loss = -prediction.log_likelihood(packed.targets).mean()
        if self.training and self.config.sum_over_words:  # Ye & Wang, Eq. 6, over a batch's size
            loss = loss * len(packed.targets) / len(labels)
        if task == "keyphrases":
            loss = loss + self.joint_loss(encoded, rows.memory, labels)
        if loss_only:
            return KeyphraseOutput(loss=loss)
        log_probs = prediction.log_probs(self._width(encoded))
        logits = log_probs.new_zeros(*labels.shape, log_probs.size(1))
        logits[packed.documents, packed.columns] = log_probs
        return KeyphraseOutput(loss=loss, logits=logits)

    def joint_loss(self, encoded: EncoderOutput, memory: Memory, labels: Tensor) -> Tensor | float:
        """Of whatever is trained beside the decoder."""
        return 0.0

    def decoder_for(self, task: str) -> Decoder:
        if task == "keyphrases":
            return self.decoder
        if task != "title":
            raise ValueError(f"task is {task!r}, but must be 'keyphrases' or 'title'.")
        if self.title_decoder is None:
            raise ValueError("This model has no title decoder: the multi-task recipe trains one.")
        return self.title_decoder

    def _decodes_one_phrase(self, task: str) -> bool:
        return task == "keyphrases" and self.config.target == "phrase"

    def _width(self, encoded: EncoderOutput) -> int:
        return max(self.config.vocab_size, int(encoded.source_ids.max()) + 1)

    # Generation

    def generate_titles(self, max_new_tokens: int = 30, **inputs: Any) -> Any:
        """`generate()` with the title decoder, for encoded abstracts."""
        inputs.setdefault("length_penalty", 1.0)
        return self.generate(task="title", max_length=max_new_tokens + 1, **inputs)

    @classmethod
    def _supports_default_dynamic_cache(cls) -> bool:
        return False

    def _update_model_kwargs_for_generation(
        self, outputs: Any, model_kwargs: dict[str, Any], *args: Any, **kwargs: Any
    ) -> Any:
        model_kwargs.pop("token_type_ids", None)  # the encoder's, which must not grow
        return super()._update_model_kwargs_for_generation(outputs, model_kwargs, *args, **kwargs)

    def _get_logits_processor(
        self, generation_config: GenerationConfig, **kwargs: Any
    ) -> LogitsProcessorList:
        processors = super()._get_logits_processor(generation_config, **kwargs)
        given = any(map(is_beam_ranking, processors))
        if generation_config.beam_ranking and not given:
            titles = (kwargs.get("model_kwargs") or {}).get("task") == "title"
            ranking = BeamRankingLogitsProcessor(
                target="phrase" if titles else self.config.target,
                max_words=None if titles else generation_config.max_words,
                max_length=generation_config.max_length,
                num_beams=generation_config.num_beams,
                sibling_penalty=generation_config.sibling_penalty,
                first_word_id=self.config.first_word_id,
            )
            # Before top-k sampling, which might keep only masked words.
            processors.insert(0, ranking)
        return processors

    def compute_transition_scores(
        self,
        sequences: Tensor,
        scores: tuple[Tensor, ...],
        beam_indices: Tensor | None = None,
        normalize_logits: bool = False,
    ) -> Tensor:
        """As the stock method, which takes the width from the config and so misses copied words."""
        steps = torch.stack(scores, 1)  # (rows, T, words)
        steps = steps.log_softmax(-1) if normalize_logits else steps
        if beam_indices is None:
            beam_indices = torch.arange(len(steps), device=steps.device).expand(len(scores), -1).T
        length = int((beam_indices >= 0).sum(1).max())
        beams, tokens = beam_indices[:, :length].long(), sequences[:, -length:]
        picked = steps[beams.clamp(min=0), torch.arange(length, device=steps.device), tokens]
        return picked.masked_fill(beams < 0, 0)

    # Weights

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.words

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.1)
            return
        for name, parameter in module.named_parameters(recurse=False):
            if "bias" in name:
                init.zeros_(parameter)
            else:
                bound = parameter.size(1) ** -0.5
                init.uniform_(parameter, -bound, bound)

    def save_pretrained(self, save_directory: Any, *args: Any, **kwargs: Any) -> None:
        module = type(self).__module__.rpartition(".")[2]
        # Stock saving records one Auto class a model.
        auto_map = getattr(self.config, "auto_map", None) or {}
        self.config.auto_map = auto_map | {"AutoModel": f"{module}.{type(self).__name__}"}
        # cuDNN makes an LSTM's weights views of one buffer, which safetensors refuses.
        weights = kwargs.pop("state_dict", None) or self.state_dict()
        weights = {name: tensor.clone() for name, tensor in weights.items()}
        self.config.custom_pipelines = CUSTOM_PIPELINES
        super().save_pretrained(save_directory, *args, state_dict=weights, **kwargs)
