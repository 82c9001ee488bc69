import numpy as np
import pytest

from keyphrase_hf.runtime.dense import Dense


@pytest.mark.parametrize("rows", [0, 1, 31, 200])
@pytest.mark.parametrize("outputs", [1, 128, 300])
def test_tiles_give_the_plain_product(rows, outputs):
    draw = np.random.default_rng(rows)
    weight, bias = draw.normal(size=(outputs, 256)).astype("e"), draw.normal(size=outputs)
    inputs = draw.normal(size=(rows, 256)).astype("f")
    expected = inputs @ weight.T.astype(float)
    np.testing.assert_allclose(Dense(weight)(inputs), expected, atol=1e-3)
    np.testing.assert_allclose(Dense(weight, bias)(inputs), expected + bias, atol=1e-3)
