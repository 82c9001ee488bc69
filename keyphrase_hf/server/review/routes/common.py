"""What the routes share."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response
from fastapi.routing import APIRoute
from pydantic import BeforeValidator, StringConstraints

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.schema.concept import MAX_LABEL
from keyphrase_hf.server.limits import MAX_BODY
from keyphrase_hf.server.review.collection import Collection
from keyphrase_hf.server.review.desk import Desk
from keyphrase_hf.server.review.papers import Papers
from keyphrase_hf.server.review.store import Key

PAGE = 25  # rows of a list


class Json(Response):
    """In ASCII, since a file may hold half a character, which UTF-8 cannot."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


class _Route(APIRoute):
    """Nothing is cached. An upload goes to the disk and may be large, but JSON is held whole."""

    def get_route_handler(self) -> Any:
        handle = super().get_route_handler()

        async def limited(request: Request) -> Response:
            if self.body_field and "transfer-encoding" in request.headers:
                raise HTTPException(411, "State the request's length.")
            if self.body_field and int(request.headers.get("content-length", 0)) > MAX_BODY:
                raise HTTPException(413, f"The request is over the limit of {MAX_BODY:,} bytes.")
            try:
                response = await handle(request)
            except (sqlite3.OperationalError, OSError) as error:  # such as a full disk
                raise HTTPException(503, f"This could not be done: {error}.") from error
            response.headers["Cache-Control"] = "no-store"
            return response

        return limited


def api_router() -> APIRouter:
    return APIRouter(prefix="/api", route_class=_Route, default_response_class=Json)


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


Id = Annotated[int, Path(ge=1, le=2**62)]
TheDesk = Annotated[Desk, Depends(_desk)]


def _collection(desk: TheDesk, id: Id) -> Collection:
    return desk.collection(id)


TheCollection = Annotated[Collection, Depends(_collection)]
Page = Annotated[int, Query(ge=1)]
Line = Annotated[
    str,
    StringConstraints(min_length=1, max_length=MAX_LABEL),
    BeforeValidator(lambda text: one_line(text) if isinstance(text, str) else text),
]


def key_name(key: Key) -> str:
    return f"{key[0]}-{key[1]}"


def find_key(papers: Papers, name: str) -> Key:
    file, _, place = name[:40].partition("-")
    if (file + place).isdecimal() and (key := (int(file or 0), int(place or 0))) in papers.number:
        return key
    raise HTTPException(404, "There is no such record. Its file may have been removed.")


def paged(rows: Sequence[Any], page: int) -> tuple[Sequence[Any], dict[str, int]]:
    """A page past the end is the last."""
    pages = max(-(-len(rows) // PAGE), 1)
    page = min(page, pages)
    return rows[(page - 1) * PAGE : page * PAGE], {"page": page, "pages": pages, "total": len(rows)}
