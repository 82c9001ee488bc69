"""SKOS, SKOS-XL and OWL, in Turtle or RDF/XML."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.parsers import expat

from keyphrase_hf.documents.limits import MAX_DEPTH
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.concept import Concept, Label

from .labels import report_unlabelled, tagged_label

MAX_SKOS = 2_000_000_000  # characters
_LONGEST_ENTITY = 200

_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_OWL, _RDFS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2000/01/rdf-schema#"
_OBO = "http://www.geneontology.org/formats/oboInOwl#"
_ROLES = {
    "http://www.w3.org/1999/02/22-rdf-syntax-ns#type": "type",
    **{f"{space}prefLabel": "preferred" for space in (_SKOS, _XL)},
    **{f"{s}{kind}Label": "alternative" for s in (_SKOS, _XL) for kind in ("alt", "hidden")},
    **{f"{_OBO}has{scope}Synonym": "alternative" for scope in ("Exact", "Narrow")},
    **{f"{_SKOS}{link}": "links" for link in ("broader", "narrower", "related")},
    **{f"{_SKOS}{link}": "members" for link in ("member", "memberList", "hasTopConcept")},
    **{f"{_SKOS}{link}": "scheme" for link in ("inScheme", "topConceptOf")},
    f"{_SKOS}notation": "notation",
    f"{_RDFS}label": "label",
    f"{_RDFS}subClassOf": "superclass",
    f"{_XL}literalForm": "form",
    f"{_OWL}deprecated": "deprecated",
    "http://purl.org/dc/terms/isReplacedBy": "replaced",
}
# The ends of the names of types, in any namespace. Thsys is STW's group, and Domain EuroVoc's.
_NO_CONCEPT = re.compile(
    r"(?:ConceptScheme|ConceptGroup|ThesaurusArray|MicroThesaurus|/Thsys|/schema#Domain"
    r"|core#(?:Ordered)?Collection|owl#(?:Ontology|DeprecatedClass|Axiom)|(?:owl|ns)#\w*Property"
    r"|mesh/vocab#(?:Concept|Term|TreeNumber|\w+Pair))$"
)
_BASE = "relative:/"  # for a file that states none; it is taken off the ids again
_DECLARATION = re.compile(r"\A\s*(?:<\?xml\s[^>]*>)?")  # its encoding no longer holds

Statements = dict[str, dict[str, list[Any]]]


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


def _statements(text: str, extension: str) -> Statements:
    """For each role, each subject's objects: a `Label` for a literal, or else a name."""
    from pyoxigraph import Literal, RdfFormat, parse

    syntax = RdfFormat.from_extension(extension)
    assert syntax
    found: Statements = {role: defaultdict(list) for role in _ROLES.values()}
    try:
        quad: Any
        for quad in parse(text, syntax, base_iri=_BASE, lenient=True):
            if role := _ROLES.get(quad.predicate.value):
                node = quad.object
                if isinstance(node, Literal):
                    found[role][quad.subject.value].append(tagged_label(node.value, node.language))
                elif hasattr(node, "value"):  # a quoted triple has none
                    found[role][quad.subject.value].append(node.value)
    except SyntaxError as error:
        raise ValueError(f"not valid {syntax.name} ({error.msg})") from error
    return found


def _concepts(name: str, found: Statements) -> Iterator[Concept]:
    def labels(role: str, subject: str) -> tuple[Label, ...]:
        every = (
            label
            for node in found[role].get(subject, ())
            for label in found["form"].get(node, [node])
        )
        return tuple({label: 0 for label in every if isinstance(label, Label) and label.text})

    unlabelled = []
    for subject in _subjects(found):
        if subject in found["deprecated"]:
            if any(flag.text.lower() in ("true", "1") for flag in labels("deprecated", subject)):
                continue
        elif subject in found["replaced"]:
            continue
        preferred, alternative = labels("preferred", subject), labels("alternative", subject)
        for label in labels("label", subject) if subject in found["label"] else ():
            if all(label.language != other.language for other in preferred):
                preferred += (label,)
            elif label not in preferred + alternative:
                alternative += (label,)
        if preferred:
            links = found["links"].get(subject, []) + found["superclass"].get(subject, [])
            notation = labels("notation", subject)[:1] if subject in found["notation"] else ()
            ids = tuple(_id(link) for link in links if isinstance(link, str))
            yield Concept(_id(subject), preferred, alternative, ids, *(n.text for n in notation))
        else:
            unlabelled.append(_id(subject))
    report_unlabelled(name, unlabelled)


def _subjects(found: Statements) -> list[str]:
    """Those that are concepts, since schemes, groups, properties and types have labels too."""
    types = {type for of_subject in found["type"].values() for type in of_subject}
    kinds = {type: [type, *found["superclass"].get(type, ())] for type in types}
    wanted = {type for type in types if f"{_SKOS}Concept" in kinds[type]}
    unwanted = {type for type in types if any(map(_NO_CONCEPT.search, map(str, kinds[type])))}
    typed = {s: 0 for s, of_subject in found["type"].items() if not wanted.isdisjoint(of_subject)}
    schemes = {scheme for of_subject in found["scheme"].values() for scheme in of_subject}
    others = (types | schemes | found["members"].keys() | found["form"].keys()) - typed.keys()
    labelled = (
        s for s in found["label"] if not typed or s in found["links"] or s in found["scheme"]
    )
    return [
        subject
        for subject in dict.fromkeys([*typed, *found["preferred"], *labelled])
        if subject not in others and unwanted.isdisjoint(found["type"].get(subject, ()))
    ]


def _id(uri: str) -> str:
    return uri.removeprefix(_BASE)
