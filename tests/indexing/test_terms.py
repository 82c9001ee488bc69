import piece_toys
import pytest

from keyphrase_hf.indexing.terms import word_keys


@pytest.mark.parametrize(
    "pair",
    [
        "fibres fiber",
        "behaviours behavior",
        "optimisation optimizations",
        "anaemia anemia",
        "men man",
    ],
)
def test_spellings_and_plurals_share_both_keys(pair):
    one, other = pair.split()
    for key in word_keys(piece_toys.reader().lexicon.languages["en"]):
        assert key(one) == key(other)
