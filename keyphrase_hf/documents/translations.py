"""Pairs a title with the abstract of its own language, where a record has several."""

import re
from collections.abc import Sequence
from typing import TypeVar

from keyphrase_hf.checkpoints.languages import language_of

T = TypeVar("T")
Tagged = tuple[str, str]  # a language as the record names it, or "", and a text

_HEADING = re.compile(
    r"\. (?:ABSTRACT|Abstract|RESUM(?:O|EN)|Resum(?:o|en)|RÉSUMÉ|Résumé)[:.]? (?=[A-ZÀ-Ý])"
)
_TWO_LETTERS = {
    "spa": "es",
    "por": "pt",
    "ger": "de",
    "dut": "nl",
    "pol": "pl",
    "est": "et",
    "slv": "sl",
    "slk": "sk",
    "slo": "sk",
}
_LONGEST_ABSTRACTS = 12_000  # characters
_SAMPLE = 3000  # characters
_ALIKE, _CLEARLY_BETTER = 0.5, 0.2  # as `_likeness` measures it


def pair(titles: Sequence[str], abstracts: Sequence[str]) -> tuple[str, str, list[str]]:
    """A title, the abstract that goes with it, and the versions that are left over.

    Each title is a version, and the first is preferred. Abstracts of one language are paragraphs.
    """
    titles = [title for title in dict.fromkeys(titles) if title]
    versions = _versions(abstracts)
    title, abstract = next(iter(titles), ""), next(iter(versions), "")
    if titles and versions and len(titles) + len(versions) > 2:
        scores = {(t, v): _likeness(t, v) for t in titles[:10] for v in versions}
        abstract = max(versions, key=lambda version: scores[title, version])
        best = max(scores, key=scores.__getitem__)
        if scores[title, abstract] < min(_ALIKE, scores[best] - _CLEARLY_BETTER):
            title, abstract = best
    return title, abstract, [text for text in titles + versions if text not in (title, abstract)]


def pair_tagged(
    titles: Sequence[Tagged], abstracts: Sequence[Tagged]
) -> tuple[str, str, list[str]]:
    """As `pair`, but where the record's own tags tell its abstracts apart, they decide."""
    by_tag: dict[str, list[str]] = {}
    for tag, text in dict.fromkeys(abstracts):
        by_tag.setdefault(_code(tag), []).append(text)
    if len(by_tag.keys() - {""}) > 1:
        for tag, title in titles:
            if own := by_tag.get(_code(tag)):
                _, abstract, _ = pair([title], own)
                rest = (text for _, text in (*titles, *abstracts) if text != title)
                return title, abstract, [text for text in rest if text not in abstract]
    return pair([text for _, text in titles], [text for _, text in abstracts])


def in_language_of(
    text: str, versions: Sequence[Tagged], keywords: Sequence[tuple[str, T]]
) -> list[T]:
    """The keywords whose tag is none or that of `text`, one of `versions`; failing those, all."""
    if len(tags := {_code(tag) for tag, _ in keywords} - {""}) < 2:
        return [keyword for _, keyword in keywords]
    own = next((_code(tag) for tag, version in versions if version[:200] in text), "")
    own = own or language_of(text) or ""
    return [k for tag, k in keywords if own not in tags or _code(tag) in {own, ""}]


def _code(tag: str) -> str:
    """`en` for en_US and eng."""
    code = re.split("[-_ *]", tag.lower())[0]
    return _TWO_LETTERS.get(code, code[:2])


def own_version(title: str, abstract: str) -> str:
    """Of translations that share one field, each under its heading, the title's own."""
    if len(abstract) > _LONGEST_ABSTRACTS or "\n\n" in abstract:  # a whole paper
        return abstract
    parts = _HEADING.sub(".\0", abstract).split("\0")
    if len(parts) < 2 or len({*map(language_of, parts)} - {None}) < 2 or not title:
        return abstract
    return pair([title], parts)[1]


def _versions(abstracts: Sequence[str]) -> list[str]:
    parts = [part for part in dict.fromkeys(abstracts) if part]
    if len(parts) < 2:
        return parts
    languages = list(map(language_of, parts))
    current = next(filter(None, languages), None)
    by_language: dict[str | None, list[str]] = {}
    for part, language in zip(parts, languages, strict=True):
        by_language.setdefault(current := language or current, []).append(part)
    return [" ".join(version) for version in by_language.values()]


def _likeness(title: str, abstract: str) -> float:
    """The share of the title's groups of four letters that the abstract has, less for a clash."""
    languages = {language_of(title, sure=False), language_of(abstract)}
    title, abstract = title[:300].lower(), abstract[:_SAMPLE].lower()
    groups = [title[start : start + 4] for start in range(max(len(title) - 3, 1))]
    share = sum(group in abstract for group in groups) / len(groups)
    return share if None in languages else share + (0.3 if len(languages) == 1 else -0.3)
