import torch
from torch.nn import functional as F

from keyphrase_hf.models.layers.output_layer import ReusedLinear


def test_reused_linear_is_linear_for_any_number_of_rows():
    torch.manual_seed(0)
    linear, weight, bias = ReusedLinear(), torch.randn(300, 8), torch.randn(300)
    for rows in (3, 150, 200, 5):
        features = torch.randn(rows, 8)
        torch.testing.assert_close(linear(features, weight, bias), F.linear(features, weight, bias))
