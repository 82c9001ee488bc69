"""Collections and their files."""

import re
from collections import Counter
from tempfile import TemporaryFile
from typing import Annotated, Any

from fastapi import Body, HTTPException, Query, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.server.limits import MAX_UPLOAD
from keyphrase_hf.server.review.collection import Collection
from keyphrase_hf.server.review.store import StoredFile, add_collection, list_collections

from .common import Id, Line, TheCollection, TheDesk, api_router

MAX_FILES = 2_000  # in a collection
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUICK = 0.3  # seconds: work this short ends with no sign of progress
router = api_router()


class Options(BaseModel, extra="forbid"):
    title: str | None = Field(None, max_length=1000)
    abstract: str | None = Field(None, max_length=1000)
    keyphrases: str | None = Field(None, max_length=1000)
    encoding: str | None = Field(None, pattern=r"^[a-z0-9_-]{1,20}$")
    skip_bad: bool = False


@router.get("/collections")
def collections(desk: TheDesk) -> Any:
    return {
        "collections": list_collections(desk.workspace),
        "projects": list(desk.projects),
        "max_upload": MAX_UPLOAD,
    }


@router.post("/collections", status_code=201)
def create(desk: TheDesk, name: Annotated[Line, Body(embed=True)]) -> Any:
    return {"id": add_collection(desk.workspace, name)}


@router.get("/collections/{id}")
def state(collection: TheCollection) -> Any:
    reading = collection.reading()
    reading.ended.wait(_QUICK)
    jobs = {kind: job.status() for kind, job in list(collection.jobs.items())}
    return {
        **(collection.store.about() or {}),
        "projects": list(collection.projects),
        "max_upload": MAX_UPLOAD,
        "files": [_described(collection, file) for file in collection.store.files()],
        "jobs": jobs,
        "counts": counts(collection) if jobs["reading"]["state"] == "done" else None,
    }


@router.put("/collections/{id}/name")
def rename(collection: TheCollection, name: Annotated[Line, Body(embed=True)]) -> None:
    collection.store.rename(name)


@router.put("/collections/{id}/project")
def choose_project(
    collection: TheCollection, project: Annotated[str | None, Body(embed=True)] = None
) -> None:
    if project is not None and project not in collection.projects:
        raise HTTPException(404, "The server has no such thesaurus.")
    collection.store.choose_project(project)


@router.delete("/collections/{id}")
def delete(desk: TheDesk, id: Id) -> None:
    desk.delete(id)


@router.post("/collections/{id}/files", status_code=201)
async def upload(
    request: Request,
    collection: TheCollection,
    name: Annotated[str, Query(min_length=1, max_length=255)],
    thesaurus: bool = False,
) -> None:
    """The body is the file."""
    store = collection.store
    files = await run_in_threadpool(store.files)
    if len(files) >= MAX_FILES:
        raise HTTPException(413, f"A collection holds at most {MAX_FILES:,} files.")
    if thesaurus and any(file.is_thesaurus for file in files):
        raise HTTPException(409, "The collection has a thesaurus. Remove that one first.")
    with TemporaryFile() as content:
        async for block in request.stream():
            content.write(block)
        name = _UNSEEN.sub("\ufffd", re.split(r"[/\\]", name)[-1]) or "file"
        await run_in_threadpool(store.add_file, name, content, thesaurus)


@router.put("/collections/{id}/files/{file}")
def set_options(collection: TheCollection, file: int, options: Options) -> None:
    try:
        RecordReader(encoding=options.encoding)
    except ValueError as error:
        raise HTTPException(400, str(error)) from error
    chosen = options.model_dump(exclude_defaults=True)
    collection.store.set_options(_stored(collection, file).id, chosen)


@router.delete("/collections/{id}/files/{file}")
def remove(collection: TheCollection, file: int) -> None:
    collection.delete_file(_stored(collection, file))


@router.post("/collections/{id}/reading")
def read_again(collection: TheCollection) -> None:
    collection.reading(again=True)


def counts(collection: Collection) -> dict[str, int]:
    papers, library = collection.papers(), collection.library()
    states = Counter(papers.state(pair.record, pair.kept) for pair in library.pairs)
    likely = sum(pair.row["status"] == "likely" for pair in library.pairs)
    reviewed = {papers.number[key] for key in collection.store.reviewed() & papers.number.keys()}
    return {
        "records": len(library.records),
        "papers": len(papers.all),
        "reviewed": len(reviewed),
        "likely": likely,
        "merged": len(library.pairs) - likely,
        "open": states["open"],
    }


def _described(collection: Collection, file: StoredFile) -> dict[str, Any]:
    reading = collection.readings.get(file.id)
    return file._asdict() | {"read": reading.summary if reading and reading.file == file else None}


def _stored(collection: Collection, id: int) -> StoredFile:
    for file in collection.store.files():
        if file.id == id:
            return file
    raise HTTPException(404, "There is no such file. It may have been removed.")
