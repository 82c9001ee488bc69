"""`POST /v1/keyphrases`, and the description of /v1."""

import dataclasses
import json
import random
import warnings

import pytest
from serving import TEXT, connect, thesaurus

from keyphrase_hf import find_keyphrases
from keyphrase_hf.schema.options import Options
from keyphrase_hf.server.keyphrases import Keyphrase, Question

URL = "/v1/keyphrases"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def crops(tmp_path_factory):
    return thesaurus(tmp_path_factory.mktemp("thesaurus") / "crops.csv")


@pytest.fixture(scope="module")
def client(tmp_path_factory, crops):
    with connect(tmp_path_factory.mktemp("workspace"), vocabularies=(crops,)) as client:
        yield client


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"top_k": 2, "banned": ["maize"], "max_words": 1, "present_only": True},
        {"top_k": None, "diversity": 0, "style": "indexer", "language": "en", "num_beams": 2},
    ],
)
def test_it_answers_as_find_keyphrases(client, options):
    documents = [TEXT, {"title": "Heat pumps", "abstract": None}, "", {"Abstract": TEXT, "id": 7}]
    answer = client.post(URL, json={"documents": documents, **options})
    assert answer.json() == {"results": find_keyphrases(documents, **options)}


def test_no_documents_have_no_results(client):
    assert client.post(URL, json={"documents": []}).json() == {"results": []}


def test_a_project_gives_its_concepts_in_the_described_fields(client, crops):
    results = client.post(URL, json={"documents": [TEXT], "project": "crops"}).json()["results"]
    assert results == find_keyphrases([TEXT], vocabulary=crops)
    assert results[0][0].keys() <= Keyphrase.model_fields.keys()
    assert client.post(URL, json={"documents": [TEXT], "project": str(crops)}).status_code == 404


def test_each_option_is_offered_or_withheld_on_purpose(client, crops):
    withheld = {"vocabulary", "train", "encoder", "model", "jobs", "batch_size"}
    options = {field.name for field in dataclasses.fields(Options)}
    assert options - withheld == Question.model_fields.keys() - {"documents", "project"}
    for name in withheld:
        answer = client.post(URL, json={"documents": [TEXT], name: str(crops)})
        assert answer.status_code == 400 and f"Unknown option '{name}'" in answer.json()["detail"]


def test_a_text_that_names_a_file_is_a_text(client, crops):
    with warnings.catch_warnings(action="error"):
        (found,) = client.post(URL, json={"documents": [str(crops)]}).json()["results"]
    assert "maize" not in json.dumps(found).lower()


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({}, 400, "documents: Field required"),
        ([TEXT], 400, "Expected an object with documents"),
        ({"documents": TEXT}, 400, "documents: Input should be a valid list"),
        ({"documents": [TEXT, 3]}, 400, "documents[1]: A document is a string, or a mapping"),
        ({"documents": [{"url": "a.pdf"}]}, 400, "needs 'title' or 'abstract'"),
        ({"documents": [{"title": ["a"]}]}, 400, "title must be a string"),
        ({"documents": [TEXT], "top_k": 0}, 400, "top_k"),
        ({"documents": [TEXT], "top_k": True}, 400, "top_k"),
        ({"documents": [TEXT], "diversity": float("nan")}, 400, "diversity"),
        ({"documents": [TEXT], "num_beams": 101}, 400, "100"),
        ({"documents": [TEXT], "style": "poet"}, 400, "style must be"),
        ({"documents": [], "language": "xx"}, 400, "Unknown language 'xx'"),
        ({"documents": [TEXT], "\ud800": 1}, 400, ""),
        ({"documents": [""] * 1001}, 413, "1000"),
        ({"documents": ["a" * 1_000_001]}, 413, "1,000,000"),
        ({"documents": [TEXT], "banned": ["a"] * 1001}, 413, "1000"),
        ({"documents": [TEXT], "banned": ["a" * 21] * 1000}, 413, "20,000"),
        ({"documents": [{"title": "a", "b" * 1001: 1}]}, 413, "1,000"),
        ('{"documents": [', 400, "not JSON, at character 15"),
        ("[" * 100_000, 400, "body"),
        (b'{"documents": ["\xff"]}', 400, "body"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_refused_with_its_cause(client, body, status, message):
    content = body if isinstance(body, str | bytes) else json.dumps(body)
    answer = client.post(URL, content=content, headers=JSON)
    assert (answer.status_code, answer.json()["status"]) == (status, status)
    assert message in answer.json()["detail"]


def test_json_under_another_name_says_so(client):
    answer = client.post(URL, data={'{"documents": []}': ""})
    assert answer.status_code == 415 and "application/json" in answer.json()["detail"]


def test_no_body_is_a_server_error(client):
    choose = random.Random(0).choice
    atoms = [None, True, -1, 3, 10**30, 0.5, float("inf"), "", "en", "a\ud800b \0c", TEXT, "crops"]
    values = [*atoms, *([a] for a in atoms), *([{"title": a}] for a in atoms)]
    for _ in range(150):
        body = {"documents": choose(values), choose(list(Question.model_fields)): choose(values)}
        assert client.post(URL, content=json.dumps(body), headers=JSON).status_code < 500, body


def test_the_description_is_whole_and_stands_alone(client, tmp_path):
    answer = client.get("/v1/openapi.json")
    described = answer.json()
    assert described["servers"] == [{"url": "/v1"}] and "security" not in described
    assert len(described["paths"]) == 9 and "http" not in answer.text and "422" not in answer.text
    assert [client.get(path).status_code for path in ("/v1/docs", "/docs", "/redoc")] == [404] * 3
    token = "a secret of some length"
    guarded = connect(tmp_path, token=token).get("/v1/openapi.json", auth=("", token)).json()
    assert guarded["security"] and guarded["servers"] == described["servers"]
