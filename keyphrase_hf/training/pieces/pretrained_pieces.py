"""Takes word pieces and their vectors from a multilingual transformer's input layer."""

import json
import unicodedata
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import regex
import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional as F

from keyphrase_hf.text.word_patterns import RUN_ON, UNSPACED
from keyphrase_hf.text.words import normalise
from keyphrase_hf.tokenization.piece_reader import CONTINUATION
from keyphrase_hf.training.pieces.backend import build_backend

SPREAD = 0.4  # of a vector's values
_START = "▁"  # SentencePiece's mark of a word's first piece
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+|[.,'&+#<>\u200c\u200d]")
_HAN = regex.compile(r"\p{Han}")


def pretrained_pieces(
    model: str, words: Mapping[str, int], count: int, size: int
) -> tuple[list[str], Tensor]:
    """`count` lower-case WordPiece pieces and their vectors, cut to `size` by PCA.

    First come all single characters, then the pieces that `words` (with their counts) often need,
    then those that are commonest in all the model's languages.
    """
    stored = json.loads(Path(hf_hub_download(model, "tokenizer.json")).read_text(encoding="utf-8"))
    rows = _lower_case_pieces([piece for piece, _ in stored["model"]["vocab"]])
    backend = build_backend([], rows)
    needed: Counter[str] = Counter()
    for word, uses in words.items():
        for token in backend.model.tokenize(word):
            needed[token.value] += uses
    pieces = sorted(
        rows, key=lambda p: (len(p.removeprefix(CONTINUATION)) > 1, needed[p] < 5, rows[p])
    )[:count]

    with safe_open(hf_hub_download(model, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")
    if size > table.size(1):
        raise ValueError(f"embedding_size is {size}, and the pieces have {table.size(1)} values.")
    vectors = F.layer_norm(table[[rows[piece] for piece in pieces]], table.shape[1:])
    vectors -= vectors.mean(0)
    axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -size:]
    return pieces, F.normalize(vectors @ axes) * SPREAD * size**0.5


def _lower_case_pieces(pieces: list[str]) -> dict[str, int]:
    """Each piece's row. A name or a German noun takes that of its capitalised form."""
    rows: dict[str, int] = {}
    stand_ins: dict[str, int] = {}
    for row, piece in enumerate(pieces):
        spelling = piece.removeprefix(_START)
        letters, first = normalise(spelling), piece.startswith(_START)
        if not _LETTERS.fullmatch(letters) or (len(letters) > 1 and _HAN.search(letters)):
            continue
        if _HAN.match(letters) or RUN_ON.match(letters):  # always a word of its own
            rows.setdefault(letters, row)
            if len(letters) == 1 and RUN_ON.match(letters):
                rows.setdefault(CONTINUATION + letters, row)
            continue
        exact = unicodedata.normalize("NFKC", spelling) == letters
        (rows if exact else stand_ins).setdefault(letters if first else CONTINUATION + letters, row)
        if len(letters) == 1 or UNSPACED.match(letters):
            stand_ins.setdefault(CONTINUATION + letters if first else letters, row)
    return stand_ins | rows
