import json

import pytest
import toys

from keyphrase_hf import SemanticWeb, load
from keyphrase_hf.tokenization.token_ids import EOS, NEIGHBOUR, SEP

WEB = SemanticWeb(
    {
        "heat": ["warmth"],
        "heat pump": ["zorb storage", "grid"],
        "heat pump water heater": ["tank"],
        "pump control": ["valve"],
        "wind": ["grid"],
    }
)


def test_phrases_are_found_by_longest_match():
    assert WEB.find("Heat pumps control heat; heat pump water") == [
        "heat pump",
        "heat",
        "heat pump",
    ]
    assert WEB.find({"title": "Heat", "abstract": "Pump control"}) == ["heat", "pump control"]


def test_neighbours_are_ranked_by_votes():
    assert WEB.related("Heat Pumps") == ["zorb storage", "grid"] and WEB.related("sun") == []
    assert WEB.neighbours_of(["heat pump", "wind", "wind"]) == ["grid", "zorb storage"]


def test_neighbours_go_first_survive_truncation_and_can_be_copied():
    tokenizer, text = toys.tokenizer(semantic_web=WEB), "the " * 30 + "heat pump"
    row = tokenizer(text, keyphrases=["zorb storage"], truncation=True, max_length=3)
    zorb, storage = len(tokenizer), len(tokenizer) + 1
    assert row["input_ids"] == [zorb, storage, SEP, 10, SEP, 13, 13, EOS]
    assert row["token_type_ids"][:5] == [NEIGHBOUR] * 5
    assert tokenizer.decode(row["labels"], skip_special_tokens=True, source=text) == "zorb storage"


def test_a_saved_model_applies_its_web_and_a_phrase_from_it_is_absent(tmp_path):
    saved = toys.pipeline("copy", {"semantic_web": WEB}, target="phrase")
    saved.model.save_pretrained(tmp_path)
    saved.tokenizer.save_pretrained(tmp_path)
    text = "heat pump" + " wind" * 40  # long enough to earn absent phrases
    found = {p["phrase"]: p for p in load(tmp_path)(text, top_k=None, num_beams=20, max_words=1)}
    assert (found["zorb"]["present"], found["zorb"]["spans"]) == (False, [])
    assert found["pump"]["spans"] == [[5, 9]]


def test_words_vote_for_phrases_and_the_votes_are_stored(tmp_path):
    cues = {"pump": {"grid": 1.0, "tank": 1.5}, "wind": {"grid": 0.4}}
    SemanticWeb({"grid": ["tank"], "tank": []}, cues).save(tmp_path / "web.json")
    web = SemanticWeb.load(tmp_path / "web.json")
    assert web.hints("Pumps in the wind") == ["tank", "grid"] and web.hints("a grid") == []
    assert web.hints("Pumps, wind and wind") == ["grid", "tank"]  # 1 + 0.4 (1 + ln 2) > 1.5
    assert web.related("grid") == ["tank"]


def test_a_web_without_cues_stays_in_the_first_format(tmp_path):
    WEB.save(tmp_path / "web.json")
    assert json.loads((tmp_path / "web.json").read_bytes())["format_version"] == 1


def test_overlap_rate():
    reference = {"heat pumps": ["Grids", "sun", "ice"], "tide": ["moon"]}
    assert WEB.overlap_rate(reference) == 1 / 4
    assert WEB.overlap_rate(reference, top_n=1) == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [([], "not a semantic web"), ({"format_version": 4, "neighbours": {}}, "Upgrade")],
)
def test_a_file_that_cannot_be_read_is_refused(tmp_path, content, message):
    (path := tmp_path / "web.json").write_text(json.dumps(content), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        SemanticWeb.load(path)
