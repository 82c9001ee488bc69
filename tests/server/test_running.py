"""`keyphrase-hf serve`, from its start to its end."""

import http.client
import json
import queue
import signal
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from serving import TEXT, command

from keyphrase_hf.cli.main import main
from keyphrase_hf.server import running
from keyphrase_hf.server.settings import TOKEN_VARIABLE


@pytest.fixture
def serve(tmp_path, monkeypatch, capsys):
    """Up to the point where it would answer. The status, and what was printed."""
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    monkeypatch.setattr("keyphrase_hf.cli.serve.MAX_PROCESSES", 0)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)

    def serve(*flags):
        status = main(["serve", "--port", "0", "--workspace", str(tmp_path), *map(str, flags)])
        return status, capsys.readouterr().err

    return serve


def test_it_opens_the_browser_at_its_address(serve, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    assert serve("--no-browser")[0] == 0
    status, printed = serve()
    assert status == 0 and f"Serving at {opened.get(timeout=30)} " in printed
    assert "http://127.0.0.1:" in printed and opened.empty()


def test_a_busy_port_is_named(serve):
    with socket.create_server(("127.0.0.1", 0)) as own:
        port = own.getsockname()[1]
        status, printed = serve("--port", port)
    assert status == 1 and f"Port {port} is in use" in printed and "--port" in printed


def test_another_host_is_refused_before_anything_listens(serve, monkeypatch):
    monkeypatch.setattr(running, "serve", lambda *_, **__: pytest.fail("It would listen."))
    status, printed = serve("--host", "0.0.0.0")
    assert status == 1 and TOKEN_VARIABLE in printed


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "./missing"], "not a checkpoint"),
        (["--vocabulary", "missing.ttl"], "missing.ttl: No such file"),
        (["--train", "indexed.csv"], "indexed.csv: No such file"),
    ],
)
def test_a_wrong_flag_stops_the_start(serve, flags, message):
    status, printed = serve("--no-browser", *flags)
    assert status == 1 and message in printed and "Serving" not in printed


def test_it_refuses_early_and_ends_quietly_on_ctrl_c(tmp_path):
    with command(tmp_path) as (process, address):

        def post(body=None, headers=None):
            connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
            headers = {"Content-Type": "application/json", **(headers or {})}
            connection.request("POST", "/v1/keyphrases", body, headers)
            return closing(connection)

        with post(headers={"Content-Length": str(10**12)}) as unsent:
            assert unsent.getresponse().status == 413
        with post(bytes(100_000) for _ in range(90)) as chunked:
            assert chunked.getresponse().status == 413
        with post(b"{", {"Content-Length": "9"}):  # a client that goes away
            pass
        with post(json.dumps({"documents": [TEXT * 1000] * 20})) as long:
            with post(json.dumps({"documents": [TEXT]})) as short:
                assert "maize" in short.getresponse().read().decode()
            process.send_signal(signal.SIGINT)
            assert long.getresponse().status == 503
        printed = process.stderr.read()  # to its end, so no worker is left
        assert process.wait() == 0 and printed == f"Workspace: {tmp_path}\n"
