"""What a label's own shape says: its other forms, and what tells it from its siblings."""

import re
from collections.abc import Iterator

import regex

_QUALIFIED = re.compile(r"(.+?)\s*((?<=\s)\([^()]+\)|（[^（）]+）|(?<=\s)<[^<>]+>)")
_MARK = regex.compile(
    r"\b(?:\p{Lu}|[IVX]{2,4}|\p{Greek}|\w*\d\w*|(?i:alpha|beta|gamma|delta|kappa))(?![\w.'’])"
    r"|(?<=\w )[a-z]$"
)
_MOST_INVERTED = 4  # parts


def other_forms(label: str) -> Iterator[tuple[str, str]]:
    """Without the qualifier of "Mercury (planet)", and with "Stress, Physiological" turned.

    Each comes with the qualifier that it lacks.
    """
    qualifier = ""
    qualified = label[-1] in ")）>" and _QUALIFIED.fullmatch(label)
    if qualified and not _MARK.fullmatch(qualified[2][1:-1]):  # unlike "Chromium (VI)"
        yield (label := qualified[1]), (qualifier := qualified[2][1:-1])
    if 0 < label.count(", ") < _MOST_INVERTED:
        yield " ".join(reversed(label.split(", "))), qualifier
    if " & " in label:
        yield label.replace(" & ", " and "), qualifier


def marks(label: str) -> list[str]:
    """Its lone letters and its numbers, as in "Vitamin D", "Cr(III)" and "Type 2 diabetes"."""
    return _MARK.findall(label)
