import random

import numpy as np
import pytest

from keyphrase_hf.tokenization.phrase_stems import PhraseStems


@pytest.mark.parametrize("seed", range(30))
def test_the_matrix_answers_as_a_loop_over_the_phrases_would(seed):
    draw = random.Random(seed)
    tokens = draw.sample(range(6, 60), seed)  # the first has no phrase at all
    keys = {token: tuple(draw.choices("abcdef", k=draw.randint(1, 4))) for token in tokens}
    text = {stem: draw.random() + 0.1 for stem in draw.sample("abcdefxy", 5)}
    phrases = PhraseStems(keys)
    weights = phrases.weights(text)

    found, shares = phrases.shares(np.arange(100), weights)
    assert dict(zip(found.tolist(), shares.tolist(), strict=True)) == pytest.approx(
        {token: np.mean([stem in text for stem in key]) for token, key in keys.items()}
    )
    found, least = phrases.made_of(weights)
    assert dict(zip(found.tolist(), least.tolist(), strict=True)) == {
        token: min(map(text.get, key))
        for token, key in keys.items()
        if len(key) > 1 and set(key) <= set(text)
    }
