"""What the ranker learns from: documents that neither the network nor the memory has seen."""

import random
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


class Lesson(NamedTuple):
    """One call of the model."""

    documents: Sequence[Row]
    style: str | None = None
    train: Sequence[Row] | None = None
    weight: float = 1


def unseen_documents(data: Path, mix: Sequence[Row]) -> list[Row]:
    validation = [
        row | {"style": style and style_of(row["source"], style)}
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
    yield Lesson(authors + [d for d in indexers if d["language"] != "en"])
    yield Lesson([d | {"abstract": ""} for d in authors[::12] if d["title"]])
    yield Lesson([d | {"title": ""} for d in authors[1::12]])
    yield Lesson(authors[2::8], "author")
    yield Lesson(indexers, "indexer")
    yield Lesson(by_style["tags"], "tags")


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
