"""ProQuest's "text only" export: rules of underscores, and between them labelled paragraphs."""

import re
from collections.abc import Iterator
from typing import Any

from keyphrase_hf.documents.cleaning import one_line, without_disguises
from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.formats.placed_rows import PlacedRows
from keyphrase_hf.documents.limits import check_record_size
from keyphrase_hf.documents.streams import InputFile

SIGNATURE = (
    r"(?:_{40,}+\s++)?Report Information from ProQuest"
    r"|(?:_{40,}+\s|Document \d+ of \d+ *\n)(?s:.*?)"
    r"\n(?:ProQuest document ID:|Publication title:|http\S{1,99}proquest\S{1,99}/docview/)"
)
_RULE = re.compile(r"_{40,}\s*$")
_NUMBER = re.compile(r"\w+ \d+ \w+ \d+")  # "Document 1 of 20", in any language
_LABEL = re.compile(r"([^\W\d_a-z][\w /()&'’-]{1,45}):(?:\s|$)")
# Inside running text, "Methods:" or "Smith:" is no label, so only these end it.
_LABELS = re.compile(
    r"Abstract(?: \(.*\))?|Full [Tt]ext|Links|Title|Author|Credit|Subject|MeSH|Advisor|Location"
    r"|Classification|Company / organization|Business indexing term|Identifier / keyword|Database"
    r"|Publication (?:title|year|date|info)|Copyright|DOI|Accession number|Document URL"
    r"|ProQuest document ID|People"
)
_NAMES = {
    "Identifier / keyword": "Keywords",
    "ProQuest document ID": "Document ID",
    "Document URL": "URL",
    "Full Text": "Full text",
}
_NOTHING = {"None available.", "Not available."}


def read(file: InputFile, columns: Columns) -> PlacedRows:
    for number, lines in _sections(file):
        if row := _row(lines):
            yield f"line {number}", row


def _sections(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    lines: list[str] = []
    start, size = 1, 0
    for number, line in enumerate(file.lines(), start=1):
        line = without_disguises(line).strip()
        if (is_rule := _RULE.match(line)) or (line[:9] == "Document " and _NUMBER.fullmatch(line)):
            yield start, lines
            lines, start, size = [], number, 0
        if line and not is_rule:
            check_record_size(size := size + len(line))
            lines.append(line)
    yield start, lines


def _row(lines: list[str]) -> dict[str, Any] | None:
    """None for the cover, the table of contents, the bibliography and the closing notice."""
    is_numbered = bool(lines and _NUMBER.fullmatch(lines[0]))
    heading, *rest = lines[is_numbered:] or [""]
    fields: dict[str, list[str]] = {}
    name, value = "", []
    for line in rest:
        label = _LABEL.match(line)
        if label and (
            not name.startswith(("Abstract", "Full text")) or _LABELS.fullmatch(label[1])
        ):
            name, value = _NAMES.get(label[1], label[1]), [line[label.end() :]]
            if name.startswith("Abstract (") and "Abstract" not in fields:  # names its language
                name = "Abstract"
            fields.setdefault(name, value)  # the authors are listed twice
        elif line.startswith("http") and name in {"", "Author", "Publication info"}:
            fields.setdefault("Link", [line])
        else:
            value.append(line)
    if not is_numbered and fields.keys().isdisjoint({"Title", "Document ID", "Abstract", "Link"}):
        return None
    row = {name: one_line(" ".join(value)) for name, value in fields.items()}
    row = {name: cell for name, cell in row.items() if cell and cell not in _NOTHING}
    row.setdefault("Title", heading)
    if "Full text" in row:
        row.setdefault("Abstract", "\n".join(fields["Full text"]).strip())
    return row
