"""`/`, `/assets` and `/api`. The last serves the page alone, and is no public interface."""

from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, FastAPI, HTTPException, Response

from keyphrase_hf.server.problems import answer_with_problems
from keyphrase_hf.server.review.desk import Desk
from keyphrase_hf.server.workspace import Workspace

from . import collections, documents, outputs, pairs
from .common import Json as Json

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
# Stated here, since Windows' registry may call a script plain text.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_ASSETS = {file.name: file for file in (files("keyphrase_hf.server.review") / "assets").iterdir()}
_router = APIRouter()


def add_page(app: FastAPI) -> None:
    state = app.state
    state.desk = Desk(Workspace(state.settings.workspace), state.finder, state.projects)
    answer_with_problems(app)
    for router in (_router, collections.router, pairs.router, documents.router, outputs.router):
        app.include_router(router)


@_router.get("/")
def page() -> Response:
    return asset("index.html")


@_router.get("/assets/{name}")
def asset(name: str) -> Response:
    if name not in _ASSETS:
        raise HTTPException(404)
    headers = {
        "Content-Security-Policy": POLICY,
        "Cache-Control": "no-cache",
        "Referrer-Policy": "no-referrer",
    }
    return Response(_ASSETS[name].read_bytes(), 200, headers, _TYPES[PurePath(name).suffix])
