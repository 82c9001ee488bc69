"""Annif's TSV and CSV, other tables of terms, and plain lists."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from keyphrase_hf.documents.cleaning import clean_text
from keyphrase_hf.documents.formats.tables.headers import filled, is_data, report_preamble
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.schema.concept import Concept, Label
from keyphrase_hf.schema.sources import fold

from .labels import language_of, report_unlabelled, tagged_label

# Folded, in the singular, and the most trusted first.
_NAMES = {
    "id": "uri concepturi iri conceptid classid termid descriptorui id identifier url code",
    "notation": "notation",
    "preferred": "preflabel preferredlabel preferredterm preferredname label term descriptor "
    "descriptorname subjectheading heading keyword keyphrase subject name phrase tag topic "
    "concept title",
    "alternative": "altlabel alternativelabel alternatelabel alternative alt labelalt hiddenlabel "
    "synonym alias aliase variant entryterm nonpreferredterm usedfor usefor uf",
    "links": "broader broaderterm broaderid bt parent parentid narrower narrowerterm nt related "
    "relatedterm rt",
    "deprecated": "deprecated obsolete status",
    "language": "language lang",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_TRUST = {name: rank for rank, name in enumerate(_ROLES)}
_WITH_LANGUAGE = re.compile(r"(.+?)[\s_@.:(\[-]+([a-z]{2,3})(?:[-_][a-z\d]{1,8}){0,3}[)\]]?")
_ID = re.compile(r"<\S+>|[a-z]+:\S+|[\w.:/#-]*\d[\w.:/#-]*")
_IN_A_CELL = re.compile(r"[|;\n]")
_OPENS_WITH_QUOTE = re.compile(r'(?<=>\t)"[^"\t]*+"[^"\t\n][^\t\n]*+')
_DEPRECATED = {"true", "1", "yes", "y", "x", "deprecated", "obsolete"}
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_HEADER_SEARCH = 10  # rows

Column = tuple[int, str, str]  # its place, role and language
NumberedRows = Iterator[tuple[int, list[str]]]  # each with its line's number


def read(file: InputFile) -> Iterator[Concept]:
    top = [line for line in file.head_text.split("\n", 200)[:200] if _has_content(line)]
    tabs = any("\t" in line.strip() for line in top)
    delimiter, at, columns = _layout(top, "\t" if tabs else _DELIMITERS.get(file.suffix, ""))
    rows: NumberedRows
    if not delimiter:
        terms = enumerate(file.lines(), start=1)
        rows, width = ((number, [line]) for number, line in terms if _has_content(line)), 1
    elif at is None:
        rows = _rows(map(_requoted, file.lines()), delimiter)
        columns += [(2, "notation", "")] if tabs and columns[1:] else []  # as in Annif's
        width = len(columns)
    else:
        table = _rows(file.lines(), delimiter)
        *above, header = (cells for _, cells in islice(table, at + 1))
        report_preamble(file.name, above)
        rows, width = (row for row in table if is_data(row[1], header)), len(header)
    return _concepts(file.name, rows, columns, width)


def _has_content(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("# ")


def _rows(lines: Iterable[str], delimiter: str, strict: bool = True) -> NumberedRows:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    number = 1
    try:
        for cells in reader:
            if filled(cells) and not cells[0].startswith(("# ", "sep=")):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"line {number}: a quotation mark is not closed or not doubled ({error})"
        ) from error


def _requoted(line: str) -> str:
    """Annif quotes no cell, so in its TSV a label may start with a quotation."""
    return _OPENS_WITH_QUOTE.sub(lambda cell: '"{}"'.format(cell[0].replace('"', '""')), line)


def _layout(top: list[str], likely: str) -> tuple[str, int | None, list[Column]]:
    """The delimiter, or none for a plain list; the header's row, if any; and the columns.

    With no `likely` delimiter, the text is a plain list unless it is clearly a table.
    """
    tables = {d: [cells for _, cells in _rows(top, d, strict=False)] for d in "\t,;|"}
    headers = [
        (delimiter, at, columns)
        for delimiter, rows in tables.items()
        for at, cells in enumerate(rows[:_HEADER_SEARCH])
        if (columns := _columns(cells))
        and not _ID.fullmatch(cells[0].strip())
        and all(filled(above) < filled(cells) for above in rows[:at])
        and (likely or len(columns) > 1)
    ]
    if headers:  # a lone column fits every delimiter
        return max(headers, key=lambda h: (len(h[2]), len(tables[h[0]][h[1]]), h[0] == likely))
    for delimiter, rows in tables.items():
        pairs = sum(filled(cells) > 1 and bool(_ID.fullmatch(cells[0].strip())) for cells in rows)
        if pairs > len(rows) / 2 and (likely or "://" in top[0]):
            return delimiter, None, [(0, "id", ""), (1, "preferred", "")]
    for delimiter, rows in tables.items() if likely else ():
        if sum(filled(cells) > 1 for cells in rows) > len(rows) / 2:
            raise ValueError(
                f"no column of terms among {delimiter.join(rows[0])!r:.100}; "
                "name it 'label' or 'term' in a header row"
            )
    return likely, None, [(0, "preferred", "")]


def _columns(header: list[str]) -> list[Column]:
    """None unless one holds the terms. Of several for the id or the term, the most trusted."""
    named = []
    for place, cell in enumerate(header):
        cell = cell.strip().lower().removeprefix("skos:")
        for text, language in _readings(cell):
            if name := next((n for n in (fold(text), fold(text)[:-1]) if _names(n, text)), ""):
                named.append((_TRUST[name], place, _ROLES[name], language))
                break
    columns: list[Column] = []
    for _, place, role, language in sorted(named):
        if role in ("alternative", "links") or all(c[1:] != (role, language) for c in columns):
            columns.append((place, role, language))
    return columns if any(role == "preferred" for _, role, _ in columns) else []


def _readings(cell: str) -> Iterator[tuple[str, str]]:
    """As a name, and as a name with a language. "Term (old)" is not in Mochi, whose code it has."""
    yield cell, ""
    if tagged := _WITH_LANGUAGE.fullmatch(cell):
        language = language_of(tagged[2])
        if len(language) == 2 or cell.startswith("label_") or "@" in cell:
            yield tagged[1], language or tagged[2]


def _names(name: str, text: str) -> bool:
    return name in _ROLES and fold(text) in (name, f"{name}s")


def _concepts(
    name: str, rows: NumberedRows, columns: list[Column], width: int
) -> Iterator[Concept]:
    """Rows with one id are one concept. With no id, a term is its own."""
    entries: dict[str, dict[str, list[Label]]] = {}
    for number, cells in rows:
        try:
            if filled(cells[width:]):
                raise ValueError(
                    f"the row has more than {width} field(s); put quotation marks around a term "
                    "that holds the separator"
                )
            id, labels = _entry(cells, columns)
            if not id:
                raise ValueError("the row has no term")
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from None
        entry = entries.setdefault(id, labels)
        for role in labels if entry is not labels else ():
            entry[role] += labels[role]

    ids = {label.text: id for id, entry in entries.items() for label in entry["preferred"]}
    unlabelled = []
    for id, entry in entries.items():
        if any(flag.text.lower() in _DEPRECATED for flag in entry["deprecated"]):
            continue
        if not entry["preferred"]:  # as Annif marks a deprecated one
            unlabelled.append(id)
        else:
            targets = (link.text.strip("<>") for link in entry["links"])
            links = tuple(t if t in entries else ids.get(t, t) for t in targets)
            labels_of = tuple(entry["preferred"]), tuple(entry["alternative"])
            yield Concept(id, *labels_of, links, *(n.text for n in entry["notation"][:1]))
    report_unlabelled(name, unlabelled)


def _entry(cells: list[str], columns: list[Column]) -> tuple[str, dict[str, list[Label]]]:
    values = [(role, cells[at], language) for at, role, language in columns if at < len(cells)]
    of_row = {role: text.strip() for role, text, _ in values if role in ("id", "language")}
    labels: dict[str, list[Label]] = defaultdict(list)
    for role, text, language in values:
        if role not in of_row:
            text = clean_text(text)
            parts = _IN_A_CELL.split(text) if role in ("alternative", "links") else [text]
            language = language or of_row.get("language", "")
            labels[role] += [tagged_label(part, language) for part in parts if part.strip()]
    own = next((label.text for label in labels["notation"] + labels["preferred"]), "")
    return of_row.get("id", "").removeprefix("<").removesuffix(">") or own, labels
