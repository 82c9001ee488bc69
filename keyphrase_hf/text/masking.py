"""Hides what is no running text, letter for letter, so that offsets into the source still hold."""

from itertools import pairwise

import regex

from keyphrase_hf.schema.stored import FORMAT_VERSION

INVISIBLE = "\xad"  # a soft hyphen: it stands for each character of a break inside a word
BREAK = "\u2029"  # no phrase crosses it
_SHORT_LINE = 50  # letters: a shorter line was ended on purpose, and a longer one was wrapped
_WRAPS = range(12, 200)  # letters: the widths that text is wrapped at
SITES = "com|org|net|io|info|ai|fm|tv"  # that end a name

_MARKUP = regex.compile(r"</?(?!digit>)[a-zA-Z][a-zA-Z\d:]{0,15} ?/?>|&#?\w{2,8};|\\[a-zA-Z]++")
_LINK = regex.compile(r"(?:\b(?:https?|ftp)://|\bwww\.|\b10\.\d{4,9}/)[!-~]++")
_EMAIL = regex.compile(r"(?:\{[^{}@]{1,200}+\}|(?<![\w.+-])[\w.+-]{1,64}+)@[\w-]++(?:\.[\w-]++)++")
_DOMAIN = regex.compile(
    r"(?<![\w.-])[\w-]{1,64}+(?:\.[\w-]{1,64}+){0,4}?\.(?:com|org|edu|gov|net|io|info)\b[!-~]*+"
)
_TELEPHONE = regex.compile(
    r"(?<![\w.-])(?:\+\d{1,3}(?:[ .-]\(?\d{1,4}\)?){2,5}|(?:\(\d{3}\) ?|\d{3}[ .-])?\d{3}-\d{4})\b"
)
# Each with a quick test, as most texts have none.
_NOISE = [
    (regex.compile(hint), pattern)
    for hint, pattern in [
        (r"[<&\\]", _MARKUP),
        (r"://|www\.|10\.\d{4}", _LINK),
        ("@", _EMAIL),
        (r"\.(?:com|org|edu|gov|net|io|info)\b", _DOMAIN),
        (r"-\d{4}|\+\d", _TELEPHONE),
    ]
]
_NAME = regex.compile(rf"\w+\.(?:{SITES})(?:['’]s|-\w+)?[.,;:!?)\]\"']*")  # no address
_BROKEN_WORD = regex.compile(
    r"(?<![\p{L}\p{N}])(?P<left>[\p{L}\p{M}\p{N}]{1,64}+)(?P<hyphen>[-‐\xad])"
    r"(?P<space>[ \t]{0,8}\r?\n[ \t]{0,80})(?=(?P<right>[\p{L}\p{M}\p{N}]{1,64}+)(?P<more>-?))"
)
_HYPHENATED = regex.compile(r"\b(\w{1,64}+)(?=[-‐](\w{1,64}+))")
_ENDED_LINE = regex.compile(rf"(?m)^([^\n]{{0,{_SHORT_LINE}}}+)\n(?=[ \t]*+[\p{{Lu}}\d])")
_LINE_BREAK = regex.compile(r"[^\S\r\n]*+[\r\n]\s*+")
_BETWEEN_UNSPACED = regex.compile(r"(?<=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])\r?\n")


def clean(text: str, version: int = FORMAT_VERSION) -> str:
    """The same length of text, with addresses and markup blanked and broken words joined."""

    def blank(found: regex.Match[str]) -> str:
        is_name = version >= 3 and found.re is _DOMAIN and _NAME.fullmatch(found[0])
        return found[0] if is_name else BREAK * len(found[0])

    for hint, pattern in _NOISE:
        if hint.search(text):
            text = pattern.sub(blank, text)
    if "\n" not in text:
        return text
    if version >= 3:
        text = _end_headings(text)
    if _BROKEN_WORD.search(text):
        text = _join_broken_words(text)
    return _ENDED_LINE.sub(rf"\1{BREAK}", text)


def spell(cleaned: str) -> str:
    """A stretch of cleaned text as it is shown: on one line."""
    if cleaned.isprintable():
        return cleaned
    return _LINE_BREAK.sub(" ", _BETWEEN_UNSPACED.sub("", cleaned.replace(INVISIBLE, "")))


def _end_headings(text: str) -> str:
    """A line that is far shorter than the next was not wrapped. This needs no capital letter."""
    lines = text.split("\n")
    ends = [
        BREAK
        if after.lstrip()[:1].isalpha()
        and not after.lstrip()[0].islower()
        and (len(line) < 0.6 * len(after) or len(line) not in _WRAPS)
        else "\n"
        for line, after in pairwise(lines)
    ]
    return "".join(map(str.__add__, lines, [*ends, ""]))


def _join_broken_words(text: str) -> str:
    """photo-|synthesis loses its hyphen. anti-|PD-1 keeps it, as does one that the text repeats."""
    hyphenated = set(_HYPHENATED.findall(text.lower()))

    def join(found: regex.Match[str]) -> str:
        left, right = found["left"], found["right"]
        keeps = (
            not (left[-1].islower() and right[0].islower())
            or found["more"]
            or text[found.start() - 1 : found.start()] == "-"
            or (left.lower(), right.lower()) in hyphenated
        )
        return left + (found["hyphen"] if keeps else INVISIBLE) + INVISIBLE * len(found["space"])

    return _BROKEN_WORD.sub(join, text)
