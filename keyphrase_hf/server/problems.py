"""Every refusal in one form: RFC 9457's, which is Annif's."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

MEDIA_TYPE = "application/problem+json"
_LONGEST = 1000  # characters; a message may quote the request


class Problem(BaseModel):
    type: str
    title: str
    status: int
    detail: str


_CONTENT = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {
        "description": "400: bad input. 401: no token. 403: a foreign Host or Origin. "
        "404: no such project. 408: a stalled body. 413: over a limit. 415: another media type. "
        "429: too much is waiting.",
        "content": _CONTENT,
    },
    503: {"description": "The server is stopping, or a worker died.", "content": _CONTENT},
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    detail = detail if len(detail) <= _LONGEST else f"{detail[:_LONGEST]}…"
    title = HTTPStatus(status).phrase
    body = {"type": "about:blank", "title": title, "status": status, "detail": detail}
    return Response(json.dumps(body), status, headers, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(ClientDisconnect)
    async def gone(request: Request, error: ClientDisconnect) -> Response:
        return problem(400, "The body ended early.")

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):  # as `curl -d` sends it
            return problem(415, "Send JSON, with the header 'Content-Type: application/json'.")
        return problem(*_explained(error.errors()[0]))


def _explained(fault: Mapping[str, Any]) -> tuple[int, str]:
    (whole, *path), context = fault["loc"], fault.get("ctx", {})
    if fault["type"] == "json_invalid":
        return 400, f"The body is not JSON, at character {path[0]}: {context['error']}."
    place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    message = context["error"] if fault["type"] == "value_error" else fault["msg"]
    status = 413 if fault["type"] in ("too_long", "string_too_long") else 400
    return status, f"{place.lstrip('.') or whole}: {message}"
