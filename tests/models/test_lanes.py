from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import toys
from processes import ROOT

import keyphrase_hf
from keyphrase_hf.models.lanes import map_in_lanes
from keyphrase_hf.models.output_layer import ReusedLinear


@pytest.fixture(autouse=True)
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


def in_a_new_thread(work, *arguments):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


def test_lanes_keep_the_order_and_share_the_threads():
    results = map_in_lanes(lambda n: (n, torch.get_num_threads()), range(5))
    assert results == [(n, 1) for n in range(5)]


def test_an_error_comes_through_and_the_threads_come_back():
    with pytest.raises(ZeroDivisionError):
        map_in_lanes(lambda n: 1 / n, [1, 0, 2])
    assert torch.get_num_threads() == in_a_new_thread(torch.get_num_threads) == 2


def test_lanes_change_no_phrase():
    pipe = keyphrase_hf.load(device="cpu")
    documents = list(keyphrase_hf.read_documents(ROOT / "examples" / "abstracts.jsonl"))
    assert toys.same_results(pipe(documents * 12, batch_size=10), list(map(pipe, documents)) * 12)


@pytest.mark.parametrize("onednn", [True, False])
def test_each_lane_has_its_own_output_buffer(onednn, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", onednn)
    linear, weight, bias = ReusedLinear(), torch.randn(30, 8), torch.randn(30)
    features = torch.randn(2, 200, 8)
    first = linear(features[0], weight, bias)
    second = in_a_new_thread(linear, features[1], weight, bias)
    torch.testing.assert_close(torch.stack([first, second]), features @ weight.T + bias)
