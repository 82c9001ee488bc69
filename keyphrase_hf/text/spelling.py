"""Reduces the ways to write one word to one form. The form need not be a real word."""

import re
import unicodedata

import regex

_GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in range(ord("α"), ord("ω") + 1)
}
_LONE_GREEK = regex.compile(r"(?<!\p{Greek})[α-ω](?!\p{Greek})")
_POSSESSIVE = re.compile(r"(?<=\w)['’‘ʼ`´][sS]\b")
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_WORD = regex.compile(r"(?:^\.(?=\p{L}))?[\p{L}\p{N}\p{M}]+(?:[+#]{1,2}(?![\p{L}\p{N}]))?")


def split(text: str) -> list[str]:
    """Words in their own case, without possessives. A lone Greek letter is spelt out."""
    text = _POSSESSIVE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("™", "").replace("\xad", ""))
        text = _LONE_GREEK.sub(lambda letter: letter[0].translate(_GREEK), text)
    return _WORD.findall(text.replace("&", " and "))


def without_accents(text: str) -> str:
    """Latin letters only: other scripts' marks are parts of their letters."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
