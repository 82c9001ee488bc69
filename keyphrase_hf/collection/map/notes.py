"""What a reader should know of a map's limits."""

from collections.abc import Iterator

from .field_map import FEW_DOCUMENTS, FieldMap

_NAMED_YEARS = 5


def map_notes(found: FieldMap) -> list[str]:
    return [*_on_phrases(found), *_on_years(found)]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _on_phrases(found: FieldMap) -> Iterator[str]:
    total = len(found.papers)
    groups = [*found.rare, *(phrase.group for phrase in found.phrases)]
    mapped = sum(not phrase.group.is_general for phrase in found.phrases)
    drawn = sum(phrase.mark is not None for phrase in found.phrases)
    if total < FEW_DOCUMENTS:
        yield (
            f"With only {counted(total, 'document')}, there are too few for themes to mean much. "
            "A map needs about 50."
        )
    if not groups:
        yield "No document has a phrase, so there are no links and nothing to draw."
    elif bare := total - len({d for group in groups for d in group.documents}):
        yield f"No phrases for {bare:,} of the {total:,} documents."
    if groups and not mapped:
        yield (
            f"No phrase but a general one is in {found.min_documents:,} or more documents, so "
            "there are no links and nothing to draw."
        )
    if mapped and not found.links:
        yield "No two phrases share a document, so there are no links and no themes."
    placed = {d for p in found.phrases if p.mark and p.theme for d in p.group.documents}
    if found.themes and len(placed) < total / 2:
        yield (
            f"Only {len(placed):,} of the {total:,} documents have a theme's phrase, so the themes "
            "say little of the rest."
        )
    if mapped > drawn:
        yield (
            f"Only the {drawn:,} commonest of {mapped:,} phrases are drawn and linked. "
            "The .xlsx and .csv outputs list them all."
        )


def _on_years(found: FieldMap) -> Iterator[str]:
    years, timeline = [paper.year for paper in found.papers], found.timeline
    total, undated = len(years), years.count(None)
    if undated == total:
        yield "The documents have no years, so there are no trends to show."
    elif timeline.span and timeline.recent_from is None:
        yield "The documents are all of one year, so there are no trends to show."
    if 0 < undated < total:
        yield f"No year for {undated:,} of the {total:,} documents; trends leave them out."
    if stray := timeline.stray_years:
        named = ", ".join(map(str, stray[:_NAMED_YEARS])) + ", …" * (len(stray) > _NAMED_YEARS)
        yield (
            f"Trends leave out {counted(sum(map(years.count, stray)), 'document')} whose year "
            f"({named}) is far from the rest or yet to come."
        )
