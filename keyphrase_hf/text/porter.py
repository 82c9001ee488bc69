"""Porter's (1980) stemmer, with the results of NLTK's default mode, which takes seconds to import.

Snowball's `porter` gives other stems, so it would change stored checkpoints' lists and all scores.
"""


def _table(pairs: str) -> dict[str, str]:
    """Longest ending first: only the first that matches is tried."""
    rules = (pair.split(">") for pair in pairs.split())
    return dict(sorted(((old, new) for old, new in rules), key=lambda rule: -len(rule[0])))


_IRREGULAR = _table(
    """sky>sky skies>sky dying>die lying>lie tying>tie news>news innings>inning inning>inning
    outings>outing outing>outing cannings>canning canning>canning howe>howe proceed>proceed
    exceed>exceed succeed>succeed"""
)
_STEP_2 = _table(
    """ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble entli>ent eli>e ousli>ous
    ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive
    biliti>ble fulli>ful"""
)
_STEP_3 = _table("icate>ic ative> alize>al iciti>ic ical>ic ful> ness>")
_STEP_4 = _table(
    """al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> ou> ism> ate> iti> ous> ive>
    ize>"""
)
_STEPS = [(tuple(rules), rules) for rules in (_STEP_2, _STEP_3, _STEP_4)]
_KINDS = bytes(ord("v" if c in b"aeiou" else "y" if c in b"y" else "c") for c in range(256))


def porter_stem(word: str) -> str:
    """`word` is in lower case."""
    if len(word) <= 2 or word in _IRREGULAR:
        return _IRREGULAR.get(word, word)
    word = _without_ed_or_ing(_singular(word))
    if len(word) > 2 and word[-1] == "y" and _pattern(word[:-1])[-1] == "c":
        word = word[:-1] + "i"

    if word.endswith("alli") and _measure(word[:-4]):
        word = word[:-2]
    elif word.endswith("logi") and _measure(word[:-3]):
        word = word[:-1]
    word = _replace(_replace(word, *_STEPS[0], 1), *_STEPS[1], 1)
    if word.endswith(("sion", "tion")):
        word = word[:-3] if _measure(word[:-3]) > 1 else word
    else:
        word = _replace(word, *_STEPS[2], 2)

    if word.endswith("e") and _measure(word[:-1]) > _ends_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word[:-1]) > 1 else word


def _singular(word: str) -> str:
    if word.endswith("sses") or (word.endswith("ies") and len(word) != 4):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_ed_or_ing(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    stem = word[:-2] if word.endswith("ed") else word.removesuffix("ing")
    if stem == word or "v" not in _pattern(stem):
        return word
    if stem.endswith(("at", "bl", "iz")):
        return stem + "e"
    if stem[-1] == stem[-2:-1] and _pattern(stem)[-1] == "c":
        return stem if stem[-1] in "lsz" else stem[:-1]
    return stem + "e" if _measure(stem) == 1 and _ends_short(stem) else stem


def _replace(word: str, endings: tuple[str, ...], rules: dict[str, str], least: int) -> str:
    if not word.endswith(endings):
        return word
    ending = next(filter(word.endswith, endings))
    stem = word[: -len(ending)]
    return stem + rules[ending] if _measure(stem) >= least else word


def _pattern(word: str) -> str:
    """c for each consonant and v for each vowel. A y is a vowel after a consonant."""
    pattern = word.encode("ascii", "replace").translate(_KINDS).decode()
    if "y" not in pattern:
        return pattern
    kinds = ["v"]
    for kind in pattern:
        kinds.append(kind if kind != "y" else "v" if kinds[-1] == "c" else "c")
    return "".join(kinds[1:])


def _measure(stem: str) -> int:
    return _pattern(stem).count("vc")


def _ends_short(stem: str) -> bool:
    pattern = _pattern(stem)
    return pattern == "vc" or (pattern.endswith("cvc") and stem[-1] not in "wxy")
