"""Reduces British and American spelling to one form, which need not be a real word."""

import re
from functools import lru_cache

# Patterns, since a list of words would miss most of science's: haemostasis, oligomerisation.
_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=\w{3})is(?=(?:e[dr]?|ing|ation|ational|able)$)", "iz"),
        (r"(?<=\wl)ys(?=(?:e[dr]?|ing)$)", "yz"),
        (r"(?:(?<=\w{3})|(?<=^od))our(?![cgn]|s.)", "or"),
        (r"^(?=\w{6}|haem$)(.*?)[ao]e(?=[^s]|s.)", r"\1e"),
        (r"(rh|pn)oea", r"\1ea"),
        (r"aemi", "emi"),
        (r"(cent|met|lit|theat|^tit|^goit|fib|calib|maneuv)re(?=d?$)", r"\1er"),
        (r"centerd$", "centered"),
        (r"(?<=\w{3}[ae])ll(?=(?:ing|e[dr]|or)$)", "l"),
        (r"(?<=[al]l)ogue$", "og"),
        (r"gramme$", "gram"),
        (r"^(def|off|lic|pret)ence", r"\1ense"),
        (r"^(enrol|fulfil|instal)(?=ment$|$)", r"\1l"),
        (r"(?<=dg)ement", "ment"),
        (r"sulph", "sulf"),
        (r"^leuc(?=o)", "leuk"),
        (r"^grey", "gray"),
        (r"ageing$", "aging"),
        (r"^artefact", "artifact"),
        (r"^(s?m)oul(?=[dt])", r"\1ol"),
        (r"^plough", "plow"),
        (r"^aluminium$", "aluminum"),
        (r"^sceptic", "skeptic"),
        (r"^tyre$", "tire"),
        (r"^aeroplane$", "airplane"),
        (r"^jewellery$", "jewelry"),
    ]
]
_MAYBE_BRITISH = re.compile("|".join(pattern.pattern for pattern, _ in _AMERICAN))


@lru_cache(maxsize=1 << 15)
def american(word: str) -> str:
    """For a lower-case word in the singular."""
    if _MAYBE_BRITISH.search(word):
        for british, replacement in _AMERICAN:
            word = british.sub(replacement, word)
    return word
