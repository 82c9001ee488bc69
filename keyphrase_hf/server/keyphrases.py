"""`POST /v1/keyphrases`."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from keyphrase_hf.schema.options import DEFAULT_TOP_K, STYLES

from .fields import Body, Document, Name
from .limits import MAX_BANNED, MAX_BEAMS, MAX_DOCUMENTS, MAX_PHRASES
from .projects import project_of

router = APIRouter(tags=["Keyphrases"])

Count = Annotated[int, Field(ge=1, lt=2**31)]


# The options that a request may set. None of them can name a file or a model.
class Question(Body, extra="forbid"):
    documents: list[Document] = Field(max_length=MAX_DOCUMENTS, fail_fast=True)
    """Each is a text, or an object with a title, an abstract or both."""
    top_k: Count | None = DEFAULT_TOP_K
    """The most phrases a document, or null for all."""
    min_score: float | None = Field(None, ge=0, le=1)
    """Leave out phrases that score less."""
    max_words: Count | None = None
    """The most words in a phrase."""
    banned: list[Name] = Field([], max_length=MAX_PHRASES, fail_fast=True)
    """Phrases to leave out, in any case or inflection."""
    present_only: bool = False
    """Leave out phrases that are not in the text."""
    diversity: float | None = Field(None, ge=0, le=1)
    """From 0, the plain ranking, to 1, where no phrase is inside another."""
    style: Name | None = Field(None, json_schema_extra={"enum": [*STYLES, None]})
    """Whose keyphrases to imitate."""
    language: Name | None = None
    """An ISO 639-1 code. By default, found from each text."""
    num_beams: int | None = Field(None, ge=1, le=MAX_BEAMS)
    """The beam's width."""
    project: Name | None = None
    """An id from /projects. Every result is then a concept of its vocabulary."""


class Keyphrase(BaseModel, use_attribute_docstrings=True):
    phrase: str
    score: float
    present: bool
    spans: list[tuple[int, int]]
    """Starts and ends in code points, in the text or in the title, a newline and the abstract."""
    concept: str = ""
    """Its URI or id. Only with a project."""


class Answer(BaseModel):
    results: list[list[Keyphrase]]


@router.post("/keyphrases", response_model=Answer, summary="Find the keyphrases of documents")
async def find_keyphrases(question: Question, request: Request) -> Response:
    """Gives a list for each document, best first."""
    if sum(map(len, question.banned)) > MAX_BANNED:
        raise HTTPException(413, f"banned is over the limit of {MAX_BANNED:,} characters.")
    options: dict[str, Any] = {name: getattr(question, name) for name in question.model_fields_set}
    documents, project = options.pop("documents"), options.pop("project", None)
    finder = request.app.state.finder if project is None else project_of(project, request)
    return JSONResponse({"results": await finder.find(documents, **options)})
