"""What the ranker learns from: documents that neither the network nor the memory has seen."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from data_mix import Row, read_rows, style_of

LANGUAGES = ["fr", "es", "pt", "de", "ru", "zh", "ar", "ko", "fa", "id", "ja", "vi"]
VALIDATION = {
    **dict.fromkeys(["cs/validation", "pubmed/validation", "fields/validation"], "author"),
    **{f"languages/{code}-validation": "author" for code in LANGUAGES},
    **dict.fromkeys(["benchmarks/kp20k-validation", "long/semeval-validation"], "author"),
    "benchmarks/inspec-validation": "indexer",
    "web/validation": "tags",
    "everyday/validation": None,
    "everyday/validation-languages": None,
}
OWN_SIZES, OWN_QUERIES = (3, 30, 200, 600), 50
EVERYDAY_WEIGHT = 3  # as the default's own labeller has few documents
# The only whole papers also have readers' labels, thrice as many as an author's. A feature that is
# 0 in use takes the credit for that on their abstracts, and half of it on the papers: with all of
# it, their lists had more fragments.
READERS = {"long/semeval-validation": 0.5}
SHORT_TEXTS = Path(__file__).with_name("short_texts.txt")


class Lesson(NamedTuple):
    """One call of the model."""

    documents: Sequence[Row]
    style: str | None = None
    train: Sequence[Row] | None = None
    weight: float = 1


def unseen_documents(data: Path, mix: Sequence[Row]) -> list[Row]:
    validation = [
        row | {"style": style and style_of(row["source"], style), "readers": READERS.get(name, 0)}
        for name, style in VALIDATION.items()
        for row in read_rows(data, name)
    ]
    return validation + [document for document in mix if not document["copies"]]


def plain_lessons(unseen: Sequence[Row]) -> Iterator[Lesson]:
    """Each style by its name, and the default: authors' on papers, at every length."""
    by_style = defaultdict(list)
    for document in unseen:
        by_style[document["style"]].append(document)
    authors, indexers = by_style["author"], by_style["indexer"]
    yield Lesson(by_style[None], weight=EVERYDAY_WEIGHT)
    yield Lesson(list(_short_texts()), weight=EVERYDAY_WEIGHT)
    yield Lesson(list(_sentences(by_style[None])))
    yield Lesson(authors + [d for d in indexers if d["language"] != "en"])
    yield Lesson([d | {"abstract": ""} for d in authors[::12] if d["title"]])
    yield Lesson([d | {"title": ""} for d in authors[1::12]])
    papers = [d for d in authors if d.get("readers")]
    abstracts = [d | {"abstract": d["abstract"].split("\n")[0], "readers": 1} for d in papers]
    yield Lesson(abstracts, weight=2)
    yield Lesson(authors[2::8], "author")
    yield Lesson(indexers, "indexer")
    yield Lesson(by_style["tags"], "tags")


def _short_texts() -> Iterator[Row]:
    """Most other texts of one sentence are small talk, which would make shortness its sign."""
    for line in SHORT_TEXTS.read_text(encoding="utf-8").splitlines()[1:]:
        code, marked = line.split(" ", 1)
        text, labels = re.sub(r"[][]", "", marked), re.findall(r"\[(.+?)]", marked)
        yield {"title": "", "abstract": text, "keyphrases": labels, "language": code}


def _sentences(documents: Sequence[Row]) -> Iterator[Row]:
    """Each one's title or sentence that has the most labels for its length, with just those."""
    for document in documents:
        labels = document["keyphrases"]
        parts = [document["title"], *re.split(r"(?<=[.!?])\s+|[\n。]", document["abstract"])]
        text = max(parts, key=lambda part: sum(k in part for k in labels) / (len(part) + 40))
        if held := [label for label in labels if label in text]:
            yield {"title": "", "abstract": text, "keyphrases": held}


def own_lessons(unseen: Sequence[Row], mix: Sequence[Row], labelled: bool) -> Iterator[Lesson]:
    """With `train`: small and large sets from a document's source, with labels or without."""
    sources: dict[tuple[str, str, str | None], tuple[list[Row], list[Row]]]
    sources = defaultdict(lambda: ([], []))
    for which, documents in enumerate([unseen, [d for d in mix if d["copies"]]]):
        for d in documents:
            source = d["source"].replace("validation", "train") if d["style"] else "everyday"
            sources[source, d["language"], d["style"]][which].append(d)
    chance = random.Random(labelled)
    for (source, _, style), (queries, seen) in sources.items():
        if len(queries) < OWN_QUERIES / 2 or source.startswith("long"):
            continue
        if not labelled and style not in ("author", None):  # the model's labels are not theirs
            continue
        pool = queries + seen[: OWN_SIZES[-1]] if labelled else queries
        for size in sorted({min(size, len(pool)) for size in OWN_SIZES[not labelled :]}):
            train = chance.sample(pool, size)
            if not labelled:
                train = [{"title": d["title"], "abstract": d["abstract"]} for d in train]
            count = min(len(queries), OWN_QUERIES * (1 if seen else 3))
            yield Lesson(chance.sample(queries, count), train=train)


def category_lessons(data: Path, unseen: Sequence[Row], mix: Sequence[Row]) -> Iterator[Lesson]:
    """With `train` whose labels are seldom in a text: a thesaurus's terms, or the text's genre."""
    chance = random.Random(0)

    def with_genre(documents: Sequence[Row], labels_too: bool) -> list[Row]:
        everyday = (d for d in documents if not d["style"] and " " in d["source"])
        return [d | {"keyphrases": [*d["keyphrases"] * labels_too, d["source"]]} for d in everyday]

    seen = [document for document in mix if document["copies"]]
    indexed = [list(read_rows(data, f"vocabularies/inspec-{s}")) for s in ("validation", "train")]
    genres = with_genre(unseen, True)
    for queries, pool in [indexed, *((genres, with_genre(seen, too)) for too in (False, True))]:
        for size in OWN_SIZES if queries else ():
            asked = chance.sample(queries, min(len(queries), 3 * OWN_QUERIES))
            yield Lesson(asked, train=chance.sample(pool, min(len(pool), size)))
