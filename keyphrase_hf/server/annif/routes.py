"""Each operation of Annif's OpenAPI file."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from keyphrase_hf import __version__
from keyphrase_hf.documents.vocabularies.labels import language_of
from keyphrase_hf.schema.document import Keyphrase, Source, join_source
from keyphrase_hf.server.limits import MAX_FIELDS
from keyphrase_hf.server.projects import Project, project_of

from . import messages

router = APIRouter(tags=["Annif's protocol"])

_FORM = "application/x-www-form-urlencoded"
_FORM_BODY = {
    "required": True,
    "content": {_FORM: {"schema": messages.SuggestForm.model_json_schema()}},
}


@router.get("/")
async def show_info() -> messages.Info:
    return messages.Info(title="keyphrase-hf", version=__version__)


@router.get("/vocabs")
async def list_vocabs(request: Request) -> messages.Vocabs:
    return messages.Vocabs(vocabs=[_info(p).vocab for p in request.app.state.projects.values()])


@router.get("/projects")
async def list_projects(request: Request) -> messages.Projects:
    """One for each vocabulary that the server was started with."""
    return messages.Projects(projects=list(map(_info, request.app.state.projects.values())))


@router.get("/projects/{project_id}")
async def show_project(project_id: str, request: Request) -> messages.ProjectInfo:
    return _info(project_of(project_id, request))


@router.post("/projects/{project_id}/suggest", openapi_extra={"requestBody": _FORM_BODY})
async def suggest(project_id: str, request: Request) -> messages.Suggestions:
    """The concepts of a text, best first."""
    project = project_of(project_id, request)
    if not request.headers.get("content-type", _FORM).lower().startswith(_FORM):
        raise HTTPException(415, f"Send a form, as {_FORM}. suggest-batch takes JSON.")
    form = await run_in_threadpool(_read_form, await request.body())
    (results,) = await _suggest(project, [_source(form.metadata_title, form.text)], form)
    return messages.Suggestions(results=results)


@router.post("/projects/{project_id}/suggest-batch")
async def suggest_batch(
    project_id: str,
    batch: messages.Batch,
    choice: Annotated[messages.Choice, Query()],
    request: Request,
) -> list[messages.DocumentSuggestions]:
    sources = [_source(document.metadata.title, document.text) for document in batch.documents]
    found = await _suggest(project_of(project_id, request), sources, choice)
    return [
        messages.DocumentSuggestions(results=results, document_id=document.document_id)
        for document, results in zip(batch.documents, found, strict=True)
    ]


@router.post("/projects/{project_id}/learn", status_code=204)
def learn(project_id: str, documents: messages.Lesson, request: Request) -> None:
    """Like texts get these subjects from now on. They replace what was learnt of the same text."""
    subjects = {
        join_source(_source(d.metadata.title, d.text))[0]: [subject.uri for subject in d.subjects]
        for d in documents
    }
    project_of(project_id, request).learn(subjects)


@router.post("/detect-language")
def detect_language(question: messages.LanguageQuestion) -> messages.LanguageShares:
    """The share of the text in each language, largest first. Null stands for every other."""
    from .languages import language_shares

    try:
        shares = language_shares(question.text, question.languages)
    except ValueError as error:
        raise HTTPException(400, str(error)) from error
    return messages.LanguageShares(
        results=[messages.LanguageShare(language=tag, score=share) for tag, share in shares.items()]
    )


def _info(project: Project) -> messages.ProjectInfo:
    languages = project.languages or ["und"]
    return messages.ProjectInfo(
        project_id=project.id,
        name=project.name,
        language=languages[0],
        vocab=messages.Vocab(vocab_id=project.id, languages=languages, size=len(project.concepts)),
        vocab_language=languages[0] if len(languages) == 1 else None,  # or it follows each text
    )


def _read_form(body: bytes) -> messages.SuggestForm:
    """FastAPI's reader garbles the raw UTF-8 that `curl -d` sends, and refuses an empty text."""
    try:
        fields = dict(parse_qsl(body.decode(), True, errors="strict", max_num_fields=MAX_FIELDS))
        return messages.SuggestForm.model_validate(fields)
    except ValidationError as error:
        faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None
    except UnicodeError:
        raise HTTPException(400, "The form is not in UTF-8.") from None
    except ValueError:
        raise HTTPException(413, f"A form may have {MAX_FIELDS} fields.") from None


def _source(title: str, text: str) -> Source:
    return {"title": title, "abstract": text} if title else text


async def _suggest(
    project: Project, sources: list[Source], choice: messages.Choice
) -> list[list[messages.Suggestion]]:
    language = _label_language(project, choice.language)

    def suggestion(found: Keyphrase) -> messages.Suggestion:
        concept = project.concepts[found["concept"]]
        return messages.Suggestion(
            uri=concept.id,
            label=concept.labels_in(language)[0] if language else found["phrase"],
            notation=concept.notation or None,
            score=found["score"],
        )

    return [
        [suggestion(one) for one in found[: choice.limit] if one["score"] >= choice.threshold]
        for found in await project.find(sources, top_k=choice.limit or 1)
    ]


def _label_language(project: Project, tag: str) -> str:
    if not tag or not project.languages:  # labels with no language are for any
        return ""
    if (code := language_of(tag)) not in project.languages:
        known = ", ".join(project.languages)
        raise HTTPException(400, f"{project.name} has no labels in {tag!r}, only in {known}.")
    return code
