"""Listens, opens the browser, and stops on Ctrl-C."""

import errno
import gc
import ipaddress
import logging
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn
from fastapi import FastAPI

from .app import create_app, stop_finding
from .settings import Settings

_GRACE = 2  # seconds for open requests to end
_OBJECTS_A_COLLECTION = 50_000  # by default, a body of tiny lists would hold the loop for seconds


def serve(settings: Settings, port: int, *, open_browser: bool) -> None:
    with _listen(settings.host, port) as listener:  # first, since a vocabulary is slow to read
        app, address = create_app(settings), _address(listener)
        app.state.finder.check()
        app.state.finder.warm_up()
        print(f"Serving at {address} (Ctrl-C stops it)", file=sys.stderr)
        print(f"Workspace: {settings.workspace}", file=sys.stderr)
        for id in app.state.projects:
            print(f"Project: {address}v1/projects/{id}", file=sys.stderr)
        if open_browser:  # which may not return until the browser is closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            _Server(app).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            http="h11",  # which limits the headers' size
            ws="none",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=_GRACE,
        )
        super().__init__(config)
        self.app = app

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        stop_finding(self.app)
        # It would print a traceback for each request that outlasts the grace.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(
                f"Port {port} is in use, perhaps by another keyphrase-hf serve. Stop that, or "
                "choose another with --port N."
            ) from None
        raise OSError(f"Cannot listen at --host {host} --port {port}: {error.strerror}.") from None
    # Connections inherit this. Without it, a body waits 40 ms for its headers' receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ipaddress.ip_address(host).is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
