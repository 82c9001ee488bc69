"""The keywords that a record gains when it is written back to a library."""

import re

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.record import Original, Record
from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.text.matching import stem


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
    seen = set(map(_key, known))
    new = []
    for phrase in offered:
        if (key := _key(phrase)) not in seen:
            seen.add(key)
            new.append(phrase)
    return new


def _key(phrase: str) -> tuple[str, ...]:
    return tuple(map(stem, re.findall(r"[^\W_]+[+#]*", phrase.lower())))  # C is not C++
