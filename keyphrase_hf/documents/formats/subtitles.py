"""SubRip and WebVTT: what is said is one document."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from keyphrase_hf.documents.cleaning import one_line, without_disguises
from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.limits import MAX_SUBTITLES
from keyphrase_hf.documents.streams import InputFile

from .placed_rows import PlacedRows

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"({_TIME}) *[-–—]+> *({_TIME})")
_NEXT_NUMBER, _NEXT_NAME = re.compile(r"(?m)^\d++\Z"), re.compile(r"(?:^|\n)\n.++\Z")
_ASIDE = re.compile(r"\n?(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_UNSAID = re.compile(
    r"<rt>[^<]{0,99}+|</?[A-Za-z][^<>\n]{0,200}+>|<[\d:.]++>|\{\\[^{}\n]{0,99}+\}"  # markup
    r"|\[[^\[\]]{0,60}+\]|^\([^()]{0,60}+\)$|[♪♫]",  # sounds
    re.MULTILINE,
)
_TURN = re.compile(r"^(?:>>+|[-–](?!\d)) ?")
_SPEAKER = re.compile(r"((?:[^\W\d_a-z][\w.'’-]*+ ?(?:\d+|\([^()]+\))? ?){1,4}): ")
_NO_SPACE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])")
_PAUSE = 0.5  # seconds after which the same words are said again, and not only shown again


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def read(file: InputFile, columns: Columns) -> PlacedRows:
    try:
        lines = _said(_cues(without_disguises(file.text(MAX_SUBTITLES))))
    except ValueError as error:
        yield "", error
        return
    speakers = Counter(found[1] for line in lines if (found := _SPEAKER.match(line[:80])))
    for at, line in enumerate(lines):
        if (found := _SPEAKER.match(line[:80])) and speakers[found[1]] > 1:
            lines[at] = line[found.end() :]
    yield "", {"id": file.name, "title": "", "abstract": _NO_SPACE.sub("", " ".join(lines))}


def _cues(text: str) -> Iterator[_Cue]:
    lines = [line.strip() for line in text.split("\n")]
    starts = [at for at, line in enumerate(lines) if _TIMING.match(line)]
    is_vtt = text.lstrip().startswith("WEBVTT")
    if not starts and not is_vtt:
        raise ValueError("not subtitles: no line has times such as 00:00:01,000 --> 00:00:04,000")
    for number, line in enumerate(lines, start=1):
        if "-->" in line and line[0].isdigit() and not _TIMING.match(line):
            raise ValueError(f"line {number}: {line!r:.60} is not two times")
    for at, end in pairwise([*starts, len(lines)]):
        body = "\n".join(lines[at + 1 : end])
        if end < len(lines):
            body = _NEXT_NAME.sub("", body) if is_vtt else _NEXT_NUMBER.sub("", body.rstrip())
        parts = (part for part in body.split("\n\n") if not (is_vtt and _ASIDE.match(part)))
        plain = map(one_line, html.unescape(_UNSAID.sub("", "\n".join(parts))).split("\n"))
        start, stop = map(_seconds, _TIMING.findall(lines[at])[0])
        yield _Cue(start, stop, [words for line in plain if (words := _TURN.sub("", line))])


def _seconds(time: str) -> float:
    clock, _, fraction = time.replace(",", ".").partition(".")
    parts = reversed(clock.split(":")[:3])
    return sum(int(part) * 60**place for place, part in enumerate(parts)) + float(f"0.{fraction}")


def _said(cues: Iterator[_Cue]) -> list[str]:
    """Rolling captions show a line again above the next, or let it grow a word at a time."""
    said: list[str] = []
    last = _Cue(0, 0, [])
    for cue in cues:
        shown = last.lines[-9:] if len(cue.lines) > 1 or cue.start - last.end < _PAUSE else []
        for count in range(min(len(shown), len(cue.lines)), 0, -1):
            *whole, growing = shown[-count:]
            if cue.lines[: count - 1] == whole and f"{cue.lines[count - 1]} ".startswith(
                f"{growing} "
            ):
                del said[-count:]
                break
        said += cue.lines
        last = cue
    return said
