"""Reduces the ways to write one word to one form. The form need not be a real word."""

import re
import unicodedata

import regex

from keyphrase_hf.text.american import american
from keyphrase_hf.text.languages import ENGLISH, UNDETERMINED
from keyphrase_hf.text.words import spaced_words

_GREEK = {
    code: f" {unicodedata.name(chr(code)).split()[-1].lower().replace('lamda', 'lambda')} "
    for code in range(ord("α"), ord("ω") + 1)
}
_LONE_GREEK = regex.compile(r"(?<!\p{Greek})[α-ωΑ-Ω](?!\p{Greek})")
_INSIDE = re.compile(r"(?<=\w)(?:['’‘ʼ`´](?:[sS]\b)?|[.,])")
_ACCENT = regex.compile(r"(?<=\p{Latin})\p{Mn}+")
_TURKISH = re.compile("[ışğİŞĞ]")
_PERSIAN_PLURALS = ("ها", "های")  # written joined, or after a space or a half space
_VOWEL_SIGNS = regex.compile(r"(?<=[\p{Greek}\p{Hebrew}])\p{Mn}+|[\u0640\u064b-\u0652']")
_SAME_LETTERS = str.maketrans("ёأإآٱىیکךםןףץ", "еااااييكכמנפצ")
_TONE = re.compile("([ou])([\u0300\u0301\u0303\u0309\u0323])([aey])$")  # hóa is hoá
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_OPTIONAL_ACCENTS = {ENGLISH, UNDETERMINED, *"es pt fr it ca gl nl ro id ms".split()}  # noqa: SIM905
_ACCENT_MATTERS = re.compile(r".*(?:[^t]é|ó|ò)|.{0,4}té")  # marché, cantó; but not sécurité
_SCRIPTS = {"ko": ("가", "힣"), "he": ("א", "ת"), "ar": ("ء", "ي")}


def parts(word: str) -> list[str]:
    """Those that may also be written apart. A lone Greek letter is spelt out."""
    if word.isascii():
        return [word]
    word = _LONE_GREEK.sub(lambda letter: letter[0].lower().translate(_GREEK), word)
    return [part for part in word.replace("\u200c", " ").split() if part not in _PERSIAN_PLURALS]


def rules_for(word: str, language: str) -> str:
    """The word's language, which its script may tell better than its text does."""
    if word.isascii() or language in ("fa", "ur", "yi"):
        return ENGLISH if language in _SCRIPTS else language
    return next((code for code, (a, z) in _SCRIPTS.items() if a <= word[-1] <= z), language)


def lower_cases(word: str, language: str) -> list[str]:
    """Two for a Turkish word with an I, which is ı but in loans. Optional signs are left out."""
    word = word.replace(".", "") if word[-1] == "." else word  # U.S.
    dotless = "I" in word and (language == "tr" or _TURKISH.search(word))
    readings = [word.replace("I", "ı"), word] if dotless else [word]
    return [same_letters(reading.replace("İ", "i").casefold()) for reading in readings]


def same_letters(text: str) -> str:
    if text.isascii():
        return text.replace("'", "")
    text = _VOWEL_SIGNS.sub("", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", text).translate(_SAME_LETTERS)


def spelt(word: str, language: str) -> str:
    """One spelling of a word in lower case: American, and with only the accents that it needs."""
    if not word.isascii():
        if language == "de":
            word = word.translate(_UMLAUTS)
        elif language not in _OPTIONAL_ACCENTS:
            word = _TONE.sub(r"\1\3\2", unicodedata.normalize("NFD", word))
            word = unicodedata.normalize("NFC", word)
        elif language == ENGLISH or not _ACCENT_MATTERS.fullmatch(word):
            pieces = [word] if language == ENGLISH else word.split("ñ")  # año is not ano
            word = "ñ".join(map(without_accents, pieces)).replace("œ", "oe").replace("æ", "ae")
    return american(word) if language in (ENGLISH, UNDETERMINED) else word


def split(text: str) -> list[str]:
    """A phrase's words in their own case, without possessives, and cut at any sign inside them."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("™", "").replace("\xad", ""))
    words = spaced_words(_INSIDE.sub(" ", text).replace("&", " and "))
    return words if text.isascii() else [part for word in words for part in parts(word)]


def without_accents(text: str) -> str:
    """Latin letters only: other scripts' marks are parts of their letters."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
