"""The bundled model's scores, absent phrases and `train=`."""

import json
import re

import pytest
from processes import ROOT

from keyphrase_hf import find_keyphrases, read_documents

ABSTRACTS = list(read_documents(ROOT / "examples" / "abstracts.jsonl"))
LEAKS = [
    "The boiler in the cellar is leaking, and the radiators stay cold.",
    "Water drips from the boiler valve, and the radiators are cold.",
    "The tenant says that the boiler leaks water in the cellar.",
]
LIFTS = ["The lift is stuck between two floors.", "The lift doors do not close on the top floor."]
TICKETS = [{"abstract": text, "keyphrases": ["Team Plumbing"]} for text in LEAKS]
TICKETS += [{"abstract": text, "keyphrases": ["Team Lifts"]} for text in LIFTS]
LEAK = "The tenant found water under the boiler in the cellar."


def scores(source, **options):
    return {found["phrase"]: found["score"] for found in find_keyphrases(source, **options)}


@pytest.mark.parametrize(
    "text",
    [
        "Thanks, that worked!",
        "Sounds good, see you then.",
        "Hi Anna, I am out of the office until Monday and will answer your email then. Best, Tom",
        "I am out of the office until Monday and will reply to your email when I return.",
        "Danke, das hat geklappt!",
        "Muchas gracias, hasta mañana.",
    ],
)
def test_a_text_about_nothing_has_no_likely_phrase(text):
    assert scores(text, min_score=0.3) == {}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Password reset link does not work", "Password reset link"),
        ("Winter wheat yields fell after the spring drought.", "Winter wheat"),
        ("How do I cancel my subscription?", "subscription"),
        ("Le colis est arrivé cassé.", "colis"),
        ("手机电池耗电太快", "手机电池"),
    ],
)
def test_one_short_sentence_is_not_small_talk(text, wanted):
    assert wanted in scores(text, min_score=0.3)


def test_min_score_keeps_the_start_of_the_list():
    every = scores(ABSTRACTS[0], top_k=None)
    likely = scores(ABSTRACTS[0], top_k=None, min_score=0.15)
    assert 2 < len(likely) < 10 < len(every)
    assert likely == {phrase: score for phrase, score in every.items() if score >= 0.15}


def test_own_labels_are_given_to_like_texts_alone():
    found = find_keyphrases(LEAK, train=TICKETS)
    assert [k["phrase"] for k in found if not k["present"]] == ["Team Plumbing"]
    assert not any("Team" in phrase for phrase in scores(ABSTRACTS[0], train=TICKETS))


def test_a_rejected_phrase_is_held_back_in_like_texts_alone():
    train = [{"abstract": LEAKS[2], "rejected": ["Tenants"]}]
    assert "tenant" in scores(LEAK) and "tenant" not in scores(LEAK, train=train, top_k=None)
    other = "A court ruled that a tenant may sublet a flat, if the lease and the landlord allow it."
    assert "tenant" in scores(other, train=train)


def test_a_document_does_not_vote_for_itself():
    train = [*TICKETS, {"abstract": LEAK, "keyphrases": ["Zorb"]}]
    assert "Zorb" not in scores(LEAK, train=train, top_k=None)
    assert "Zorb" in scores(f"{LEAK} Please send someone soon.", train=train, top_k=None)


def test_unlabelled_documents_are_labelled_by_the_model():
    train = [{"abstract": f"Legionella in a boiler. {text}"} for text in LEAKS]
    assert "Legionella" in scores(LEAK, train=train, top_k=None).keys() - scores(LEAK, top_k=None)


def test_the_shared_cases(shared):
    cases = json.loads((shared / "cases" / "expected.json").read_text(encoding="utf-8"))
    for name in [name for name in cases if name.startswith("list-")]:
        case, found = cases[name], list(scores(cases[name]["text"]))
        pattern = re.compile(case.get("never_matching", "(?!)"), re.IGNORECASE)
        never = {phrase.lower() for phrase in case.get("never", ())}
        assert not [p for p in found if p.lower() in never or pattern.search(p)], name
        assert all(w.lower() in "|".join(found).lower() for w in case.get("inside", ())), name
