"""Refuses a request from the wrong place, with no token, or of too many bytes."""

import asyncio
import base64
import hmac
import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .limits import MAX_BODY, MAX_HELD, MAX_SILENCE, MAX_UPLOAD
from .problems import problem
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
        self._held = 0  # bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers, is_upload = Headers(scope=scope), scope["path"].startswith("/api/")
        limit = MAX_UPLOAD if is_upload else MAX_BODY
        received, is_whole = 0, False

        async def counting() -> Message:  # a chunked body states no length
            nonlocal received, is_whole
            message = await (receive() if is_whole else _in_time(receive))
            size, is_whole = len(message.get("body", b"")), not message.get("more_body")
            received += size
            self._held += 0 if is_upload else size
            _check_size(received, limit)
            if self._held > MAX_HELD and size and not is_upload:
                raise HTTPException(429, "Too many requests are open.", {"Retry-After": "1"})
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
            answer = problem(refusal.status_code, refusal.detail, refusal.headers)
            return await answer(scope, receive, marking)
        try:
            return await self.app(scope, counting, marking)
        finally:
            self._held -= 0 if is_upload else received


async def _in_time(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(MAX_SILENCE):
            return await receive()
    except TimeoutError:
        raise HTTPException(408, f"The body stalled for {MAX_SILENCE} s.") from None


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
