"""SubRip and WebVTT: what is said is one document."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from keyphrase_hf.documents.cleaning import one_line, without_disguises
from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.limits import MAX_SUBTITLES
from keyphrase_hf.documents.streams import InputFile

from .placed_rows import PlacedRows

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
TIMING = re.compile(rf"({_TIME}) *[-–—]+> *({_TIME})")
_ASIDE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_UNSAID = re.compile(
    r"<rt>[^<]{0,99}+|</?[A-Za-z\d][^<>\n]{0,200}+>|\{\\[^{}\n]{0,99}+\}"  # markup
    r"|\[[^\[\]]{0,60}+\]|^\([^()]{0,60}+\)$|[♪♫]",  # sounds
    re.MULTILINE,
)
_TURN = re.compile(r"^(?:>>+|[-–](?!\d)) ?")
_SPEAKER = re.compile(r"((?:[^\W\d_a-z][\w.'’-]*+ ?(?:\d+|\([^()]+\))? ?){1,4}): ")
_NO_SPACE = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])")
_PAUSE = 0.05  # seconds after which the same words are said again, and not only shown again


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
    starts = [at for at, line in enumerate(lines) if TIMING.match(line)]
    if not starts and not text.lstrip().startswith("WEBVTT"):
        raise ValueError("not subtitles: no line has times such as 00:00:01,000 --> 00:00:04,000")
    for at, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        own = lines[at + 1 : end]
        filled = [line for line in own if line]
        if end < len(lines) and filled and (filled[-1].isdigit() or _ends_in_name(own)):
            own = own[: len(own) - 1 - own[::-1].index(filled[-1])]
        said = "\n".join(part for part in "\n".join(own).split("\n\n") if not _ASIDE.match(part))
        if broken := next(
            (line for line in said.split("\n") if "-->" in line and line[0].isdigit()), ""
        ):
            raise ValueError(f"line {lines.index(broken, at) + 1}: {broken!r:.60} is not two times")
        plain = html.unescape(_UNSAID.sub("", said)).split("\n")
        start, stop = map(_seconds, TIMING.findall(lines[at])[0])
        yield _Cue(start, stop, [line for p in plain if (line := _TURN.sub("", one_line(p)))])


def _ends_in_name(lines: list[str]) -> bool:
    """Whether the last line is the next cue's name, which stands right above its times."""
    return len(lines) > 1 and bool(lines[-1]) and not lines[-2]


def _seconds(time: str) -> float:
    clock, _, fraction = time.replace(",", ".").partition(".")
    parts = reversed(clock.split(":")[:3])
    return sum(int(part) * 60**place for place, part in enumerate(parts)) + float(f"0.{fraction}")


def _said(cues: Iterator[_Cue]) -> list[str]:
    """Rolling captions show a line again above the next, or let it grow a word at a time."""
    said: list[str] = []
    last = _Cue(0, 0, [])
    for cue in cues:
        shown = last.lines[-9:] if cue.start - last.end < _PAUSE else []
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
