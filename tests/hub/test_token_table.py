import random

import pytest

from keyphrase_hf.hub.token_table import TokenTable
from keyphrase_hf.tokenization.piece_reader import word_pieces
from keyphrase_hf.training.pieces.backend import build_backend


@pytest.mark.parametrize("seed", range(20))
def test_it_answers_as_the_tokenizers_library_does(seed):
    draw = random.Random(seed)

    def spelling(longest):
        return "".join(draw.choices("abé图#", k=draw.randint(1, longest)))

    pieces = dict.fromkeys(draw.choice(["", "##"]) + spelling(3) for _ in range(60))
    backend = build_backend(["heat pump"], pieces)
    ids = sorted(backend.get_vocab().items())  # not in the order of their ids
    table = TokenTable(dict(ids))

    for token in range(len(ids) + 2):
        assert table.id_to_token(token) == backend.id_to_token(token)
    for word in ["", *(spelling(7) for _ in range(200))]:
        expected = [piece.id for piece in backend.model.tokenize(word)]
        assert word_pieces(word, table.token_to_id) == expected
