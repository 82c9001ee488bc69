"""Which encoding a file's text is in."""

import codecs
import re

_WIDE = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_EAST_ASIAN = ["gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp874"]
_ALPHABETS = [
    *(f"cp{number}" for number in (*range(1250, 1259), 850, 866)),
    *(f"iso8859-{number}" for number in (2, 5, 6, 7, 13, 15)),
    *(f"mac-{name}" for name in ("roman", "latin2", "greek", "cyrillic", "turkish")),
    *("koi8-r", "koi8-u"),
]
# A name or two fits many code pages about equally, and then the commonest is the best bet. A Mac's
# has its letters in other places, so that even a slight lead tells.
_HEAD_START = dict.fromkeys(set(_ALPHABETS) - {"mac-roman"}, 0.015)
_WINDOWS_MARKS = "‘’“”–—…".encode("cp1252")  # in English, these would pass for a Mac's letters
_UTF8_SIGN = rb"(?:[\xc2-\xc5]|\xe2\x80)[\x80-\xbf]"  # such as ü, ł and ’
_UTF8_IN_WORD = re.compile(rb"[a-z]%b(?![\x80-\xff])|(?<![\x80-\xff])%b[a-z]" % (2 * (_UTF8_SIGN,)))
_UTF8_WORD = re.compile(rb"(?:[\xe0-\xef][\x80-\xbf]{2}){2}|(?:[\xce-\xdb][\x80-\xbf]){2}")


def encoding_of(data: bytes) -> str:
    """UTF-8 counts even where it is damaged, so that it is refused and not read as a code page."""
    sample = data
    if b"\0" not in data:  # UTF-16 and UTF-32 have many
        text = data.decode("utf-8", "ignore")
        sound = len(text) - len(text.encode("ascii", "ignore"))
        if sound >= len(data) - len(text.encode()) or data.startswith(codecs.BOM_UTF8):
            return "utf-8"
        if data.translate(None, _WINDOWS_MARKS).isascii():
            return "cp1252"
        sample = b"\n".join(line for line in data.splitlines() if _tells(line))
    import chardet

    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=_WIDE + _EAST_ASIAN + _ALPHABETS,
        compat_names=False,
    )
    scores = {guess["encoding"] or "utf-8": guess["confidence"] for guess in guesses}
    encoding = next(iter(scores))
    if scores[encoding] - scores.get("cp1252", -1) <= _HEAD_START.get(encoding, 0):
        encoding = "cp1252"
    return "utf-8" if stray_utf8(data, encoding) else encoding


def stray_utf8(data: bytes, encoding: str) -> re.Match[bytes] | None:
    """A letter that the code page would garble, as "Müller" becomes "MÃ¼ller"."""
    if encoding not in _ALPHABETS or data.isascii():
        return None
    return _UTF8_IN_WORD.search(data) or (_UTF8_WORD.search(data) if encoding == "cp1252" else None)


def _tells(line: bytes) -> bool:
    """A library's English records would outvote the few that show its encoding."""
    return not line.isascii() or b"encoding=" in line or b"charset=" in line
