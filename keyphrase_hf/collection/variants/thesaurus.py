"""VOSviewer's thesaurus file: each `label` is replaced by its `replace by`, or else removed."""

import csv
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.columns import fold
from keyphrase_hf.documents.reading import RecordReader

_HEADER = ("label", "replaceby")
_REMEDY = "it should be a text file with the columns 'label' and 'replace by'"


def read_thesaurus(path: str | os.PathLike[str]) -> dict[str, str]:
    """Each label's last replacement, which is empty for a removal."""
    if not Path(path).exists():
        raise FileNotFoundError(f"{path}: no such thesaurus file.")
    rules: dict[str, str] = {}
    with RecordReader().open(Path(path)) as file:
        if file.is_binary:
            raise ValueError(f"not a thesaurus; {_REMEDY}, as a spreadsheet saves CSV")
        for line, label, replacement in _rules(list(file.lines())):
            if rules.setdefault(label, replacement).casefold() != replacement.casefold():
                raise ValueError(
                    f"line {line} replaces {label!r} by {replacement!r}, "
                    f"and an earlier line by {rules[label]!r}"
                )
        folded = {label.casefold(): replacement for label, replacement in rules.items()}
        return {label: _follow(label, rules, folded) for label in rules}


class Thesaurus:
    """Finds the rule for a phrase: by its own letters, or else as a variant of a label."""

    def __init__(self, rules: Mapping[str, str], meaning: Callable[[str], str]) -> None:
        self._rules = rules
        self._by_letters = {label.casefold(): label for label in reversed(list(rules))}
        self._by_meaning = {meaning(label): label for label in reversed(list(rules))}
        self._kept = {meaning(replacement): replacement for replacement in rules.values()}
        self.unused = dict.fromkeys(rules)

    def replacement(self, phrase: str, meaning: str) -> str | None:
        """None if no rule applies, and empty for a removal."""
        label = phrase if phrase in self._rules else self._by_letters.get(phrase.casefold())
        if label is None and meaning in self._kept:  # removing "ICU" leaves what was sent elsewhere
            return self._kept[meaning]
        if label is None and (label := self._by_meaning.get(meaning)) is None:
            return None
        self.unused.pop(label, None)
        return self._rules[label]


def _rules(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    start, delimiter, names = _header(lines)
    columns = [names.index(name) for name in _HEADER]
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for cells in rows:
            if "".join(cells[len(names) :]).strip():
                raise ValueError(f"line {number} has too many fields; quote one with {delimiter!r}")
            if len(cells) == 1 and "\t" in cells[0].strip():
                raise ValueError(f"line {number} has a tab where the header has {delimiter!r}")
            label, replacement = (one_line("".join(cells[i : i + 1])) for i in columns)
            if replacement and not fold(label):
                raise ValueError(f"line {number} has the replacement {replacement!r} but no label")
            if fold(label) and (fold(label), fold(replacement)) != _HEADER:
                yield number, label, replacement
            number = start + rows.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {number} has a stray quotation mark ({error})") from error


def _header(lines: list[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines, start=1):
        for delimiter in "\t,;|":
            names = list(map(fold, line.split(delimiter)))
            if set(_HEADER) <= set(names):
                return number, delimiter, names
    raise ValueError(f"the thesaurus has no header; {_REMEDY}, with a tab or a comma between")


def _follow(label: str, rules: Mapping[str, str], folded: Mapping[str, str]) -> str:
    seen, phrase = {label.casefold()}, rules[label]
    while phrase:
        following = rules.get(phrase, folded.get(phrase.casefold(), phrase))
        if following.casefold() == phrase.casefold():
            return following
        if phrase.casefold() in seen:
            raise ValueError(f"the replacements of {label!r} go round in a circle")
        seen.add(phrase.casefold())
        phrase = following
    return phrase
