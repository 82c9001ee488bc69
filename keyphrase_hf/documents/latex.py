"""LaTeX as text. A full parser would take an abstract's bare % for a comment and $ for maths."""

import re
import unicodedata
from functools import cache

_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u0306\u030c\u030b\u030a\u0327\u0328"
_MARKS = dict(zip("`'^~=.\"uvHrck", _COMBINING, strict=True))
_LETTER = r"(?:\\[ij](?![A-Za-z]) ?|[A-Za-z])"
_BRACED = rf"\\[{''.join(_MARKS)}]\{{{_LETTER}\}}"
_BARE = rf"\\(?:[`'^~=.\"]|[uvHrck] ){_LETTER}"
_SPECIAL = r"\{\\(?:ss|aa|AA|ae|AE|oe|OE|[oOlL])\}"
_ACCENT = re.compile(rf"\{{(?:{_BRACED}|{_BARE})\}}|{_BRACED}|{_BARE}")
# Outside BibTeX, \"a\" and user\'s are escaped quotes, so a bare accent must be inside a word.
_SURE_ACCENT = re.compile(
    rf"\{{(?:{_BRACED}|{_BARE})\}}|{_BRACED}|{_SPECIAL}"
    r"|(?<=[A-Za-z])\\[`'^~\"](?:[aeiouyn]|\\i\b ?)"
)

_TOKEN = re.compile(
    r"\$\{\}\$|(?P<maths>\$(?![\s\d])[^$]*[^\s$\\]\$(?!\d)|\$\d[^\s$]*\$(?!\d))"
    r"|\\(?P<name>[A-Za-z]+)(?P<after>\{[^{}]*\}| ?)|\\(?P<escaped>.)|``|''|-{2,3}|(?<=[\w.])~|[{}]"
)
_LIGATURES = {"${}$": "", "``": "“", "''": "”", "--": "–", "---": "—", "~": " ", "{": "", "}": ""}
_FONT = re.compile(
    r"(?:text|math)?(?:it|bf|sc|sf|tt|rm|sl|cal)|em|emph|text|mbox|url|text\w+script"
)
_MORE_SYMBOLS = {
    "textless": "<",
    "textgreater": ">",
    "textbraceleft": "{",
    "textbraceright": "}",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "textasciicircum": "^",
    "copyright": "©",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
}


def decode_accents(text: str) -> str:
    """Accents alone, for text that may or may not be LaTeX."""
    return _SURE_ACCENT.sub(_accented, text) if "\\" in text else text


def decode_latex(text: str) -> str:
    """A BibTeX value. Formulas and unknown commands stay as they are written."""
    return _TOKEN.sub(_token, _ACCENT.sub(_accented, text))


def accented(letters: str, command: str) -> str:
    """With the accent that a command such as " or c stands for on the first letter."""
    return unicodedata.normalize("NFC", letters[0] + _MARKS[command]) + letters[1:]


def _accented(match: re.Match[str]) -> str:
    if re.fullmatch(_SPECIAL, match[0]):
        return decode_latex(match[0])
    command = match[0].strip("{} ")
    return accented(command[-1], command[1])


def _token(match: re.Match[str]) -> str:
    if maths := match["maths"]:
        return (maths[1] == "\\" and _symbols().get(maths[2:-1])) or maths  # $\alpha$ is a letter
    if escaped := match["escaped"]:
        return " " if escaped in "\\,;" else "" if escaped in "-/" else escaped
    if not (name := match["name"]):
        return _LIGATURES[match[0]]
    argument = decode_latex(match["after"])
    if _FONT.fullmatch(name):
        return argument.lstrip()
    symbol = _symbols().get(name)
    return symbol + argument if symbol else match[0]


@cache
def _symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    specs = get_default_latex_context_db().iter_macro_specs()
    found = {spec.macroname: spec.simplify_repl for spec in specs}
    return {k: v for k, v in found.items() if isinstance(v, str) and len(v) == 1} | _MORE_SYMBOLS
