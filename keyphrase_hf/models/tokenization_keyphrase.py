"""transformers' face of the readers. Unknown words get per-document ids, and can be copied."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar

import numpy as np
from safetensors.numpy import save
from transformers import BatchEncoding, TokenizersBackend

from keyphrase_hf.models.flat_copy import write_flat_copy
from keyphrase_hf.models.private_pushes import PrivatePushes
from keyphrase_hf.schema.document import Source
from keyphrase_hf.search.semantic_web import WEB_FILE, SemanticWeb
from keyphrase_hf.tokenization.lexicon import LEXICON_FILE, Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader
from keyphrase_hf.tokenization.reader import MAX_NEIGHBOUR_TOKENS, LabelForm, Reader, cut_labels
from keyphrase_hf.tokenization.tables import TABLE_FILES, Tables, load_table
from keyphrase_hf.tokenization.token_ids import (
    CONTROL_TOKENS,
    IGNORE,
    NUM_COLUMNS,
    NUM_CONTROL,
    SPACE,
)
from keyphrase_hf.tokenization.whole_words import build_backend, is_punctuation, join_words
from keyphrase_hf.tokenization.word_reader import WordReader

_NAMES = ("pad_token", "unk_token", "bos_token", "eos_token", "sep_token")


class KeyphraseTokenizer(PrivatePushes, TokenizersBackend):
    """Ids from `len(tokenizer)` up stand for a document's own unknown words and numbers.

    A document is a string, or a mapping with `title` and `abstract`. Decoding needs it again:
    `tokenizer.batch_decode(ids, source=documents)`.

    Args:
        words: The vocabulary of a new tokenizer, in lower case, without the control tokens.
        present_first: Labels list present phrases by position, then absent ones.
            Otherwise they keep the given order.
        between_words: Labels have a token between the words of a phrase (Zhu's "0").
        max_label_length: Under `truncation`, labels keep the phrases that fit in so many tokens.
        semantic_web: Its neighbours of the phrases in a text go before that text.
        lexicon: With it, words are read as pieces, and `token_type_ids` has a row for each.
        tables: What the pipeline has learnt beside the network, by the keys of `TABLE_FILES`.
    """

    vocab_files_names: ClassVar = {
        "tokenizer_file": "tokenizer.json",
        "web_file": WEB_FILE,
        "lexicon_file": LEXICON_FILE,
        **{f"{part}_file": name for part, name in TABLE_FILES.items()},
    }
    model_input_names: ClassVar = ["input_ids", "token_type_ids", "attention_mask"]
    _auto_class = "AutoTokenizer"  # a saved folder carries this code

    def __init__(
        self,
        words: Iterable[str] | None = None,
        *,
        present_first: bool = True,
        between_words: bool = False,
        max_label_length: int = 64,
        semantic_web: SemanticWeb | None = None,
        lexicon: Lexicon | None = None,
        tables: Tables | None = None,
        **kwargs: Any,
    ) -> None:
        if words is not None:
            kwargs["tokenizer_object"] = build_backend(words)
        web_file = kwargs.pop("web_file", None)
        self.semantic_web = SemanticWeb.load(web_file) if web_file else semantic_web
        lexicon_file = kwargs.pop("lexicon_file", None)
        self.lexicon = Lexicon.load(lexicon_file) if lexicon_file else lexicon
        files = {part: kwargs.pop(f"{part}_file", None) for part in TABLE_FILES}
        parts = kwargs.pop("table_parts", ())
        self.tables = tables or {part: load_table(part, files.get(part)) for part in parts}
        self._reader: Reader | None = None
        self.present_first = present_first
        self.between_words, self.max_label_length = between_words, max_label_length
        defaults = {
            **dict(zip(_NAMES, CONTROL_TOKENS, strict=False)),
            "extra_special_tokens": [CONTROL_TOKENS[SPACE]],
            "split_special_tokens": True,  # "</s>" in a document stays text
            "model_max_length": 384,
        }
        super().__init__(
            present_first=present_first,
            between_words=between_words,
            max_label_length=max_label_length,
            **({"table_parts": list(self.tables)} if self.tables else {}),
            **defaults | kwargs,
        )

    @classmethod
    def adopt(cls, tokenizer: Any) -> "KeyphraseTokenizer":
        """`trust_remote_code` gives a checkpoint's own copy of this class, which may be older."""
        if isinstance(tokenizer, cls):
            return tokenizer
        if type(tokenizer).__name__ != cls.__name__:
            raise TypeError(f"Expected a {cls.__name__}, not {type(tokenizer).__name__}.")
        with TemporaryDirectory() as folder:
            tokenizer.save_pretrained(folder)
            return cls.from_pretrained(folder)

    @classmethod
    def convert_to_native_format(cls, trust_remote_code: bool = False, **kwargs: Any) -> Any:
        return kwargs  # the stock method would rebuild tokenizer.json as BPE

    def _save_pretrained(
        self, save_directory: str | PathLike[str], file_names: tuple[str, ...], **kwargs: Any
    ) -> tuple[str, ...]:
        for name, stored in ((WEB_FILE, self.semantic_web), (LEXICON_FILE, self.lexicon)):
            path = Path(save_directory, name)
            if stored is None:
                path.unlink(missing_ok=True)  # an earlier model's would load as ours
            else:
                stored.save(path)
                file_names += (str(path),)
        for part, name in TABLE_FILES.items():
            path = Path(save_directory, name)
            path.unlink(missing_ok=True)
            if part in self.tables:
                path.write_bytes(save(self.tables[part]))
                file_names += (str(path),)
        write_flat_copy(save_directory)
        return super()._save_pretrained(save_directory, file_names, **kwargs)

    @property
    def reader(self) -> Reader:
        """The plain code that does this class's work."""
        backend, size = self.backend_tokenizer, len(self)
        backend.encode_special_tokens = self.split_special_tokens  # pickling loses it
        if self._reader is None or self._reader.vocab_size != size:
            lexicon = self.lexicon
            self._reader = (
                PieceReader(backend, lexicon, size, self.tables)
                if lexicon
                else WordReader(backend, size)
            )
        self._reader.semantic_web = self.semantic_web
        return self._reader

    @property
    def label_form(self) -> LabelForm:
        return LabelForm(self.present_first, self.between_words)

    @property
    def pad_token_type_id(self) -> Any:
        return [0] * NUM_COLUMNS if self.lexicon else 0

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_reader": None}

    # Text to ids

    def __call__(
        self,
        text: Source | Sequence[Source],
        *,
        keyphrases: Sequence[str] | Sequence[Sequence[str]] | None = None,
        text_target: str | Sequence[str] | None = None,
        neighbours: Sequence[str] | Sequence[Sequence[str]] | None = None,
        style: str | None = None,
        language: str | None = None,
        truncation: bool = False,
        max_length: int | None = None,
        padding: bool | str = False,
        pad_to_multiple_of: int | None = None,
        return_tensors: str | None = None,
    ) -> BatchEncoding:
        """Encode one document or several. `keyphrases` adds `labels`.

        So does `text_target`, which holds each document's phrases in one string: "a; b".

        `neighbours` replaces the semantic web's look-up, and decoding needs it again. Neighbours
        come on top of `max_length`.
        """
        single = isinstance(text, str | Mapping)
        sources = _as_batch(text, single)
        if text_target is not None:
            if keyphrases is not None:
                raise ValueError("Pass either keyphrases or text_target, not both.")
            keyphrases = _split_targets(text_target)
        phrase_lists = _per_document("keyphrases", keyphrases, single, len(sources))
        near = _per_document("neighbours", neighbours, single, len(sources))
        if max_length is not None and not truncation and padding != "max_length":
            raise ValueError("max_length needs truncation=True or padding='max_length'.")
        max_length = max_length or self.model_max_length

        limit = max_length - 1 if truncation else None
        reader = self.reader
        texts = reader.read(sources, language)
        windows = [
            reader.windows(read, limit, neighbours=near and near[i], cut=True, style=style)[0]
            for i, read in enumerate(texts)
        ]
        if self.semantic_web is not None or near:
            max_length += MAX_NEIGHBOUR_TOKENS
        rows = self.pad(
            {
                "input_ids": [window.input_ids for window in windows],
                "token_type_ids": [np.asarray(w.token_type_ids).tolist() for w in windows],
            },
            padding=padding,
            max_length=max_length if padding == "max_length" else None,
            pad_to_multiple_of=pad_to_multiple_of,
            return_attention_mask=True,
        ).data
        if phrase_lists is not None:
            labels = list(map(reader.labels, phrase_lists, texts, windows, repeat(self.label_form)))
            if truncation:
                labels = [cut_labels(row, self.max_label_length) for row in labels]
            width = max(map(len, labels), default=0) if padding not in (False, "do_not_pad") else 0
            rows["labels"] = [row + [IGNORE] * (width - len(row)) for row in labels]
        if single and return_tensors is None:
            rows = {name: values[0] for name, values in rows.items()}
        return BatchEncoding(rows, tensor_type=return_tensors)

    def encode(self, text: Source, **kwargs: Any) -> Any:
        return self(text, **kwargs)["input_ids"]

    # Ids to text

    def convert_ids_to_tokens(
        self,
        ids: Any,
        skip_special_tokens: bool = False,
        *,
        source: Source | None = None,
        neighbours: Sequence[str] | None = None,
    ) -> Any:
        ids = ids.tolist() if hasattr(ids, "tolist") else ids
        if isinstance(ids, int):
            return self.convert_ids_to_tokens([ids], source=source, neighbours=neighbours)[0]
        kept = [i for i in ids if i >= (NUM_CONTROL if skip_special_tokens else 0)]
        return self.reader.look_up(kept, self._copied_words(source, neighbours))

    def decode(
        self,
        token_ids: Any,
        skip_special_tokens: bool = False,
        *,
        source: Any = None,
        neighbours: Any = None,
    ) -> Any:
        """Lower-case text. Without special tokens, "; " stands between phrases."""
        ids = token_ids.tolist() if hasattr(token_ids, "tolist") else token_ids
        ids = [ids] if isinstance(ids, int) else ids
        single = not len(ids) or isinstance(ids[0], int)
        texts = self.batch_decode(
            [ids] if single else ids, skip_special_tokens, source=source, neighbours=neighbours
        )
        return texts[0] if single else texts

    def batch_decode(
        self,
        sequences: Any,
        skip_special_tokens: bool = False,
        *,
        source: Source | Sequence[Source] | None = None,
        neighbours: Sequence[str] | Sequence[Sequence[str]] | None = None,
    ) -> list[str]:
        """Decode rows, an equal number for each source, as `generate()` returns them.

        Sources that were encoded with `neighbours` need the same ones here.
        """
        single = source is None or isinstance(source, str | Mapping)
        sources = _as_batch(source, single)
        if not sources or len(sequences) % len(sources):
            raise ValueError(f"Cannot share {len(sequences)} rows among {len(sources)} sources.")
        near = _per_document("neighbours", neighbours, single, len(sources))
        tables = list(map(self._copied_words, sources, near or [None] * len(sources)))
        texts = []
        for i, row in enumerate(sequences):
            ids, copied = list(map(int, row)), tables[i * len(sources) // len(sequences)]
            if skip_special_tokens:
                texts.append("; ".join(map(join_words, self.reader.phrases(ids, copied))))
            else:
                texts.append(join_words(self.reader.look_up([t for t in ids if t >= 0], copied)))
        return texts

    def convert_tokens_to_string(self, tokens: list[str]) -> str:
        return join_words(tokens)

    def __len__(self) -> int:
        # The stock method copies the whole vocabulary to count it.
        size = self._tokenizer.get_vocab_size(with_added_tokens=False)
        while self._tokenizer.id_to_token(size) is not None:
            size += 1
        return size

    @property
    def first_word_id(self) -> int:
        """Ids below this are control tokens and punctuation, which are not counted as words."""
        token = NUM_CONTROL
        while (
            not self.lexicon
            and token < len(self)
            and is_punctuation(self._tokenizer.id_to_token(token))
        ):
            token += 1
        return token

    def _copied_words(self, source: Source | None, near: Sequence[str] | None) -> list[str]:
        if source is None:
            return []
        (text,) = self.reader.read([source])
        return list(self.reader.windows(text, None, neighbours=near)[0].copy_ids)


def _as_batch(value: Any, single: bool) -> Any:
    return [value] if single else list(value)


def _split_targets(targets: Any) -> Any:
    if not isinstance(targets, str):
        return [_split_targets(t) if isinstance(t, str) else t for t in targets]
    return [phrase.strip() for phrase in targets.split(";") if phrase.strip()]


def _per_document(name: str, value: Any, single: bool, documents: int) -> Any:
    """One list of phrases for each document, or None if none were given."""
    if value is None:
        return None
    lists = _as_batch(value, single)
    if len(lists) != documents:
        raise ValueError(f"Got {documents} documents but {len(lists)} lists of {name}.")
    return lists
