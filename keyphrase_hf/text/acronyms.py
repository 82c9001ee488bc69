"""Finds the acronyms that a text defines. After Schwartz & Hearst (2003)."""

import regex

_BRACKETED = regex.compile(r"[(（]\s?([^()（）;,]{2,100}+)[;,)）]")
_WORD = regex.compile(r"[^\s/‐‑–-]++")
_CLAUSE_END = regex.compile(r"(?r)[.;:!?()\[\]\"“”，。]\s|[(\[\"“\u2029]|\n\s*\n")
_SHORT = regex.compile(r"(?=.*\p{L})[\p{L}\p{N}][\p{L}\p{N}&.+/-]{1,11}")
_REACH = 200  # characters before a bracket


def find_acronyms(text: str) -> dict[str, str]:
    """Each short form's long form, from "long form (LF)" or "LF (long form)". The first counts."""
    found: dict[str, str] = {}
    for bracket in _BRACKETED.finditer(text):
        inside = bracket[1].strip()
        before = text[max(bracket.start() - _REACH, 0) : bracket.start()].rstrip()
        if _is_short(inside):
            end = _CLAUSE_END.search(before)
            short, long = inside, _long_form(inside, before[end.end() if end else 0 :])
        elif _is_short(short := "".join(before.rsplit(maxsplit=1)[-1:])) and not short.islower():
            long = inside if _long_form(short, inside) == inside else None
        else:
            continue
        if long:
            found.setdefault(short, " ".join(long.split()))
    return found


def _is_short(word: str) -> bool:
    return bool(_SHORT.fullmatch(word)) and (sum(map(str.isupper, word)) > 1 or len(word) <= 5)


def _long_form(short: str, clause: str) -> str | None:
    """The shortest end of `clause` that has the letters of `short` in order, the first at a word's
    start. Words whose initials spell it are better still."""
    plural = short.endswith("s") and not short[:-1].islower()
    letters = [letter for letter in short[: -1 if plural else None].lower() if letter.isalnum()]
    words = list(_WORD.finditer(clause))[-min(len(letters) + 5, 2 * len(letters)) :]
    if [word[0][0].lower() for word in words[-len(letters) :]] == letters:
        return clause[words[-len(letters)].start() :] if len(letters) > 1 else None
    if short.islower() or short.istitle():  # as likely a word: only initials will do
        return None
    for word in reversed(words):
        long = clause[word.start() :]
        rest = iter(long.lower())
        if next(rest) == letters[0] and all(letter in rest for letter in letters[1:]):
            return long if len(long) > len(short) + 2 and short not in long.split() else None
    return None
