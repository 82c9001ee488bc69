"""Selects documents by subject, from their titles and keyphrases."""

import re

from keyphrase_hf.schema.document import Document
from keyphrase_hf.text.matching import TextIndex, match_key

# Zhu et al. select "cancer-related" articles and give no rule, so the words are ours.
_CANCER = re.compile(
    r"cancer|carcino|neoplas|oncolog|oncogen|\bmetasta[st](?!ab)|leuka?emi"
    r"|tumou?r(?![ -]necrosis)|(?:lymph|melan|sarc|gli|blast|myel|mesotheli)oma",
    re.IGNORECASE,
)


def is_about(document: Document, topic: str) -> bool:
    """Whether the title or a keyphrase names `topic`: any inflection, or any kind of "cancer"."""
    key = match_key(topic)
    if not key:
        raise ValueError(f"A topic is a word or a phrase, not {topic!r}.")
    fields = [document["title"], *document["keyphrases"]]
    if key == ("cancer",):
        return any(map(_CANCER.search, fields))
    return any(key in TextIndex(field) for field in fields)
