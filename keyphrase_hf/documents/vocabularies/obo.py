"""The terms of an ontology in OBO's flat file."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator

from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.concept import MAX_LABEL, Concept, Label, make_label

from .labels import report_unlabelled

_STANZA = re.compile(r"\[(\w+)\]\s*(?:!.*)?")
_TRAILING = re.compile(r"\s(?:!.*|\{[\w:./#-]+=.*\}\s*(?:!.*)?)$")  # a comment, or qualifiers
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_ESCAPE = re.compile(r"\\(.)")
_NAMING = {"EXACT", "NARROW"}  # a broad or related synonym means something else
_LINKS = ("is_a", "relationship")
logger = logging.getLogger(__name__)

Stanza = dict[str, list[str]]  # each tag's values


def read(file: InputFile) -> Iterator[Concept]:
    unlabelled, too_long = [], 0
    for id, term in _terms(file).items():
        if "true" in term["is_obsolete"]:
            continue
        names = [name for name in dict.fromkeys(term["name"] + term["synonym"]) if name]
        labels = [_label(name) for name in names if len(name) <= MAX_LABEL]  # unlike a peptide's
        too_long += len(names) - len(labels)
        if any(term["name"]) and labels:
            yield Concept(id, (labels[0],), tuple(labels[1:]), tuple(term["links"]))
        else:
            unlabelled.append(id)
    report_unlabelled(file.name, unlabelled)
    if too_long:
        logger.warning(
            "%s: left out %d name(s) of over %d characters.", file.name, too_long, MAX_LABEL
        )


def _terms(file: InputFile) -> dict[str, Stanza]:
    """By id: one term may have several stanzas."""
    terms: dict[str, Stanza] = defaultdict(lambda: defaultdict(list))
    in_term, term = False, None
    for number, line in enumerate(map(str.strip, file.lines()), start=1):
        tag, colon, value = map(str.strip, line.partition(":"))
        if stanza := _STANZA.fullmatch(line):
            in_term, term = stanza[1] == "Term", None
        elif not in_term or not line or line[0] == "!":
            continue
        elif not colon:
            raise ValueError(f"line {number}: {line!r:.60} is not OBO's 'tag: value'")
        elif tag == "id" and value:
            term = terms[value.split()[0]]
        elif term is None:
            raise ValueError(f"line {number}: a term must start with its id")
        elif tag.endswith("synonym"):
            if not (quoted := _QUOTED.match(value)):
                raise ValueError(f"line {number}: the synonym is not in quotation marks")
            if {quoted[2], tag.removesuffix("_synonym").upper()} & _NAMING:
                term["synonym"].append(quoted[1])
        elif tag in _LINKS:
            term["links"] += value.split()[_LINKS.index(tag) :][:1]
        elif tag in ("name", "is_obsolete"):
            term[tag].append(_TRAILING.sub("", value[: 2 * MAX_LABEL]).strip())
    return terms


def _label(text: str) -> Label:
    return make_label(_ESCAPE.sub(lambda sign: " " if sign[1] in "ntW" else sign[1], text), "en")
