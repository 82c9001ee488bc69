"""A pasted text, and the review of a collection's documents."""

from typing import Annotated, Any, Literal

from fastapi import HTTPException, Query
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.limits import MAX_DOCUMENT
from keyphrase_hf.schema.concept import MAX_LABEL
from keyphrase_hf.server.review.papers import Paper
from keyphrase_hf.server.review.review import highlighted
from keyphrase_hf.server.review.store import Decision
from keyphrase_hf.server.review.thesaurus import folded

from .collections import counts
from .common import Line, Page, TheCollection, TheDesk, api_router, find_key, key_name, paged

_UNTITLED = 120  # characters of the text that stand for a title
Typed = Annotated[str, Query(max_length=MAX_LABEL)]
router = api_router()


class Text(BaseModel):
    text: str
    project: str | None = None


class Choice(BaseModel):
    phrase: Line
    concept: str | None = Field(None, max_length=10_000)
    accepted: bool | None  # None takes the decision back


@router.post("/text")
async def text(desk: TheDesk, given: Text) -> Any:
    if (size := len(given.text)) > MAX_DOCUMENT:
        raise HTTPException(
            413, f"The text has {size:,} characters; the limit is {MAX_DOCUMENT:,}."
        )
    if given.project is not None and given.project not in desk.projects:
        raise HTTPException(404, "The server has no such thesaurus.")
    (found,) = await desk.projects.get(given.project or "", desk.finder).find([given.text])
    return await run_in_threadpool(highlighted, given.text, found)


@router.get("/collections/{id}/documents")
def documents(
    collection: TheCollection,
    show: Literal["all", "waiting", "reviewed"] = "all",
    search: Typed = "",
    page: Page = 1,
) -> Any:
    reviewed, words = collection.store.reviewed(), folded(search).split()
    found = []
    for number, paper in enumerate(collection.papers().all, start=1):
        is_reviewed = not reviewed.isdisjoint(paper.keys)
        if show in {"all", "reviewed" if is_reviewed else "waiting"} and _has(paper, words):
            found.append((number, paper, is_reviewed))
    shown, paging = paged(found, page)
    rows = [{**_heading(paper), "number": n, "reviewed": done} for n, paper, done in shown]
    return {"documents": rows, **paging}


@router.get("/collections/{id}/documents/{key}")
def document(desk: TheDesk, collection: TheCollection, key: str) -> Any:
    """The key "next" is the first that waits for review."""
    review = desk.review(collection)
    papers = review.papers.all
    waiting = [n for n, paper in enumerate(papers) if not review.is_reviewed(paper)]
    if key == "next" and papers:
        number = next(iter(waiting), 0)
    else:
        number = review.papers.number[find_key(review.papers, key)]
    paper = papers[number]
    others = sorted((n for n in waiting if n != number), key=lambda n: n < number)
    neighbours = {"previous": number - 1, "next": number + 1, "waiting": next(iter(others), -1)}
    return {
        **_heading(paper),
        **review.view(paper),
        **{k: key_name(papers[n].keys[0]) for k, n in neighbours.items() if 0 <= n < len(papers)},
        "number": number + 1,
        "reviewed": review.is_reviewed(paper),
        "has_thesaurus": review.thesaurus is not None,
        "learnt_from": len(review.lessons) if review.can_learn else None,
    }


@router.put("/collections/{id}/documents/{key}/phrase")
def decide(collection: TheCollection, key: str, choice: Choice) -> Any:
    paper, thesaurus = _paper(collection, key), collection.library().thesaurus
    concept = thesaurus.concept(choice.phrase, choice.concept) if thesaurus else None
    decision = Decision(choice.phrase, concept.id if concept else None, bool(choice.accepted))
    collection.store.decide(
        paper.keys, choice.phrase, None if choice.accepted is None else decision
    )
    row = {"phrase": decision.phrase, "concept": decision.concept, "accepted": choice.accepted}
    (row,) = highlighted(paper.record.source, [row])["phrases"]
    return {"phrase": row, **_progress(collection, paper)}


@router.put("/collections/{id}/documents/{key}/review")
def mark_reviewed(collection: TheCollection, key: str) -> Any:
    paper = _paper(collection, key)
    collection.store.decide(paper.keys, "", Decision("", None, True))
    return _progress(collection, paper)


@router.delete("/collections/{id}/documents/{key}/review")
def forget_review(collection: TheCollection, key: str) -> Any:
    paper = _paper(collection, key)
    collection.store.decide(paper.keys, None, None)
    return _progress(collection, paper)


@router.get("/collections/{id}/completions")
def completions(collection: TheCollection, typed: Typed, language: Typed = "") -> Any:
    thesaurus = collection.library().thesaurus
    return thesaurus.complete(typed, language) if thesaurus and typed.strip() else []


def _paper(collection: TheCollection, key: str) -> Paper:
    papers = collection.papers()
    return papers.all[papers.number[find_key(papers, key)]]


def _progress(collection: TheCollection, paper: Paper) -> dict[str, Any]:
    is_reviewed = not collection.store.reviewed().isdisjoint(paper.keys)
    return {"reviewed": is_reviewed, "counts": counts(collection)}


def _heading(paper: Paper) -> dict[str, Any]:
    record, document = paper.record, paper.record.document
    start = one_line(document["abstract"][:_UNTITLED]) + "…" * (
        len(document["abstract"]) > _UNTITLED
    )
    return {
        "key": key_name(paper.keys[0]),
        "title": document["title"] or start or "No title or text",
        "year": document.get("year"),
        "doi": document.get("doi"),
        "files": list(dict.fromkeys([record.file, *record.also_in])),
    }


def _has(paper: Paper, words: list[str]) -> bool:
    if not words:
        return True
    heading = _heading(paper)
    text = folded(f"{heading['title']} {heading['doi'] or ''} {paper.record.file}")
    return all(word in text for word in words)
