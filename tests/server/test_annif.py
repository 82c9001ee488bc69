"""Annif's protocol."""

import json

import pytest
import requests
from annif_client import AnnifClient
from serving import TEXT, command, connect, thesaurus

from keyphrase_hf import find_keyphrases
from keyphrase_hf.server import projects

PROJECT = "/v1/projects/crops"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
LIKE = "Prices rose on small farms when the yield of maize fell in the region's drought."
LESSON = [{"text": TEXT, "subjects": [{"uri": "urn:x:food", "label": "Food security"}]}]


@pytest.fixture
def crops(tmp_path):
    return thesaurus(tmp_path / "crops.csv")


@pytest.fixture
def client(tmp_path, crops):
    with connect(tmp_path, vocabularies=(crops,)) as client:
        yield client


def suggested(client, field="uri", project=PROJECT, **form):
    answer = client.post(f"{project}/suggest", data={"text": LIKE} | form)
    return [result[field] for result in answer.json()["results"]]


def test_the_real_client_against_the_real_command(tmp_path, crops, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    token = "0123456789abcdef"
    with command(tmp_path, "--vocabulary", crops, token=token) as (process, address):
        with pytest.raises(requests.HTTPError, match="401"):
            AnnifClient(f"{address}v1/").get_project("crops")
        annif = AnnifClient(f"{address.replace('//', f'//annif:{token}@')}v1/")
        assert annif.api_info.keys() == {"title", "version"}
        assert annif.projects == [annif.get_project("crops")]
        with pytest.raises(ValueError, match="Project 'yso' not found"):
            annif.suggest("yso", TEXT)

        results = annif.suggest("crops", LIKE)
        assert results == [
            {
                "uri": found["concept"],
                "label": found["phrase"],
                "notation": notation,
                "score": score,
            }
            for found in find_keyphrases(LIKE, vocabulary=crops)
            for notation in ["633.15" if found["phrase"] == "Maize" else None]
            for score in [pytest.approx(found["score"])]
        ]
        assert len(results) == 2 and annif.suggest("crops", LIKE, limit=1) == results[:1]
        assert annif.suggest("crops", LIKE, threshold=results[0]["score"]) == results[:1]
        documents = [{"text": LIKE, "document_id": "a"}, {"text": ""}]
        assert annif.suggest_batch("crops", documents, limit=1) == [
            {"document_id": "a", "results": results[:1]},
            {"document_id": None, "results": []},
        ]
        best = annif.detect_language(TEXT, ["fi", "en"])["results"][0]
        assert best == {"language": "en", "score": 1}

        assert annif.learn("crops", LESSON).status_code == 204
        assert "Food security" in [result["label"] for result in annif.suggest("crops", LIKE)]
        process.kill()
    with connect(tmp_path, vocabularies=(crops,)) as restarted:
        assert "urn:x:food" in suggested(restarted)


def test_a_project_has_annifs_fields(client):
    vocab = {"vocab_id": "crops", "languages": ["en", "fr"], "size": 4, "loaded": True}
    assert client.get("/v1/vocabs").json() == {"vocabs": [vocab]}
    project = client.get(PROJECT).json()
    assert (project["project_id"], project["language"], project["vocab"]) == ("crops", "en", vocab)
    assert project["name"] and project["backend"]["backend_id"] and project["is_trained"]


def test_language_is_that_of_the_labels(client):
    assert set(suggested(client, "label", language="")) == {"Maize", "Drought"}
    assert set(suggested(client, "label", language="fr-CA")) == {"Maïs", "Sécheresse"}
    assert suggested(client, language="fr") == suggested(client)


def test_a_form_as_people_send_it(client):
    assert suggested(client, text="") == suggested(client, limit=0) == []
    assert suggested(client, text="", metadata_title="Maize", metadata_x="y") == ["urn:x:maize"]
    raw = "text=La sécheresse a été très dure dans le sud du pays".encode()
    (result,) = client.post(f"{PROJECT}/suggest", content=raw, headers=FORM).json()["results"]
    assert result["label"] == "Sécheresse"


@pytest.mark.parametrize(
    ("path", "sent", "status", "message"),
    [
        ("suggest", {"data": {"limit": 1}}, 400, "text: Field required"),
        ("suggest", {"data": {"text": "a", "limit": -1}}, 400, "limit"),
        ("suggest", {"data": {"text": "a", "threshold": "nan"}}, 400, "threshold"),
        ("suggest", {"data": {"text": "a", "language": "sv"}}, 400, "only in en, fr"),
        ("suggest", {"data": {"text": "a" * 1_000_001}}, 413, "1000000"),
        ("suggest", {"content": "text=caf%E9", "headers": FORM}, 400, "UTF-8"),
        ("suggest", {"content": "text=a&" * 201, "headers": FORM}, 413, "200"),
        ("suggest", {"json": {"text": "a"}}, 415, "form"),
        ("suggest-batch", {"json": {"documents": [{"text": "a"}] * 33}}, 413, "32"),
        ("suggest-batch", {"json": {"documents": [{}]}}, 400, "documents[0].text"),
        ("suggest-batch?limit=x", {"json": {"documents": []}}, 400, "limit"),
        ("learn", {"json": [{"text": "a"}]}, 400, "[0].subjects"),
        ("learn", {"json": [{"text": "a", "subjects": [{"uri": "b"}]}]}, 400, "'b' is not a"),
        ("learn", {"json": LESSON * 1001}, 413, "1000"),
    ],
)
def test_a_refusal_is_a_problem(client, path, sent, status, message):
    answer = client.post(f"{PROJECT}/{path}", **sent)
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert answer.status_code == status and message in answer.json()["detail"]


def test_learning_is_train_and_can_be_repeated_or_undone(client, crops):
    before = suggested(client, "score")
    train = [{"abstract": TEXT, "keyphrases": ["urn:x:food"]}]
    taught = [found["score"] for found in find_keyphrases(LIKE, vocabulary=crops, train=train)]
    for _ in range(2):
        client.post(f"{PROJECT}/learn", json=LESSON)
        assert suggested(client, "score") == taught != before
    client.post(f"{PROJECT}/learn", json=[{"text": TEXT, "subjects": []}])
    assert suggested(client, "score") == before


def test_a_refused_lesson_teaches_nothing(client, tmp_path, crops, monkeypatch):
    unknown = {"text": "a", "subjects": [{"uri": "urn:x:none"}]}
    assert client.post(f"{PROJECT}/learn", json=[*LESSON, unknown]).status_code == 400
    broken = json.dumps([*LESSON, LESSON[0] | {"text": "\ud800"}])
    headers = {"Content-Type": "application/json"}
    assert client.post(f"{PROJECT}/learn", content=broken, headers=headers).status_code == 400
    monkeypatch.setattr(projects, "MAX_LEARNT", 10)
    assert client.post(f"{PROJECT}/learn", json=LESSON).status_code == 413
    with connect(tmp_path, vocabularies=(crops,)) as restarted:
        assert "urn:x:food" not in suggested(client) + suggested(restarted)


def test_a_vocabulary_may_lose_a_concept_that_was_learnt(client, tmp_path, crops, caplog):
    client.post(f"{PROJECT}/learn", json=LESSON)
    crops.write_text("uri,label\nurn:x:maize,Maize\n", encoding="utf-8")
    with connect(tmp_path, vocabularies=(crops,)) as restarted:
        assert suggested(restarted) == ["urn:x:maize"] and "urn:x:food" in caplog.text


def test_train_goes_to_the_vocabularies_that_it_is_for(tmp_path, crops, caplog):
    other, train = tmp_path / "my terms?.txt", tmp_path / "indexed.jsonl"
    other.write_text("prices\nsonnets\n", encoding="utf-8")
    train.write_text(json.dumps({"abstract": TEXT, "keyphrases": ["Food security"]}), "utf-8")
    with connect(tmp_path, vocabularies=(crops, other), train=(train,)) as client:
        assert "urn:x:food" in suggested(client)
        assert suggested(client, project="/v1/projects/my-terms-", language="en") == ["prices"]
    assert "my terms?.txt does without --train" in caplog.text
    with pytest.raises(ValueError, match="No keyphrase of the training documents"):
        connect(tmp_path, vocabularies=(other,), train=(train,))
    with pytest.raises(ValueError, match="would be one project"):
        connect(tmp_path, vocabularies=(crops, crops.with_suffix(".ttl.gz")))


def test_a_vocabulary_with_no_english_starts_quietly(tmp_path, caplog):
    (terms := tmp_path / "terms.csv").write_text("uri,label_de\nurn:x:1,Dürre\n", encoding="utf-8")
    with connect(tmp_path, vocabularies=(terms,)) as client:
        assert suggested(client, project="/v1/projects/terms", text=GERMAN) == ["urn:x:1"]
    assert not caplog.text


GERMAN = "Die lange Dürre hat die Ernte auf den kleinen Höfen der Region fast ganz vernichtet. "


@pytest.mark.parametrize(
    ("text", "languages", "shares"),
    [
        (GERMAN, ["en", "deu"], {"deu": 1, "en": 0, None: 0}),
        (GERMAN, ["en", "fi"], {None: 1, "en": 0, "fi": 0}),
        ("Tämä on suomea", ["en", "fi", "sv"], {"fi": 1, "en": 0, "sv": 0, None: 0}),
        (GERMAN * 11 + f"{TEXT} " * 4, ["en", "de"], {"de": 0.75, "en": 0.25, None: 0}),
        ("ภาษาไทยเป็นภาษาที่มีวรรณยุกต์", ["th"], {"th": 1, None: 0}),
        ("", ["en"], {None: 1, "en": 0}),
    ],
    ids=range(6),
)
def test_languages_are_detected_among_the_candidates(client, text, languages, shares):
    answer = client.post("/v1/detect-language", json={"text": text, "languages": languages})
    assert [tuple(result.values()) for result in answer.json()["results"]] == list(shares.items())


@pytest.mark.parametrize("languages", [[], ["xx"], ["../en"]])
def test_an_unknown_candidate_is_refused(client, languages):
    answer = client.post("/v1/detect-language", json={"text": TEXT, "languages": languages})
    assert answer.status_code == 400
