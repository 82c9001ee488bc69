import random

import numpy as np
import pytest

from keyphrase_hf.text.words import hash_stems
from keyphrase_hf.tokenization.phrase_stems import PhraseStems
from keyphrase_hf.tokenization.tally import Tally


@pytest.mark.parametrize("seed", range(30))
def test_the_matrix_answers_as_a_loop_over_the_phrases_would(seed):
    draw = random.Random(seed)
    tokens = draw.sample(range(6, 60), seed)  # the first has no phrase at all
    numbers = {" ".join(draw.choices("abcdef", k=draw.randint(1, 4))): token for token in tokens}
    text = {stem: draw.random() + 0.1 for stem in draw.sample("abcdefxy", 5)}
    phrases = PhraseStems(numbers)

    assert phrases.find(np.append(phrases.keys, 7)).tolist() == [*numbers.values(), -1]
    assert [" ".join(phrases.key(token)) for token in numbers.values()] == list(numbers)
    made = phrases.made_of(Tally(np.full(5, 3), hash_stems(text), np.array([*text.values()])))
    assert dict(zip(made.keys.tolist(), made.weights.tolist(), strict=True)) == {
        token: min(map(text.get, key))
        for joined, token in numbers.items()
        if len(key := joined.split()) > 1 and set(key) <= set(text)
    }


def test_a_label_too_long_for_a_span_is_not_its_start():
    keys = PhraseStems({" ".join("abcdefgh"): 0, " ".join("abcdefghi"): 1}).keys
    assert keys[0] != keys[1]
