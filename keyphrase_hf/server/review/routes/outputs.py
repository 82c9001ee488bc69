"""Making, cancelling and fetching a download or a map."""

import re
from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import Body, HTTPException, Response

from keyphrase_hf.server.review.jobs import Job
from keyphrase_hf.server.review.outputs import write_download, write_map

from .common import TheCollection, TheDesk, api_router

_NOT_IN_A_NAME = re.compile(r"[^\w ()+,&'-]+")
router = api_router()


@router.post("/collections/{id}/download", status_code=202)
def start_download(
    desk: TheDesk,
    collection: TheCollection,
    format: Annotated[Literal["xlsx", "csv", "ris", "bib", "jsonl"], Body()],
    suggest: Annotated[bool, Body()],
) -> None:
    work = partial(write_download, desk.review(collection), f".{format}", suggest)
    collection.start("download", Job(work))


@router.post("/collections/{id}/map", status_code=202)
def start_map(
    desk: TheDesk,
    collection: TheCollection,
    phrases: Annotated[Literal["generated", "own", "both"], Body(embed=True)],
) -> None:
    collection.start("map", Job(partial(write_map, desk.review(collection), phrases)))


@router.delete("/collections/{id}/{kind}")
def cancel(collection: TheCollection, kind: Literal["reading", "download", "map"]) -> None:
    if job := collection.jobs.get(kind):
        job.cancel()


@router.get("/collections/{id}/{kind}")
def result(collection: TheCollection, kind: Literal["download", "map"]) -> Any:
    job = collection.jobs.get(kind)
    if not job or job.state != "done":
        raise HTTPException(404, f"The {kind} is not there any more. Make it again on the page.")
    suffix, content = job.result
    name = _NOT_IN_A_NAME.sub(" ", (collection.store.about() or {})["name"])[:80].strip()
    name = (name or "collection") + {".jsonl": " decisions", ".html": " map"}.get(suffix, "")
    disposition = "inline" if kind == "map" else "attachment"
    headers = {
        "Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(name + suffix, safe='')}",
        # The map's page has a stricter one of its own, which allows its one script by a digest.
        "Content-Security-Policy": "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    }
    media_type = "text/html" if kind == "map" else "application/octet-stream"
    return Response(content, 200, headers, media_type)
