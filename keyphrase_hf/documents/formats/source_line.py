"""Takes apart a line such as "Urban Wildlife. 9(2):20-31, 2021.", where a format has no more."""

import re

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec|Spring|Summer|Fall|Autumn|Winter)"
_VOLUME = r"(?i:vol(?:ume|\.)?|v\.|bd\.) ?"
_ISSUE = r"(?i:no|nr|n|n[uú]m|iss|issue|heft)\b\.? ?"
_AFTER_NAME = re.compile(
    rf";|\b(?:{_VOLUME}|{_ISSUE})\d|\b{_MONTH}[\w/]{{0,12}}\.? ?\d|(?<![\w-])\(?\d+\b(?!-[A-Za-z])"
    r"|(?<=[A-Za-z.])\d+(?=:)"
)
_PARTS = {
    "Volume": re.compile(
        rf"\b{_VOLUME}(\d+)|(?<![\d(-])(\d{{1,4}})(?= ?\(\d|:\w?\d)|^(\d{{1,3}})(?=, ?\d)"
    ),
    "Issue": re.compile(rf"\b{_ISSUE}(\d[\d/-]*)|\d ?\((\d{{1,3}}(?:[-/]\d+)?)\)"),
    "Pages": re.compile(
        r"(?:\bp?p\.? ?|(?<=[\d)]): ?(?=\w?\d+(?:[-–,.]|$))|[;,)] ?(?=[^\Wp]?\d+[-–](?!\d\d-)))"
        r"([A-Za-z]?\d+(?:[-–][A-Za-z]?\d+)?)"
    ),
    "Source year": re.compile(r"(?<![\d:–-])((?:1[89]|20)\d\d)(?![\d:–(-])"),
}


def source_parts(line: str) -> dict[str, str]:
    """Journal, Volume, Issue, Pages and Source year, as far as the line has them."""
    line = line[:500]
    end = found.start() if (found := _AFTER_NAME.search(line, 1)) else len(line)
    cells = {"Journal": line[:end].strip(" .,;:")}
    for name, pattern in _PARTS.items():
        if found := pattern.search(line[end:]):
            cells[name] = found[found.lastindex or 0]
    return {name: cell for name, cell in cells.items() if cell}
