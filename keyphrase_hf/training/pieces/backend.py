"""The `tokenizers` form of a vocabulary of pieces, in which a checkpoint stores it."""

from collections.abc import Iterable

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from keyphrase_hf.tokenization.lexicon import PHRASE_MARK
from keyphrase_hf.tokenization.token_ids import CONTROL_TOKENS, UNK


def build_backend(phrases: Iterable[str], pieces: Iterable[str]) -> Tokenizer:
    """The control tokens, the phrases that can be generated, then the pieces of words."""
    tokens = [*CONTROL_TOKENS, *(PHRASE_MARK + phrase for phrase in phrases), *pieces]
    ids = {token: i for i, token in enumerate(tokens)}
    backend = Tokenizer(models.WordPiece(ids, unk_token=CONTROL_TOKENS[UNK]))
    backend.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return backend
