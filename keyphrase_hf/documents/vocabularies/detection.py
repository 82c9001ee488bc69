"""Chooses a vocabulary's reader. Any text could pass for a list, so other formats are refused."""

import re
from collections import Counter
from collections.abc import Callable, Iterator

from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.concept import Concept

from . import mesh, obo, skos, term_tables

_XML = re.compile(r"<(?:\?xml|!--|!DOCTYPE|[\w:.-]+\s+[\w:.-]+\s*=|[\w:]+>(?s:.*)</[\w:]+>)", re.I)
_ROOT = re.compile(r"(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<![^>\[]*[>\[]|\]\s*>)*+<(?:\w+:)?([\w.-]+)")
_RDF_SPACE = "://www.w3.org/1999/02/22-rdf-syntax-ns#"
_TURTLE = re.compile(
    r"(?:\s|#.*+)*+(?:@prefix|@base|(?i:prefix\s+[\w.-]*:\s*<|base\s+<)"
    r"|(?:<[^\s<>]*>|_:\w+)\s+(?:a\s+)?<[^\s<>]*>)"
)
_TURTLE_SUFFIXES = {".ttl", ".turtle", ".nt", ".n3", ".rdf", ".skos"}
_OBO = re.compile(r"\Aformat-version:|^\[Term\]\s*\n\s*id:", re.MULTILINE)
_OTHERS = {
    "a PDF": r"%PDF",
    "an Office file or a zip archive": r"PK\x03\x04",
    "rich text": r"\{\\rtf",
    "JSON": r"\{\s*[\"}]|\[\s*[\"{\[\]]",
    "MARC": r"=?LDR\s|\d{5}[a-z]{1,3}[ a-z]{1,3}22\d{5}",
    "OWL in its functional or Manchester syntax": r"(?:\s|#.*+)*+(?:Prefix|Ontology)(?:\(|: )",
    "BibTeX": r"@\w+\s*\{",
    "LaTeX": r"\\documentclass",
    "YAML": r"%YAML|---\s*\n\s*[\w-]+:",
}
_OTHER_SUFFIXES = {
    *(".json", ".jsonld", ".yaml", ".yml", ".toml", ".sql", ".rrf", ".mrc", ".mrk", ".owl"),
    *(".xml", ".html", ".htm", ".md", ".tex", ".bib", ".ris", ".nbib", ".enw"),
}
# How the lines of records start: "AU  - ", "label: ", "MH = ", "%K " or a thesaurus's "BT ".
_FIELD = re.compile(
    r"\s*([A-Z][A-Z\d]{1,3}\s*- |(?:- )?[\w-]{1,30}\s*[:=](?:\s|$)|%\w |(?:USE|UF|[BNR]T)\d?\s)"
)
_SAMPLE = 200  # lines


def detect(file: InputFile) -> Callable[[InputFile], Iterator[Concept]]:
    start = file.head_text.lstrip()
    for name, signature in _OTHERS.items():
        if re.match(signature, start):
            raise _refusal(name)
    if file.is_binary:
        raise _refusal("not text")
    if _XML.match(start) and (root := _ROOT.match(start)):
        if root[1].removesuffix("Set") in mesh.RECORDS:
            return mesh.read_xml
        if root[1] == "RDF" or (_RDF_SPACE in start and root[1] not in ("html", "Ontology")):
            return skos.read_xml
        raise _refusal(f"XML with the root <{root[1]}>")
    if _TURTLE.match(start) or file.suffix in _TURTLE_SUFFIXES:
        return skos.read_turtle
    if start.startswith(mesh.NEW_RECORD):
        return mesh.read_text
    if _OBO.search(start) or file.suffix == ".obo":
        return obo.read
    if file.suffix in _OTHER_SUFFIXES:
        raise _refusal(f"an unknown kind of {file.suffix} file")
    if tags := _field_tags(start):
        raise _refusal(f"a file of records, with fields such as {' and '.join(map(repr, tags))}")
    return term_tables.read


def _field_tags(start: str) -> list[str]:
    """The commonest two, if many lines have one, and a record's lines have different ones."""
    lines = [line for line in start.split("\n", _SAMPLE)[:_SAMPLE] if line.strip()]
    tags = [field[1].strip() for line in lines if (field := _FIELD.match(line))]
    turns = sum(map(str.__ne__, tags, tags[1:]))
    recurring = turns >= len(set(tags)) or any(tag[-1] != ":" for tag in tags)
    is_records = len(tags) > len(lines) / 3 and turns > len(tags) / 4 and recurring
    return [tag for tag, _ in Counter(tags).most_common(2)] if is_records else []


def _refusal(what: str) -> ValueError:
    return ValueError(
        f"this is {what}. A vocabulary is SKOS or OWL (in Turtle or RDF/XML), MeSH, OBO, "
        "a CSV or TSV table, or a list of terms; save it as one of those"
    )
