"""Reads a controlled vocabulary: SKOS, a table or a list of terms, gzipped or not."""

import re
from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.concept import MAX_CONCEPTS, Concept

from . import skos, term_tables

_XML = re.compile(r"<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?(?:RDF|html)[\s>]|[\w:]+\s+xmlns)", re.I)
_TURTLE = re.compile(
    r"(?:\s|#.*+)*+(?:@prefix|@base|(?i:prefix\s+[\w.-]*:\s*<|base\s+<)"
    r"|(?:<[^\s<>]*>|_:\w+)\s+(?:a\s+)?<[^\s<>]*>)"
)
_JSON = re.compile(r"\{\s*[\"}]|\[\s*[\"{\]]")
_RDF_SUFFIXES = {".ttl", ".turtle", ".nt", ".n3", ".rdf", ".owl", ".skos", ".xml"}


def read_concepts(path: str | PathLike[str]) -> list[Concept]:
    """All but the deprecated ones. A fault raises a ValueError that names the file."""
    with RecordReader().open(Path(path)) as file:
        concepts = list(islice(_read(file), MAX_CONCEPTS + 1))
        if len(concepts) > MAX_CONCEPTS:
            raise ValueError(f"the vocabulary is over the limit of {MAX_CONCEPTS:,} concepts")
        if not concepts:
            raise ValueError("it holds no concept that has a preferred label and is in use")
        return concepts


def _read(file: InputFile) -> Iterator[Concept]:
    start = file.head_text.lstrip()
    if file.is_binary or start.startswith("%PDF") or _JSON.match(start):
        raise ValueError(
            "a vocabulary is SKOS in Turtle or RDF/XML, a CSV or TSV table, or a list of terms; "
            "save it as one of those"
        )
    if _XML.match(start):
        return skos.read_xml(file)
    if _TURTLE.match(start) or file.suffix in _RDF_SUFFIXES:
        return skos.read_turtle(file)
    return term_tables.read(file)
