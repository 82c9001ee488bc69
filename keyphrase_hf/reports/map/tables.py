"""A map as tables, for spreadsheets and for Python."""

from typing import IO, Any, NamedTuple

from keyphrase_hf.collection.duplicates import MERGE_COLUMNS
from keyphrase_hf.collection.map.field_map import FieldMap
from keyphrase_hf.reports.spreadsheets import MAX_ROWS, save_csv, save_xlsx

_LEADING = 10


class MapTable(NamedTuple):
    header: list[str]
    rows: list[list[Any]]


def map_tables(found: FieldMap) -> dict[str, MapTable]:
    labels = [phrase.group.label for phrase in found.phrases]
    links = [[labels[link.source], labels[link.target], link.documents] for link in found.links]
    return {
        "phrases": _phrases(found),
        "themes": _themes(found),
        "links": MapTable(["source", "target", "documents"], links),
        "documents": _documents(found),
        "duplicates": MapTable(list(MERGE_COLUMNS), [list(m.values()) for m in found.merges]),
    }


def write_csv(found: FieldMap, stream: IO[bytes]) -> None:
    header, rows = _phrases(found)
    save_csv(stream, iter([header, *rows]))


def write_xlsx(found: FieldMap, stream: IO[bytes]) -> None:
    sheets = {}
    for name, (header, rows) in map_tables(found).items():
        if len(rows) > MAX_ROWS:
            raise ValueError(f"A worksheet holds {MAX_ROWS:,} rows, not {len(rows):,} {name}.")
        sheets[name.capitalize()] = iter([header, *rows])
    save_xlsx(stream, sheets)


def _phrases(found: FieldMap) -> MapTable:
    header = ["phrase", "documents", "variants", "theme", "theme_name", "mean_year", "rising"]
    names = {theme.number: theme.name for theme in found.themes}
    table = MapTable([*header, "general", *["concept"] * bool(found.identifiers)], [])
    for phrase in found.phrases:
        group, trend = phrase.group, phrase.trend
        row = [group.label, len(group.documents), variants := group.variants]
        row += [phrase.theme, names.get(phrase.theme or 0), trend.mean_year, trend.rise > 0]
        row.append(group.is_general)
        if found.identifiers:
            row.append(list(dict.fromkeys(filter(None, map(found.identifiers.get, variants)))))
        table.rows.append(row)
    return table


def _themes(found: FieldMap) -> MapTable:
    header = ["theme", "name", "documents", "main_theme_of", "phrases", "leading_phrases"]
    rows = [
        [
            *(theme.number, theme.name, len(theme.documents) + len(theme.visitors)),
            *(len(theme.documents), len(theme.phrases)),
            [found.phrases[number].group.label for number in theme.phrases[:_LEADING]],
            *(theme.trend.mean_year, theme.trend.rise > 0),
        ]
        for theme in found.themes
    ]
    return MapTable([*header, "mean_year", "rising"], rows)


def _documents(found: FieldMap) -> MapTable:
    labels: list[list[str]] = [[] for _ in found.papers]
    for group in [*(phrase.group for phrase in found.phrases), *found.rare]:
        for document in group.documents:
            labels[document].append(group.label)
    rows = zip(found.papers, found.main_themes, labels, strict=True)
    return MapTable(
        ["id", "title", "year", "doi", "source_file", "theme", "phrases"],
        [[*paper, theme, phrases] for paper, theme, phrases in rows],
    )
