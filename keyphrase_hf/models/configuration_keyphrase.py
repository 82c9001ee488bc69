"""Settings of the two architectures."""

from pathlib import Path
from typing import Any

from transformers import PretrainedConfig

from keyphrase_hf.models.flat_copy import INSTALLED, write_flat_copy
from keyphrase_hf.models.private_pushes import PrivatePushes
from keyphrase_hf.schema.stored import check_format
from keyphrase_hf.tokenization.token_ids import BOS, EOS, NUM_CONTROL, PAD


class KeyphraseConfig(PrivatePushes, PretrainedConfig):
    """What both architectures share.

    Args:
        vocab_size: `len(tokenizer)`. Higher ids are words copied from the source.
        output_vocab_size: Only so many of the first ids can be generated; by default, all.
        first_word_id: `tokenizer.first_word_id`. Lower ids do not count towards `max_words`.
        encoder_size: The width of each direction of the BiLSTM.
        hidden_size: The width of the decoder.
        target: "sequence" decodes all keyphrases as one, and "phrase" each on its own.
        word_marks: Read whether each word is a number, and whether it is of the title, of the
            body or from a semantic web. Neither paper does.
        word_features: Read each word's case and counts, and whether the title has it.
        word_dropout: In training, the share of words that are read as unknown.
        feature_dropout: In training, the share of documents that lose their case, and likewise
            their title marks, so that text without them does well too.
        sum_over_words: Train on each document's summed loss, as Ye & Wang's Eq. 6 has it, and
            not on the mean over target words. Evaluation always gives the mean.
        title_decoder: Add a second decoder, for titles (Ye & Wang, section 4.2).
        read_in_windows: The pipeline reads a long text in windows. Otherwise it cuts, and warns.
    """

    vocab_size: int = 50_000
    output_vocab_size: int | None = None
    first_word_id: int = NUM_CONTROL
    embedding_size: int = 128
    encoder_size: int = 256
    hidden_size: int = 512
    dropout: float = 0.3
    target: str = "sequence"
    word_marks: bool = True
    word_features: bool = False
    word_dropout: float = 0.0
    feature_dropout: float = 0.0
    sum_over_words: bool = False
    title_decoder: bool = False
    read_in_windows: bool = True
    tie_output: bool = False  # score words with their input embeddings
    format_version: int = 1  # the earliest that can hold this model

    is_encoder_decoder: bool = True
    pad_token_id: int = PAD
    bos_token_id: int = BOS
    eos_token_id: int = EOS
    decoder_start_token_id: int = BOS

    def __post_init__(self, **kwargs: Any) -> None:
        if INSTALLED:  # so no copy of the pipeline is needed
            kwargs.pop("custom_pipelines", None)
        super().__post_init__(**kwargs)
        check_format(self.format_version, "This checkpoint")
        if not self.word_marks:
            self.format_version = max(self.format_version, 2)
            if self.word_features:
                raise ValueError("word_features adds to word_marks, and so needs it.")
        _check_choice("target", self.target, ("sequence", "phrase"))
        if not NUM_CONTROL <= self.num_generated <= self.vocab_size:
            raise ValueError(
                f"output_vocab_size is {self.num_generated}, but must be between {NUM_CONTROL} "
                f"and vocab_size, {self.vocab_size}."
            )

    @property
    def num_generated(self) -> int:
        return self.output_vocab_size or self.vocab_size

    def save_pretrained(self, save_directory: Any, push_to_hub: bool = False, **hub: Any) -> None:
        super().save_pretrained(save_directory)
        write_flat_copy(save_directory)
        if push_to_hub:  # the stock method would push before the code is flat
            self.push_to_hub(hub.pop("repo_id", Path(save_directory).name), **hub)


class PointerGeneratorConfig(KeyphraseConfig):
    """Ye & Wang (2018), section 3. The defaults are the paper's.

    Args:
        copy_tracking: The decoder also reads the encoder's states at its previous word, and
            attention may favour the position after them. Not in the paper.
        reads_pieces: The model is a `PieceModel`, as the bundled one is.
    """

    model_type = "keyphrase-pointer-generator"
    _auto_class = "AutoConfig"

    copy_tracking: bool = False
    reads_pieces: bool = False

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.reads_pieces:
            self.format_version = max(self.format_version, 2)
            if self.tie_output or not self.copy_tracking:
                raise ValueError("A model that reads pieces has copy_tracking, and no tie_output.")


class CopyNetConfig(KeyphraseConfig):
    """Zhu et al. (2020), section III. The defaults are the paper's.

    Args:
        copy_mode: "generate", "copy" or "mixture".
        generation_weight: The mixture's λ, in Eq. 10.
    """

    model_type = "keyphrase-copynet"
    _auto_class = "AutoConfig"

    embedding_size: int = 100
    encoder_size: int = 100
    hidden_size: int = 100
    dropout: float = 0.0
    copy_mode: str = "mixture"
    generation_weight: float = 0.7

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        _check_choice("copy_mode", self.copy_mode, ("generate", "copy", "mixture"))
        if not 0 < self.generation_weight < 1:
            raise ValueError(
                f"generation_weight is {self.generation_weight}, but must be between 0 and 1. "
                "For the ends, use copy_mode 'copy' or 'generate'."
            )


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(choices)}.")
