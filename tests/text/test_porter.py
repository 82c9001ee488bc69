from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem.porter import PorterStemmer

from keyphrase_hf.text.porter import porter_stem

NLTK = PorterStemmer().stem
ROOTS = ["", "a", "y", "d", "sk", "ag", "hop", "fil", "fizz", "say", "syzyg", "geo", "generat"]
ENDINGS = """s ies sses ss ed eed ied ing y e l ll at bl iz ational tional enci anci izer bli alli
    entli eli ousli ization ation ator alism iveness fulness ousness aliti iviti biliti fulli logi
    icate ative alize iciti ical ful ness al ance ence er ic able ible ant ement ment ent ion sion
    ou ism ate iti ous ive ize ally logy""".split()  # noqa: SIM905


def test_every_pair_of_endings_is_stemmed_as_nltk_does():
    words = ["skies", "dying", "news", *map("".join, product(ROOTS, ENDINGS, ["", *ENDINGS]))]
    assert [word for word in words if porter_stem(word) != NLTK(word)] == []


@settings(derandomize=True, max_examples=300)
@given(st.text("aeiouybcdlnsgtwxé1", max_size=12))
def test_any_word_is_stemmed_as_nltk_does(word):
    assert porter_stem(word) == NLTK(word)
