"""Refuses a request from the wrong place, with no token, or of too many bytes."""

import base64
import hmac
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .limits import MAX_BODY, MAX_UPLOAD
from .settings import is_loopback

_HOST = re.compile(r"(?:\[([\da-fA-F:.]+)\]|([\w.-]+))(?::\d+)?")
_HEADERS = {  # unless a route sets its own
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'self'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        limit = MAX_UPLOAD if scope["path"].startswith("/api/") else MAX_BODY
        received = 0

        async def counting() -> Message:  # a chunked body states no length
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received, limit)
            return message

        async def marking(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        try:
            _check_origin(headers, scope.get("method"))
            if self.token is None:
                _check_host(headers)
            else:  # which a page that has rebound its own name to this address does not have
                _check_token(headers, self.token)
            _check_size(int(headers.get("content-length", 0)), limit)
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await answer(scope, receive, marking)
        return await self.app(scope, counting, marking)


def _check_host(headers: Headers) -> None:
    host = _HOST.fullmatch(headers.get("host", ""))
    if not host or not is_loopback(host[1] or host[2]):
        raise HTTPException(403, "With no token, the Host must be localhost or 127.0.0.1.")


def _check_origin(headers: Headers, method: str | None) -> None:
    """A link from another site may open the page. Nothing else from there is answered."""
    host = headers.get("host")
    is_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin") not in (None, f"http://{host}", f"https://{host}") or (
        headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link
    ):
        raise HTTPException(403, "A request from another web page is refused.")


def _check_token(headers: Headers, token: str) -> None:
    """As a bearer, or as a password: browsers ask for one, and Annif's client can send no other."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    given = credentials.strip().encode("latin-1")
    if scheme.lower() == "basic":
        try:
            given = base64.b64decode(given).partition(b":")[2]
        except ValueError:
            given = b""
    if not hmac.compare_digest(given, token.encode()):
        raise HTTPException(
            401,
            "Give the token, as 'Authorization: Bearer TOKEN' or as the password.",
            {"WWW-Authenticate": 'Basic realm="keyphrase-hf", charset="UTF-8"'},
        )


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"The request is over the limit of {limit:,} bytes.")
