"""SKOS and SKOS-XL, in Turtle or RDF/XML."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from keyphrase_hf.documents.limits import MAX_DEPTH
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.concept import Concept, Label, make_label

MAX_SKOS = 2_000_000_000  # characters
_LONGEST_ENTITY = 200

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_OWL = "http://www.w3.org/2002/07/owl#"
_ROLES = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    **{f"{space}prefLabel": "preferred" for space in (_SKOS, _XL)},
    **{f"{s}{kind}Label": "alternative" for s in (_SKOS, _XL) for kind in ("alt", "hidden")},
    **{f"{_SKOS}{link}": "links" for link in ("broader", "narrower", "related")},
    f"{_XL}literalForm": "form",
    f"{_OWL}deprecated": "deprecated",
    "http://purl.org/dc/terms/isReplacedBy": "replaced",
}
_NO_CONCEPTS = {
    *(f"{_SKOS}{name}" for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(f"{_OWL}{name}" for name in ("Ontology", "DeprecatedClass")),
    "http://purl.org/iso25964/skos-thes#ConceptGroup",
    "http://purl.org/iso25964/skos-thes#ThesaurusArray",
}
_BASE = "relative:/"  # for a file that states none; it is taken off the ids again
_DECLARATION = re.compile(r"\A\s*(?:<\?xml\s[^>]*>)?")  # its encoding no longer holds
logger = logging.getLogger(__name__)


def read_turtle(file: InputFile) -> Iterator[Concept]:
    return _concepts(file.name, _statements(file.text(MAX_SKOS), "ttl"))


def read_xml(file: InputFile) -> Iterator[Concept]:
    text = _DECLARATION.sub("", file.text(MAX_SKOS))
    _check_xml(text)
    return _concepts(file.name, _statements(text, "rdf"))


def _check_xml(text: str) -> None:
    """The RDF parser would pass a file that is cut short, and expand any entity."""
    depth = 0

    def entity(name: str, is_parameter: bool, value: str | None, *_: Any) -> None:
        if value is None or "&" in value or len(value) > _LONGEST_ENTITY:
            raise ValueError(f"the XML entity {name!r} is more than an abbreviation, and refused")

    def start(*_: Any) -> None:
        nonlocal depth
        if (depth := depth + 1) > MAX_DEPTH:
            raise ValueError(f"the XML is nested over the limit of {MAX_DEPTH} levels")

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    parser = expat.ParserCreate()
    parser.EntityDeclHandler = entity
    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        raise ValueError(f"not well-formed XML ({error})") from error


def _statements(text: str, extension: str) -> dict[str, dict[str, list[Any]]]:
    """For each role, each subject's objects: a `Label` for a literal, or else a name."""
    from pyoxigraph import Literal, RdfFormat, parse

    syntax = RdfFormat.from_extension(extension)
    assert syntax
    found: dict[str, dict[str, list[Any]]] = {role: defaultdict(list) for role in _ROLES.values()}
    try:
        quad: Any
        for quad in parse(text, syntax, base_iri=_BASE, lenient=True):
            if role := _ROLES.get(quad.predicate.value):
                node = quad.object
                if isinstance(node, Literal):
                    found[role][quad.subject.value].append(make_label(node.value, node.language))
                elif hasattr(node, "value"):  # a quoted triple has none
                    found[role][quad.subject.value].append(node.value)
    except SyntaxError as error:
        raise ValueError(f"not valid {syntax.name} ({error.msg})") from error
    return found


def _concepts(name: str, found: dict[str, dict[str, list[Any]]]) -> Iterator[Concept]:
    def labels(role: str, subject: str) -> tuple[Label, ...]:
        every = (
            label
            for node in found[role].get(subject, ())
            for label in found["form"].get(node, [node])
        )
        return tuple({label: 0 for label in every if isinstance(label, Label) and label.text})

    unlabelled = []
    typed = (subject for subject, types in found["type"].items() if f"{_SKOS}Concept" in types)
    for subject in dict.fromkeys([*typed, *found["preferred"]]):
        if subject in found["deprecated"]:
            if any(flag.text.lower() in ("true", "1") for flag in labels("deprecated", subject)):
                continue
        elif subject in found["replaced"]:
            continue
        if not _NO_CONCEPTS.isdisjoint(found["type"].get(subject, ())):
            continue
        if preferred := labels("preferred", subject):
            links = tuple(map(_id, map(str, found["links"].get(subject, ()))))
            yield Concept(_id(subject), preferred, labels("alternative", subject), links)
        else:
            unlabelled.append(_id(subject))
    report_unlabelled(name, unlabelled)


def report_unlabelled(name: str, unlabelled: list[str]) -> None:
    if unlabelled:
        logger.warning(
            "%s: left out %d concept(s) with no preferred label, such as %s.",
            *(name, len(unlabelled), unlabelled[0]),
        )


def _id(uri: str) -> str:
    return uri.removeprefix(_BASE)
