"""A person's decisions on duplicates."""

from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.documents.record import Record
from keyphrase_hf.server.review.papers import Pair, Papers
from keyphrase_hf.server.review.store import PairDecision

KEYS = [(1, place) for place in range(1, 6)]
RECORDS = {key: Record({"id": "", "title": "T", "abstract": "", "keyphrases": []}) for key in KEYS}


def test_a_merge_can_be_undone_and_made_again(collection):
    (pair,) = collection.call("GET", "/pairs", status="merged")["pairs"]
    assert (pair["record"]["key"], pair["kept"]["key"], pair["same"]) == ("2-1", "1-1", "DOI")
    assert collection.pair("2-1", "1-1", False)["papers"] == 6
    assert collection.download("ris").count(b"TI  - Wake") == 2
    assert "6 documents" in collection.make("map", phrases="own").text
    assert collection.pair("2-1", "1-1", True)["papers"] == 5


def test_a_likely_pair_that_is_merged_keeps_the_fuller_record(collection, open_collection):
    assert collection.pair("1-2", "2-2", True)["open"] == 0
    again = open_collection(collection.id)
    assert again.settled()["counts"]["papers"] == 4
    assert b"Meeting on Harvests" not in again.download("ris")
    assert again.pair("2-2", "1-2", None)["open"] == 1


def test_a_decision_holds_when_a_fuller_copy_is_added(collection, exports):
    collection.pair("2-2", "1-2", True)
    collection.add("more.ris", exports["library.ris"].replace("fell.", "fell. It rose again."))
    (pair,) = collection.call("GET", "/pairs", status="likely")["pairs"]
    keys = pair["record"]["key"], pair["kept"]["key"]
    assert pair["state"] == "merged" and "3-2" in keys
    assert collection.pair(*keys, False)["papers"] == 5
    assert collection.call("GET", "/documents/1-2")["files"] == ["more.ris", "library.ris"]


def test_merged_records_share_their_decisions_and_the_later_holds(collection):
    collection.decide("1-2", "harvest", True)
    collection.decide("2-2", "Harvest", False)
    collection.decide("2-2", "rain", True)
    assert collection.pair("2-2", "1-2", True)["reviewed"] == 1
    phrases = collection.phrases("2-2")
    assert (phrases["Harvest"]["accepted"], phrases["rain"]["accepted"]) == (False, True)


@given(st.lists(st.tuples(st.sampled_from(list(combinations(KEYS, 2))), st.booleans()), min_size=1))
def test_no_record_is_lost_and_the_newest_decision_holds(choices):
    merged = [Pair(key, KEYS[0], {"status": "merged"}) for key in KEYS[1:3]]
    decisions = [PairDecision(0, *pair, same) for pair, same in choices]
    papers = Papers(RECORDS, merged, decisions)
    assert sorted(key for paper in papers.all for key in paper.keys) == KEYS
    assert papers.state(*choices[0][0]) == ("merged" if choices[0][1] else "apart")
