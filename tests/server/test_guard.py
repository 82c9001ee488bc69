"""Who is answered, and how much they may send."""

import asyncio

import pytest
import serving
from fastapi import Request

from keyphrase_hf.server import guard
from keyphrase_hf.server.settings import Settings

TOKEN = "a secret of some length"


def connect(folder, **settings):
    client = serving.connect(folder, **settings)

    @client.app.post("/api/size")
    @client.app.post("/size")
    async def size(request: Request):
        return len(await request.body())

    return client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "localhost:80@other.example"}, 403),
        ({"Host": ""}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_this_machine_and_this_page_are_answered(tmp_path, headers, status):
    answer = connect(tmp_path).get("/v1/openapi.json", headers=headers)
    assert answer.status_code == status
    assert "frame-ancestors" in answer.headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in answer.headers


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "library.example"])
def test_any_other_host_needs_a_long_token(tmp_path, host):
    with pytest.raises(ValueError, match="needs a token"):
        Settings(tmp_path, host=host)
    with pytest.raises(ValueError, match="at least 16"):
        Settings(tmp_path, host=host, token="short")
    assert TOKEN not in repr(Settings(tmp_path, host=host, token=TOKEN))


def test_nothing_is_answered_without_the_token(tmp_path):
    client = connect(tmp_path, host="0.0.0.0", token=TOKEN)
    client.headers["Host"] = "library.example"
    for path in ("/", "/api/collections", "/v1/projects", f"/v1/openapi.json?token={TOKEN}"):
        assert client.get(path).status_code == 401
    for wrong in ("Bearer", f"Bearer {TOKEN}s", "Basic ???a", b"Bearer \xe9"):
        assert client.post("/size", headers={"Authorization": wrong}).status_code == 401
    right = {"Authorization": f"Bearer {TOKEN}"}
    assert client.post("/size", headers=right).status_code == 200
    assert client.post("/size", auth=("anyone", TOKEN)).status_code == 200
    foreign = right | {"Origin": "https://other.example"}
    assert client.post("/size", headers=foreign).status_code == 403


@pytest.mark.parametrize("send", [bytes, lambda size: iter([bytes(size)])], ids=["whole", "chunks"])
def test_a_body_has_a_limit_and_an_upload_a_larger_one(tmp_path, monkeypatch, send):
    monkeypatch.setattr(guard, "MAX_BODY", 10)
    monkeypatch.setattr(guard, "MAX_UPLOAD", 20)
    client = connect(tmp_path)
    for path, limit in (("/size", 10), ("/api/size", 20)):
        assert client.post(path, content=send(limit)).json() == limit
        refused = client.post(path, content=send(limit + 1))
        assert refused.status_code == 413 and f"{limit} bytes" in refused.json()["detail"]


def test_open_bodies_are_bounded_together_and_may_not_stall(tmp_path, monkeypatch):
    monkeypatch.setattr(guard, "MAX_HELD", 10)
    monkeypatch.setattr(guard, "MAX_SILENCE", 0.05)
    app = connect(tmp_path).app

    async def post(size, more_body=False):
        parts, sent = asyncio.Queue(), asyncio.Queue()
        parts.put_nowait({"type": "http.request", "body": bytes(size), "more_body": more_body})
        scope = {"type": "http", "method": "POST", "path": "/size", "query_string": b""}
        await app(scope | {"headers": [(b"host", b"localhost")]}, parts.get, sent.put)
        return sent.get_nowait()["status"]

    async def statuses():
        return [*await asyncio.gather(post(8, more_body=True), post(8)), await post(8)]

    assert asyncio.run(statuses()) == [408, 429, 200]
