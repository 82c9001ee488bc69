"""Downloads and the map: the commands' writers, given the papers with the decisions applied."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from keyphrase_hf.documents.record import Record
from keyphrase_hf.reports import open_output, open_records
from keyphrase_hf.reports.destination import Destination
from keyphrase_hf.reports.entries import new_keywords

from .jobs import Job
from .own_keywords import without_keywords
from .papers import Paper
from .review import Review

logger = logging.getLogger(__name__)


class Output(NamedTuple):
    suffix: str
    content: bytes


def write_download(review: Review, suffix: str, suggest: bool, job: Job) -> Output:
    """`suggest` says whether a paper that nobody has reviewed gets the model's phrases."""
    papers, repeats = review.papers.all, []
    with _file(suffix) as path:
        if suffix == ".jsonl":
            _write_decisions(review, path)
            return Output(suffix, path.read_bytes())
        lists = _phrases(review, suggest, job)
        with open_output(Destination({"output": path})) as write:
            for number, (paper, keyphrases) in enumerate(zip(papers, lists, strict=True)):
                job.report("Writing the file", number / len(papers))
                record = _record(review, paper)
                if suffix in {".csv", ".xlsx"}:
                    record = _marked(record, review.is_reviewed(paper))
                elif review.is_reviewed(paper):
                    repeats += _repeats(record, keyphrases, suffix)
                write(record, keyphrases)
            job.report("Writing the file")
        if repeats:
            logger.warning(
                "%d accepted phrase(s) were not added, since their records have another form of "
                "them: %.500s.",
                *(len(repeats), "; ".join(repeats)),
            )
        return Output(suffix, path.read_bytes())


def write_map(review: Review, phrases: str, job: Job) -> Output:
    """A reviewed paper has the keywords that it was left with, whatever `phrases` says."""
    from keyphrase_hf.collection.map.mapping import map_records  # SciPy is slow to import
    from keyphrase_hf.reports.map.output import open_map_output

    papers, lists = review.papers.all, []
    for paper, gained in zip(papers, _phrases(review, phrases != "own", job), strict=True):
        has_own = phrases != "generated" or review.is_reviewed(paper)
        own = _record(review, paper).document["keyphrases"] if has_own else []
        lists.append([*({"phrase": keyword} for keyword in own), *gained])
    if phrases == "own" and not any(lists):
        raise ValueError("No document has keywords of its own. Map the suggested phrases.")
    job.report("Drawing the map")
    found = map_records(
        (paper.record for paper in papers),
        lambda _: lists,
        phrases="generated",
        min_documents=None,
        thesaurus=None,
        are_unique=True,
    )
    with _file(".html") as path:
        with open_map_output(Destination({"output": path})) as write:
            write(replace(found, merges=list(_merges(review))))
        return Output(".html", path.read_bytes())


def _write_decisions(review: Review, path: Path) -> None:
    rows: list[Any] = list(review.training_rows())
    if not rows:
        raise ValueError("No phrase has been decided yet.")
    with open_records(Destination({"output": path})) as write:
        for row in rows:
            write(Record(row))


def _phrases(review: Review, suggest: bool, job: Job) -> list[list[Any]]:
    """Those that each paper gains."""
    papers = review.papers.all
    waiting = [paper for paper in papers if suggest and not review.is_reviewed(paper)]
    suggested = dict(zip(map(id, waiting), review.suggest(waiting, job), strict=True))
    return [suggested.get(id(paper)) or list(_accepted(review, paper)) for paper in papers]


def _accepted(review: Review, paper: Paper) -> Iterator[dict[str, Any]]:
    for phrase, concept, accepted in review.decisions(paper).values():
        if accepted:
            yield {"phrase": phrase} | ({"concept": concept} if concept else {})


def _record(review: Review, paper: Paper) -> Record:
    rejected = {key for key, decision in review.decisions(paper).items() if not decision.accepted}
    return without_keywords(paper.record, rejected)


def _repeats(record: Record, keyphrases: list[Any], suffix: str) -> list[str]:
    """The phrases that the writer takes for inflections of the record's other keywords."""
    added = new_keywords(record, keyphrases, record.original_in(suffix[1:]))
    held = {keyword.casefold() for keyword in (*record.document["keyphrases"], *added)}
    return [k["phrase"] for k in keyphrases if k["phrase"].casefold() not in held]


def _marked(record: Record, is_reviewed: bool) -> Record:
    names = (f"reviewed_{number}" if number > 1 else "reviewed" for number in count(1))
    name = next(name for name in names if name not in record.columns)
    return replace(record, columns={**record.columns, name: "yes" if is_reviewed else "no"})


def _merges(review: Review) -> Iterator[dict[str, Any]]:
    for pair in review.collection.library().pairs:
        if (state := review.papers.state(pair.record, pair.kept)) != "apart":
            yield pair.row | {"status": "merged" if state == "merged" else "likely"}


@contextmanager
def _file(suffix: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(folder, f"output{suffix}")
