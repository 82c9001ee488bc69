import pytest
import torch
from torch.nn import functional as F

from keyphrase_hf.models import onednn
from keyphrase_hf.models.output_layer import ReusedLinear


@pytest.fixture(params=["default", "oneDNN", "oneDNN in blocks"], autouse=True)
def product(request, monkeypatch):
    monkeypatch.setattr(onednn, "_AVX512", request.param != "default")
    if request.param.endswith("blocks"):
        monkeypatch.setattr(onednn, "_LARGE", 0)
        monkeypatch.setattr(onednn, "_BLOCK", 64)
    torch.manual_seed(0)


def test_reused_linear_is_linear_for_any_number_of_rows():
    linear, weight, bias = ReusedLinear(), torch.randn(300, 8), torch.randn(300)
    for rows in (3, 150, 200, 5):
        features = torch.randn(rows, 8)
        torch.testing.assert_close(linear(features, weight, bias), F.linear(features, weight, bias))
