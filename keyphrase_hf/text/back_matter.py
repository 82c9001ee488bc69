"""Finds a paper's reference lists, and its statements of thanks, funding and interests.

A heading alone proves nothing: reports and manuals have sections called "Funding" or "Reference".
What stands under it must read as back matter, and the back matter ends where that stops.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

_NUMBER = r"[\s#*]{0,8}+(?:(?:[\dIVX]{1,4}[.)]?\s{1,4})|\d\.)?"
_REFERENCES = (
    "references?(?: cited| and notes| list)?|notes and references|(?:literature|works) cited"
    "|(?:selected )?bibliogra(?:phy|phie|f[ií]a|fie)|r[eé]f[eé]rences(?: bibliographiques)?"
    "|refer[eê]ncias(?: bibliográficas)?|literatur(?:verzeichnis|a)?|literatuur|daftar pustaka"
    "|riferimenti bibliografici|kaynak(?:ça|lar)|lähteet|tài liệu tham khảo|المراجع|منابع"
    "|(?:список )?литератур[аы]|(?:[参參] ?考 ?|引 ?用 ?)?文 ?[献獻]|참고 ?문헌"
)
_STATEMENTS = (
    "acknowledge?ments?|remerciements|agradecim(?:ie|e)ntos|danksagung|ringraziamenti"
    "|благодарности|致 ?[谢謝]|謝 ?辞|감사의 글|funding(?: information| sources?| statement)?"
    "|author(?:s?['’]s?)? contributions?|(?:conflicts? of|(?:declaration of )?competing) interests?"
)
_HEADING = regex.compile(
    rf"{_NUMBER}[\[【［〔]?(?!\p{{Ll}})(?i:(?P<references>{_REFERENCES})|{_STATEMENTS})"
    r"(?:[\s*:.：\]】］〕]*+$|[:.]\**\s|[：】])"
)
_MATTER_AGAIN = regex.compile(
    rf"{_NUMBER}(?=\p{{Lu}})(?i:appendi(?:x|ces)|annex|chapter)|附录|付録"
)
_METHODS = regex.compile(rf"{_NUMBER}(?i:(?:materials? and )?methods?|methodology)\**(?::|\s*$)")
_RESULTS = regex.compile(rf"{_NUMBER}(?i:results(?: and discussion)?|findings)\**(?::|\s*$)")
_CITES = regex.compile(r" \[\d{1,3}(?:[,–-] ?\d{1,3})*+\]|\bet al\b")

_YEAR = r"(?:1[89]|20)\d\d[a-z]?"
_SURNAME = r"\b\p{Lu}[\p{L}'’-]{1,30}+"
_AUTHOR = (  # Smith, J. or Smith JA, or J. Smith,
    rf"{_SURNAME},?\ \p{{Lu}}(?:\.|\p{{Lu}}{{0,2}}(?=[,.]|\ \())"
    rf"|\b(?:\p{{Lu}}\.\ ?){{1,3}}{_SURNAME}(?=[,.:]|\ and\ )"
)
_ENTRY_START = regex.compile(
    rf"\W{{0,3}}(?:\[\w{{1,8}}\]|(?:\d{{1,3}}\W{{1,2}})?"
    rf"(?:{_AUTHOR}|[^.]{{1,80}}(?:\. | \(){_YEAR}\)?\.))"
)
_ENTRY_MARK = regex.compile(
    rf"""^\W{{0,3}}\[\w{{1,8}}\] | {_AUTHOR}
    | (?:[.,，．]\ ?|\b\p{{Lu}}[a-z]{{2,8}}+\.?\ ){_YEAR}(?:[.,;:，．：]|$)  # . 1999. or May 1999,
    | [(（]{_YEAR}[)）](?![,;]?\ \p{{Ll}})  # (1999). but not (1999) shows
    | \d\ ?[(（]\d{{1,3}}[)）] | [:：,]\ ?\d{{1,5}}[-–]+\d{{1,5}}\.  # 12(3) and : 20-31.
    | \b(?:pp?|[Vv]ol|[Ee]ds?)\. | \bpages\ \d | \[[JMCDR](?:/OL)?\]
    | \b(?:doi|DOI|ISBN|arXiv|Press|Proceedings|Proc|Journal)\b""",
    regex.VERBOSE,
)
_LINK = regex.compile(r"https?://|www\.")
_ENTRY_LENGTH = 150  # characters: an entry has a mark in so many
_WRAPPED, _INTERRUPTED = 200, 600  # characters with no mark: within an entry, and between two

_STATEMENT = regex.compile(
    r"""(?i)\bthank|grateful|gratitude|indebted|acknowledg
    |\b(?:work|research|study|trial|paper|article|publication|material|authors?)\b[^.]{0,80}?
        \b(?:support|fund|financ|sponsor|grant)
    |\b(?:grants?|awards?|contracts?)\ (?:no|number|agreement|\S*\d)|\bfunders?\b
    |^(?:fund|support)ed\ by
    |\bdeclare|\bdisclos|\b(?:competing|conflicts?\ of)\ interest|\bthe\ manuscript\b|\bopinions\b
    |remerci|agradec|\bdank|ringrazi|благодар|[感致][谢謝]|謝意|资助|助成|감사|지원""",
    regex.VERBOSE,
)
_SENTENCE_END = regex.compile(r"[.!。．][\s)\"”*]*+$")
_LONGEST_STATEMENT, _LONGEST_NAME = 2000, 300  # characters of a paragraph, and of bare names


def back_matter(lines: Sequence[str], in_paper: bool = False) -> set[int]:
    """The positions of the lines, or paragraphs, that are back matter.

    Args:
        in_paper: The caller knows that this is a paper, as from its abstract.
    """
    references: set[int] = set()
    statements: set[int] = set()
    for at, is_references, section in _sections(lines):
        if is_references:
            references.update(at + inside for inside in _entries(section))
        else:
            statements.update(range(at, at + _statement_length(section)))
    return references | statements if statements and (in_paper or is_paper(lines)) else references


def is_paper(lines: Sequence[str]) -> bool:
    """Whether a text cites others, or has methods and results."""
    return (
        (any(map(_METHODS.match, lines)) and any(map(_RESULTS.match, lines)))
        or len(_CITES.findall(" ".join(lines))) >= 3
        or any(is_references and _entries(text) for _, is_references, text in _sections(lines))
    )


def is_references_heading(line: str) -> bool:
    return bool((found := _HEADING.fullmatch(line)) and found["references"])


def _sections(lines: Sequence[str]) -> Iterator[tuple[int, bool, list[str]]]:
    """Each heading's place and kind, and the text from its end to the next such heading."""
    headings = [(at, found) for at, line in enumerate(lines) if (found := _HEADING.match(line))]
    ends = [*(at for at, _ in headings), len(lines)][1:]
    for (at, heading), end in zip(headings, ends, strict=True):
        yield at, bool(heading["references"]), [lines[at][heading.end() :], *lines[at + 1 : end]]


def _entries(section: list[str]) -> list[int]:
    """The heading and the entries under it, or nothing if there are none."""
    entries: list[int] = []
    marks = after = gap = 0  # `gap` characters have come since the latest entry, from `after` on
    for at, line in enumerate(map(str.strip, section)):
        if gap > (_INTERRUPTED if marks else _WRAPPED) or _MATTER_AGAIN.match(line):
            break
        count = len(_ENTRY_MARK.findall(line))
        if count + len(_LINK.findall(line)) >= _marks_needed(line, gap):
            entries += range(after if gap <= _WRAPPED else at, at + 1)
            marks, after, gap = marks + count, at + 1, 0
        else:
            gap += len(line)
    if marks < 2:
        return []
    for at, line in enumerate(section[after : after + 2], after):  # the last entry's wrapped end
        if not line[:1].islower() or _SENTENCE_END.search(section[at - 1][-20:]):
            break
        entries.append(at)
    return entries


def _marks_needed(line: str, gap: int) -> int:
    """Prose has years and names too, so more is asked of a line that may be prose."""
    if _ENTRY_START.match(line):
        return 1 + len(line) // (2 * _ENTRY_LENGTH)
    if _is_running_text(line):
        return 2 + 2 * len(line) // _ENTRY_LENGTH
    return 1 + len(line) // _ENTRY_LENGTH + (gap > _WRAPPED)


def _is_running_text(line: str) -> bool:
    words = line.split()
    return 2 * sum(word.islower() and word.isalpha() for word in words) > len(words) or "。" in line


def _statement_length(section: list[str]) -> int:
    """The lines of the heading and of each paragraph under it that thanks or declares."""
    if sum(map(len, section)) < _LONGEST_NAME and not any(map(_is_running_text, section)):
        return len(section)  # "Funding: Wellcome Trust." or "None."
    length = 0
    for start, end in _paragraphs(section):
        paragraph = " ".join(" ".join(section[start:end]).split())
        if len(paragraph) > _LONGEST_STATEMENT or not _STATEMENT.search(paragraph):
            break
        length = end
    return length


def _paragraphs(lines: list[str]) -> Iterator[tuple[int, int]]:
    """Runs of lines that end with a sentence, as the lines may be wrapped."""
    ends = [at for at, line in enumerate(lines, 1) if _SENTENCE_END.search(line[-20:])]
    return pairwise(sorted({0, *ends, len(lines)}))
