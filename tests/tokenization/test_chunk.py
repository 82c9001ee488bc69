from collections import Counter

import numpy as np
import piece_toys
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.tokenization.chunk import Chunk
from keyphrase_hf.tokenization.phrase_stems import PhraseStems
from keyphrase_hf.tokenization.tally import Tally

READER = piece_toys.reader()
WORDS = st.sampled_from(["heat", "pump", "Pumps", "of", "the", "7", ",", "can't", "学", "zorb"])
TEXTS = st.lists(st.lists(WORDS, max_size=14).map(" ".join), min_size=1, max_size=4)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(-3, 3))))
def test_a_tally_counts_as_counters_do(pairs):
    counts, tally = Counter(pairs), Tally(*np.array(pairs, int).reshape(-1, 2).T)
    asked = [(owner, key) for owner in range(5) for key in range(-4, 4)]
    assert tally.at(*np.array(asked).T).tolist() == [counts[pair] for pair in asked]
    assert [pairs.index(pairs[i]) for i in tally.first] == tally.first.tolist()
    for owner in range(4):
        own = tally.owners == owner
        by_rank = tally.weights[own][tally.ranks[own].argsort()].tolist()
        assert by_rank == sorted((n for (of, _), n in counts.items() if of == owner), reverse=True)


@given(TEXTS)
def test_a_spans_key_is_that_of_a_label_with_its_stems(sources):
    chunk = Chunk(READER.read(sources, "en"))
    starts, sizes = chunk.spans()
    for start, size, key in zip(starts, sizes, chunk.keys(starts, sizes), strict=True):
        stems = chunk.texts[chunk.owners[start]].stems[chunk.places[start] :][:size]
        assert len(stems) == size and PhraseStems({" ".join(stems): 0}).keys[0] == key


@given(TEXTS)
def test_a_window_is_the_same_in_any_company(sources):
    texts = READER.read(sources, "en")
    wanted = [(text, np.arange(len(text)), texts[:i]) for i, text in enumerate(texts)]
    for together, alone in zip(READER.windows_of(wanted, "tags"), wanted, strict=True):
        window = READER.window(*alone, "tags")
        assert together.input_ids == window.input_ids
        assert together.token_type_ids.tolist() == window.token_type_ids.tolist()
