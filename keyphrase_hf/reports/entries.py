"""What RIS and BibTeX output share: the entry made of a record, and what a record gains."""

import re
from typing import NamedTuple

from keyphrase_hf.checkpoints.languages import language_of
from keyphrase_hf.documents.citation import Name, citation_of
from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.identifiers import find_doi, find_year
from keyphrase_hf.documents.manuscripts.outline import OWN_ABSTRACT
from keyphrase_hf.documents.record import Original, Record
from keyphrase_hf.schema.document import Keyphrase, join_source


class Entry(NamedTuple):
    kind: str  # a RIS type
    authors: list[Name]
    editors: list[Name]
    details: dict[str, str]  # a citation's, with `title` and `abstract`; none is empty


def entry_of(record: Record) -> Entry:
    citation, document = citation_of(record), record.document
    texts = {
        "title": one_line(document["title"] or record.file * record.plain),
        "abstract": one_line(record.columns.get(OWN_ABSTRACT, document["abstract"])),
    }
    details = citation.details | {part: text for part, text in texts.items() if text}
    kind = citation.kind or ("JOUR" if "venue" in details else "GEN")
    if kind in {"THES", "RPRT"} and "venue" in details and "publisher" not in details:
        details["publisher"] = details.pop("venue")  # the school or the institution
    return Entry(kind, citation.authors, citation.editors, details)


def gained_details(record: Record) -> dict[str, str]:
    """The year and the DOI that only its duplicates had."""
    if not (record.also_in and record.layout):
        return {}
    cells = {
        part: [record.columns[name] for name in getattr(record.layout, part)]
        for part in ("year", "doi")
    }
    year, doi = record.document.get("year"), record.document.get("doi")
    gained = {"year": str(year)} if year and not any(map(find_year, cells["year"])) else {}
    has_doi = any(find_doi(str(cell)) for cell in cells["doi"])
    return gained | ({"doi": doi} if doi and not has_doi else {})


def new_keywords(
    record: Record, keyphrases: list[Keyphrase], original: Original | None
) -> list[str]:
    """The phrases that the record does not have yet, in any case or inflection.

    `original` is the text that they are added to, if the record is written back as it came.
    """
    known, offered = record.document["keyphrases"], [one_line(k["phrase"]) for k in keyphrases]
    if original:
        if record.also_in:  # its duplicates' keywords are new to it too
            known, offered = [], known + offered
        known = [*known, *original.keywords.split(";"), *re.split("[,;]", original.keywords)]
    keys = _keys([*known, *offered], record) if offered else {}
    seen, new = set(map(keys.get, known)), []
    for phrase in offered:
        if keys[phrase] not in seen:
            seen.add(keys[phrase])
            new.append(phrase)
    return new


def _keys(phrases: list[str], record: Record) -> dict[str, str]:
    if len(set(phrases)) < 2:
        return dict.fromkeys(phrases, "")
    from keyphrase_hf.text.keys import WordKeys  # `convert` seldom needs NumPy
    from keyphrase_hf.text.words import split_words

    language = language_of(join_source(record.document)[0], sure=False) or "und"
    words = {phrase: split_words(phrase) for phrase in phrases}
    keys = WordKeys({word: language for of_phrase in words.values() for word in of_phrase})
    return {phrase: keys.phrase(words[phrase], language) or phrase for phrase in phrases}
