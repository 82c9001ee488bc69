"""MeSH's descriptors, qualifiers and supplementary records, in NLM's XML or text form."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from keyphrase_hf.documents.formats.xml.elements import elements, first_text, local_name, texts
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.concept import MAX_CONCEPTS, Concept

from .labels import report_unlabelled, tagged_label

RECORDS = ("DescriptorRecord", "QualifierRecord", "SupplementalRecord")
NEW_RECORD = "*NEWRECORD"
_LANGUAGE = re.compile(r"RecordSet\s+LanguageCode\s*=\s*[\"'](\w+)")
_FIELDS = {
    "UI": "id",
    **dict.fromkeys(["MH", "SH", "NM"], "heading"),
    **dict.fromkeys(["ENTRY", "PRINT ENTRY", "SY", "QX"], "entries"),
    "MN": "trees",
    **dict.fromkeys(["FX", "HM"], "related"),
}


class _Record(NamedTuple):
    id: str
    heading: str
    entries: list[str]
    trees: list[str]  # its places in the hierarchy: C01.925 is below C01
    related: list[str]  # ids or headings


def read_xml(file: InputFile) -> Iterator[Concept]:
    language = _LANGUAGE.search(file.head_text)
    return _concepts(file.name, _xml_records(file), language[1] if language else "en")


def read_text(file: InputFile) -> Iterator[Concept]:
    return _concepts(file.name, _text_records(file), "en")


def _xml_records(file: InputFile) -> Iterator[_Record]:
    try:
        for _, record in elements(file, lambda _: RECORDS):
            kind = local_name(record)
            kind = kind if kind == "SupplementalRecord" else kind.removesuffix("Record")
            terms = record.iterfind("ConceptList/Concept/TermList/Term")
            yield _Record(
                first_text(record, f"{kind}UI"),
                first_text(record, f"{kind}Name/String"),
                # The permuted ones are only plurals and inversions of the others.
                [first_text(t, "String") for t in terms if t.get("IsPermutedTermYN") != "Y"],
                texts(record, "TreeNumberList/TreeNumber"),
                texts(
                    record,
                    "SeeRelatedList/*/DescriptorReferredTo/DescriptorUI",
                    "HeadingMappedToList/*/DescriptorReferredTo/DescriptorUI",
                ),
            )
    except ParseError as error:
        raise ValueError(f"not well-formed XML ({error})") from error


def _text_records(file: InputFile) -> Iterator[_Record]:
    fields: dict[str, list[str]] = defaultdict(list)
    for line in file.lines():
        tag, _, value = line.partition("=")
        if (tag := tag.strip()) in _FIELDS:
            fields[_FIELDS[tag]].append(value.partition("|")[0].strip())  # then come its codes
        elif tag == NEW_RECORD and fields:
            yield _record(fields)
            fields = defaultdict(list)
    yield _record(fields)


def _record(fields: dict[str, list[str]]) -> _Record:
    ids, headings = fields["id"] or [""], fields["heading"] or [""]
    if len(ids) > 1:
        raise ValueError(f"no {NEW_RECORD} line parts the records {ids[0]} and {ids[1]}")
    return _Record(ids[0], headings[0], fields["entries"], fields["trees"], fields["related"])


def _concepts(name: str, read: Iterable[_Record], language: str) -> Iterator[Concept]:
    records = list(islice(read, MAX_CONCEPTS + 1))
    ids = {key: r.id for r in records for key in (r.id, r.heading, *r.trees) if key}
    for record in records:
        if not record.id:  # the text form has it last
            raise ValueError(f"the record {record.heading!r:.60} has no UI; is the file cut short?")
        if record.heading:
            above = (tree.rpartition(".")[0] for tree in record.trees)
            related = (link.lstrip("*").partition("/")[0] for link in record.related)
            entries = (e for e in dict.fromkeys(record.entries) if e and e != record.heading)
            yield Concept(
                record.id,
                (tagged_label(record.heading, language),),
                tuple(tagged_label(entry, language) for entry in entries),
                tuple({ids[key]: 0 for key in (*above, *related) if key in ids}),
                next(iter(record.trees), ""),
            )
    report_unlabelled(name, [record.id for record in records if not record.heading])
