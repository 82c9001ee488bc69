"""From records to their map."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from tqdm import tqdm

from keyphrase_hf.collection.duplicates import unique_records
from keyphrase_hf.collection.variants.groups import group_variants
from keyphrase_hf.collection.variants.thesaurus import read_thesaurus
from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Source

from .contexts import document_vectors
from .field_map import FieldMap, Paper, build_map

_UNTITLED_LETTERS = 120

FindAll = Callable[[Iterator[Source]], Iterable[list[Any]]]  # each source's keyphrases, in order


def map_records(
    records: Iterable[Record],
    find: FindAll,
    *,
    phrases: str,
    min_documents: int | None,
    thesaurus: str | os.PathLike[str] | None,
    are_unique: bool = False,  # a person has settled the duplicates
) -> FieldMap:
    rules = {} if thesaurus is None else read_thesaurus(thesaurus)
    merges: list[dict[str, Any]] = []
    papers, sources, texts, lists = [], [], [], []
    for record in records if are_unique else unique_records(records, merges):
        document = record.document
        papers.append(_paper(record))
        texts.append(f"{document['title']}\n{document['abstract']}")
        lists.append([] if phrases == "generated" else list(document["keyphrases"]))
        if phrases != "own":
            sources.append(record.source)
    if not papers:
        raise ValueError("There are no documents to map.")
    if phrases == "own" and not any(lists):
        raise ValueError(
            "No document has keywords of its own. Name their column, or map generated phrases."
        )

    identifiers: dict[str, str] = {}
    if sources:
        found = tqdm(
            find(iter(sources)), total=len(sources), unit=" documents", delay=5, disable=None
        )
        for own, keyphrases in zip(lists, found, strict=True):
            own += (one_line(keyphrase["phrase"]) for keyphrase in keyphrases)
            identifiers |= {k["phrase"]: k["concept"] for k in keyphrases if "concept" in k}
    groups = group_variants(texts, lists, rules)
    result = build_map(papers, groups, document_vectors(texts, lists), min_documents)
    return replace(result, merges=merges, identifiers=identifiers)


def _paper(record: Record) -> Paper:
    document = record.document
    start = one_line(document["abstract"][:_UNTITLED_LETTERS])
    title = document["title"] or start + "…" * (len(document["abstract"]) > _UNTITLED_LETTERS)
    return Paper(document["id"], title, document.get("year"), document.get("doi"), record.file)
