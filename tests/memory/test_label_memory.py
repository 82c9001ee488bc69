import numpy as np
import piece_toys
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load, save

from keyphrase_hf.memory.label_memory import UNSEEN, VOTERS, WORDS, Labelled, LabelMemory, bag_of
from keyphrase_hf.memory.sparse_table import SparseTable
from keyphrase_hf.memory.votes import Votes, mention_finder

READER = piece_toys.reader()
HEATING, ENERGY, HOUSING, TAX = range(4)
PUMPS, BOILERS = "heat pumps warm old houses", "heat pumps replace gas boilers"
RENTS = "rents of small flats rise"


def read(text):
    return READER.read([text], "en")[0]


def bag(text):
    return bag_of(read(text))


@pytest.fixture
def memory():
    documents = [
        Labelled(bag(PUMPS), [HEATING, ENERGY], mentioned=[HEATING, HOUSING]),
        Labelled(bag(BOILERS), [HEATING, ENERGY]),
        Labelled(bag(RENTS), [HOUSING], rejected=[TAX]),
    ]
    return LabelMemory(load(save(LabelMemory.of(documents, 4).tables)))


def votes(memory, text, field="shares"):
    """Beside another text, which must make no difference."""
    return as_dict(getattr(Votes.of(memory, [bag(BOILERS), bag(text)]), field), 1)


def as_dict(tally, owner):
    own = tally.owners == owner
    return dict(zip(tally.keys[own].tolist(), tally.weights[own].tolist(), strict=True))


@pytest.mark.parametrize("size", [1, 39, 41, 170, 3000])
def test_the_voters_are_the_nearest_of_all(size):
    draw = np.random.default_rng(size)
    bags = [
        np.unique(draw.integers(400, size=9, dtype="I"), return_counts=True) for _ in range(size)
    ]
    memory = LabelMemory.of([Labelled(bag, [0]) for bag in bags], 1)
    found = memory.like(bags[0])
    weights = (1 + np.log(bags[0][1])) * np.log(
        (size + UNSEEN) / (memory.spread[rows := memory.terms.searchsorted(bags[0][0])] + 0.5)
    )
    sums = np.bincount(*memory.postings.gather(rows, weights), size)
    assert sums[found.documents] == pytest.approx(np.sort(sums[sums > 0])[::-1][:VOTERS])


def test_like_documents_vote(memory):
    assert votes(memory, "a heat pump") == pytest.approx({HEATING: 1, ENERGY: 1})
    shares = votes(memory, "rents of flats with heat")
    assert shares[HOUSING] > shares[HEATING] == shares[ENERGY] > 0
    assert votes(memory, "otters") == votes(memory, "") == {}


def test_a_document_never_votes_for_itself(memory):
    assert votes(memory, f"{RENTS} in winter") == {HOUSING: 1}
    assert not votes(memory, RENTS) and votes(memory, RENTS, "own") == {HOUSING: 1}


def test_a_refusal_holds_only_in_like_texts(memory):
    def refused(text):
        return memory.refused(bag(text), lambda _: bag("flat tax"), WORDS)

    assert refused("flats and their rents") == [TAX]
    assert refused(PUMPS) == refused("a flat tax on wages") == []


def test_it_counts_uses_and_mentions(memory):
    assert memory.counts[[HEATING, HOUSING]].tolist() == [[2, 1, 1], [1, 1, 0]]


def test_the_web_grows_with_labels_and_no_words(memory):
    assert (memory.related(HEATING), memory.related(HOUSING)) == ([ENERGY], [])
    grown = memory.with_web_of([[HEATING, 4]] * 3 + [[HOUSING, 4]], 5)
    assert (grown.related(HEATING), grown.related(4)) == ([4, ENERGY], [HEATING])
    assert grown.size == memory.size and grown.terms is memory.terms


def test_a_long_document_keeps_its_weightiest_words():
    words = [f"word{a}{b}" for a in "abcdefgh" for b in "abcdfghk"]
    memory = LabelMemory.of([Labelled(bag(" ".join(["otter"] * 5 + words)), [0])], 1)
    assert len(memory.postings.cells) == WORDS and len(memory.like(bag("otter")).documents)


def test_a_rare_word_is_forgotten():
    documents = [Labelled(bag(text), [0]) for text in ("otter Smith", "otter", "otter")]
    assert LabelMemory.of(documents, 1, least_spread=3).terms.tolist() == bag("otter")[0].tolist()


def test_a_label_is_not_mentioned_across_punctuation():
    mentioned = mention_finder({read("heat pump").stems: 0, read("gas").stems: 1})
    assert (mentioned(read(BOILERS)), mentioned(read("No heat. Pumps"))) == ({0, 1}, set())


@given(
    st.dictionaries(st.tuples(st.integers(0, 4), st.integers(0, 6)), st.floats(0, 1)),
    st.lists(st.integers(0, 4)),
)
def test_a_sparse_table_sums_as_a_matrix_does(cells, rows):
    dense, (at, columns) = np.zeros((5, 7)), np.array(list(cells), int).reshape(-1, 2).T
    dense[at, columns] = weights = np.array(list(cells.values()))
    table, ones = SparseTable.of(at, columns, weights, 5), np.ones(len(rows), int)
    total = as_dict(table.tally(ones, np.array(rows, int), ones), 1)
    expected = pytest.approx(dense[rows].sum(0), abs=len(rows) / 500)
    assert [total.get(column, 0) for column in range(7)] == expected
