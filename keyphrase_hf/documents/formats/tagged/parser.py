"""RIS, Web of Science, MEDLINE, EndNote and the other formats that put a tag before each field.

Their libraries (rispy, Biopython) do not say where a bad record is, and lose the order of tags
that tells MEDLINE's author keywords from the indexers'.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from keyphrase_hf.checkpoints.languages import language_of
from keyphrase_hf.documents.cleaning import one_line, without_disguises
from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import OTHER_LANGUAGES, PlacedRows, RowWithOriginal
from keyphrase_hf.documents.formats.source_line import source_parts
from keyphrase_hf.documents.limits import check_record_size
from keyphrase_hf.documents.record import Original
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.documents.translations import pair

Fields = list[tuple[str, list[str]]]  # each tag with its lines

_ABOUT_THE_EXPORT = {"FN", "VR", "EF"}
_ONE_ITEM_A_LINE = {"AU", "AF", "KW", "K1", "%K", "%A"}
_ONE_A_LINE_OR_LISTED = {"Keyword Heading", "Keyword", "Author-Supplied Keywords", "Authors"}


@dataclass(frozen=True)
class TaggedFormat:
    name: str
    line: re.Pattern[str]  # its first group is the tag
    first: str  # the tag that opens a record
    last: str | None = None  # the tag that closes it, if any does
    any_order: bool = False  # `first` may come later, or not at all
    titles: tuple[str, ...] = ("TI",)  # the most trusted first
    translated_titles: tuple[str, ...] = ()
    abstracts: tuple[str, ...] = ("AB",)
    translated_abstracts: tuple[str, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # for tags that name no known column
    source: str | None = None  # the tag whose one line has the journal, volume and pages
    dotted: tuple[str, ...] = ()  # the tags whose values the service ends with a full stop

    def read(self, file: InputFile, columns: Columns) -> PlacedRows:
        found = False
        for number, fields in self._records(file):
            found = True
            tags = {tag for tag, _ in fields}
            if self.first not in tags and not self.any_order:
                yield f"line {number}", ValueError(f"the record does not start with {self.first}")
            elif self.last and self.last not in tags:
                yield f"line {number}", ValueError(f"the record does not end with {self.last}")
            else:
                yield f"line {number}", self._row([f for f in fields if f[0] != self.last])
        if not found and not file.head_text.lstrip().startswith("FN "):
            raise ValueError(f"not {self.name}: no line starts with {self.first}")

    def _records(self, file: InputFile) -> Iterator[tuple[int, Fields]]:
        fields: Fields = []
        seen: set[str] = set()
        opening, start, size = None, 0, 0
        after_gap = closed = False
        for number, line in enumerate(file.lines(), start=1):
            line = without_disguises(line) if "\x1b" in line else line
            match = self.line.match(without_disguises(line[:80]))  # the value stays as it is
            tag = match[1] if match else None
            if closed:  # Ovid puts a last tag or two right after ER
                ends = tag is None or tag in {self.first, *self.titles, *self.abstracts}
                ends = ends or self.name != "RIS" or tag in _ABOUT_THE_EXPORT
            elif self.any_order and after_gap and tag:
                ends = tag == opening or (tag in seen and tag in {self.first, self.titles[0]})
            else:
                ends = tag == self.first and tag in seen
            if ends and fields:
                yield start, fields
                fields, seen, closed = [], set(), False
            after_gap = not line.strip()
            if not fields:
                if tag is None or tag in _ABOUT_THE_EXPORT:  # or a record's number, or a link
                    continue
                opening, start, size = opening or tag, number, 0
            check_record_size(size := size + len(line))
            if match:
                fields.append((match[1], [line[match.end() :]]))
                seen.add(match[1])
                closed = closed or tag == self.last
            else:
                fields[-1][1].append(line)
        if fields:
            yield start, fields

    def _row(self, fields: Fields) -> dict[str, Any]:
        values: dict[str, list[str]] = {}
        owner = ""
        for tag, lines in fields:
            if tag == "OTO":
                owner = lines[0].strip()
            elif tag == "OT" and self.name == "MEDLINE" and owner != "NOTNLM":
                tag = "OT (indexers)"
            by_line = tag in _ONE_ITEM_A_LINE or (
                tag in _ONE_A_LINE_OR_LISTED and ";" not in "".join(lines)
            )
            items: Iterator[str] = map(one_line, lines if by_line else [" ".join(lines)])
            if tag in self.dotted:
                items = (item.removesuffix(".") for item in items)
            values.setdefault(tag, []).extend(filter(None, items))
        # OT holds one keyword each, where one RIS line may hold several.
        cells = {tag: v if tag == "OT" else "; ".join(v) for tag, v in values.items() if v}
        cells |= self._text(values)
        row = {self.names.get(tag, tag): cell for tag, cell in cells.items()}
        if self.source and values.get(self.source):
            row = source_parts(values[self.source][0]) | row
        return RowWithOriginal(row, _as_ris(fields)) if self.name == "RIS" else row

    def _text(self, values: dict[str, list[str]]) -> dict[str, str]:
        """The title and the abstract, under their own tags."""
        title_tag = next(filter(values.get, self.titles), self.titles[0])
        abstract_tag = next(filter(values.get, self.abstracts), self.abstracts[0])
        titles, abstracts = values.get(title_tag, []), values.get(abstract_tag, [])
        other_titles = [text for tag in self.translated_titles for text in values.get(tag, [])]
        other_abstracts = [
            text
            for tag in (*self.abstracts, *self.translated_abstracts)
            for text in values.get(tag, [])
            if tag != abstract_tag
        ]
        if abstracts and other_abstracts:  # in the same language, they are notes or repeats
            own = {None, *map(language_of, abstracts)}
            other_abstracts = [text for text in other_abstracts if language_of(text) not in own]
        abstracts = abstracts + other_abstracts
        if len(titles) > 1:
            languages = {language_of(title, sure=False) for title in titles}
            languages |= set(map(language_of, abstracts))
            if len(languages - {None}) < 2:  # a title in parts
                titles = [" ".join(dict.fromkeys(titles))]
        title, abstract, others = pair(titles + other_titles, abstracts)
        cells = {abstract_tag: abstract, OTHER_LANGUAGES: "\n".join(others)}
        return {title_tag: title} | {name: cell for name, cell in cells.items() if cell}


def _as_ris(fields: Fields) -> Original:
    ordered = sorted(fields, key=lambda field: field[0] != "TY")
    text = "".join(f"{tag}  - {''.join(lines).strip()}\n" for tag, lines in ordered)
    keywords = [line for tag, lines in fields if tag == "KW" for line in lines]
    return Original("ris", text, "", ";".join(keywords))
