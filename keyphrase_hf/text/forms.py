"""Puts a phrase of a text in its dictionary form: "ключевой ставки" becomes "ключевая ставка".

Each word may take one of the edits that its language's words were seen to take. A conditional
random field over hashed features weighs them, and makes neighbours agree.
"""

import json
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex

from keyphrase_hf.text.words import Gap, Text, normalise

Edit = tuple[str, str]  # the letters that go, and those that come
Known = Callable[[np.ndarray], np.ndarray]  # whether each of `word_keys` is in the dictionary

KEEP, OTHER = 0, 1  # every word's first choices: it is right, or none of the edits makes it so
CUT: Edit = ("'", "")  # an apostrophe and all after it, as in İngiltere'deki
FRONT = "^"  # begins both sides of an edit to a word's beginning
SLOT_BITS = 19
MOST_CHOICES = 14
LONGEST_EDIT = 9

_APOSTROPHE = regex.compile(r"['’ʼ]\p{Ll}+$")
_NEAR = 80  # words on each side, among which other spellings are sought
_PROBES = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F, 0x165667B1, 0x7FEB352D], "I")
_FLAGS = np.array([1, 2, 4, 8, 16], np.uint32)  # one for each of `word_keys`
# By their sum: a label's word; any other, or one that ends as a headword; a likely end; none.
_DOUBTS = [0 if f & 5 == 5 else 1 if f & 9 else 2 if f & 16 else 3 for f in range(32)]
# What is hashed of each choice: its edit, whether it is one, the result's ends and `word_keys`,
# which of those the dictionary has, and where else the text has it.
_EDIT, _CHANGED, _END2, _END3, _END4, _END5, _SEEN = range(7)
_KNOWN, _MET, _BOTH = range(11, 14)
# Which of them each fact of a word is weighed with, and each fact of a link on its two sides.
_WEIGHED = np.array(
    [_EDIT] * 20 + [_CHANGED] * 13 + [_END2, _END2, _END3, _END3, _END4, _END5, _SEEN]
    + [_KNOWN] * 5 + [_MET] * 3 + [_KNOWN, _MET, _BOTH]
)  # fmt: skip
_LEFT = np.array([_EDIT, _END2, _END2, _END2, _END2, _CHANGED, _CHANGED, _CHANGED, _EDIT])
_RIGHT = np.array([_EDIT, _END2, _END3, _END4, _END5, _CHANGED, _CHANGED, _EDIT, _CHANGED])


class Lattice(NamedTuple):
    """What each word of a phrase may become, and the slots of the weights that judge it."""

    spellings: Sequence[list[str]]  # begin with those of KEEP and OTHER, which are the text's
    doubts: list[list[int]]  # from 0, for a word known to exist, to 3
    words: list[np.ndarray]  # (choices, facts)
    links: list[np.ndarray]  # (choices, the next word's choices, facts)


class Forms:
    """`tables` are as examples/compact/form_edits.py fits them."""

    def __init__(self, tables: Mapping[str, np.ndarray]) -> None:
        self.tables = tables
        self._inflections: dict[str, Inflection] = {}

    def of(self, text: Text, starts: Sequence[int], size: int) -> str:
        """The dictionary form of the phrase at each of `starts`, or else the first's spelling."""
        start, code, tables = starts[0], text.language.code, self.tables
        spelling = text.spelling(start, size)
        if f"edits.{code}" not in tables:
            return spelling
        if code not in self._inflections:
            self._inflections[code] = Inflection(code, json.loads(bytes(tables[f"edits.{code}"])))
        known = partial(_is_known, tables["dictionary"])
        lattice = self._inflections[code].lattice(text, starts, size, known)
        path, probability = _best_path(lattice, tables["weights"], float(tables["scale"][0]))
        doubt = max(of_word[k] for of_word, k in zip(lattice.doubts, path, strict=True))
        if not any(path) or OTHER in path or probability < tables["least_probability"][doubt]:
            return spelling
        form, rest = "", unicodedata.normalize("NFC", spelling)
        for choices, k in zip(lattice.spellings, path, strict=True):
            gap, found, rest = rest.partition(choices[0])
            if not found:
                return spelling
            form += gap + choices[k].rstrip("'’")  # a closing quote may stand before a particle
        return form + rest


class Inflection:
    """One language's edits, under the ending (or FRONT and the beginning) that calls for each."""

    def __init__(self, code: str, edits: Mapping[str, Sequence[Sequence[str]]]) -> None:
        self.code, self.edits = code, edits
        self.prefixes = any(edge.startswith(FRONT) for edge in edits)
        self.choices = lru_cache(maxsize=1 << 12)(self._choices)
        self._seeds = [crc32(f"{code}{i}".encode()) for i in range(len(_WEIGHED))]

    def _choices(self, spelling: str) -> tuple[list[str], list[str], np.ndarray]:
        """As they are spelt, in lower case, and hashed."""
        spelling = unicodedata.normalize("NFC", spelling)
        spelt = {}
        if CUT[0] in self.edits and (cut := _APOSTROPHE.search(spelling)):
            spelt[spelling[: cut.start()]] = CUT
        # An edge is in lower case, so an acronym has none.
        for n in range(min(len(spelling) - 1, LONGEST_EDIT), 0, -1):
            for old, new in self.edits.get(spelling[-n:], ()):
                spelt.setdefault(spelling.removesuffix(old) + new, (old, new))
            for old, new in self.edits.get(FRONT + spelling[:n], ()) if self.prefixes else ():
                spelt.setdefault(new[1:] + spelling.removeprefix(old[1:]), (old, new))
        spellings = [spelling, spelling, *spelt][:MOST_CHOICES]
        words = [normalise(spelling), normalise(spelling)]
        words += map(str.lower if words[0] == spelling.lower() else normalise, spellings[2:])
        hashes = [*map(crc32, [b"keep"] * 2), *self._word_hashes(words[0])]
        hashes += [*map(crc32, [b"other"] * 6), *hashes[_SEEN:]]
        for word, edit in zip(words[2:], spelt.values(), strict=False):
            hashes += crc32(">".join(edit).encode()), crc32(b"edit"), *self._word_hashes(word)
        return spellings, words, np.array(hashes, np.uint32).reshape(len(words), -1)

    def _word_hashes(self, word: str) -> list[int]:
        edge = word[::-1] if self.prefixes else word
        ends = edge[-2:].encode(), edge[-3:].encode(), edge[-4:].encode(), edge[-5:].encode()
        return [*map(crc32, ends), *word_keys(self.code, word), 0, 0, 0]

    def lattice(
        self, text: Text, starts: Sequence[int], size: int, known: Known, source: str = ""
    ) -> Lattice:
        """`source` names a kind of training example, whose habits are then learnt apart."""
        start, words = starts[0], text.words
        near = f" {' '.join(words[max(start - _NEAR, 0) : start + _NEAR])} "
        spellings, lowered, hashes = zip(
            *(self.choices(text.spelling(i, 1)) for i in range(start, start + size)), strict=True
        )
        sizes = list(map(len, lowered))
        met = []
        for i, choices in enumerate(lowered):
            met += _meetings(choices, {words[other + i] for other in starts[1:20]}, near)
        rows = np.concatenate(hashes)  # (the choices of all the words, what is hashed of each)
        listed = known(rows[:, _SEEN:_KNOWN]) @ _FLAGS
        rows[:, _KNOWN] = (rows[:, _CHANGED] + listed) * _PROBES[0]
        rows[:, _MET] = (rows[:, _CHANGED] + np.array(met, np.uint32)) * _PROBES[1]
        rows[:, _BOTH] = (rows[:, _KNOWN] ^ rows[:, _MET] >> 3) * _PROBES[2]
        rows |= 1
        facts, link_facts = self._facts(text, start, size, source)
        facts[:, -3:] = _PROBES[:3]  # alike in every language: one with few examples gains by it
        slots = rows[:, _WEIGHED] * facts.repeat(sizes, 0) >> 32 - SLOT_BITS
        parts = [slice(*bounds) for bounds in pairwise([0, *accumulate(sizes)])]
        links = [
            ((rows[left, _LEFT] + 2 * link) * link)[:, None] * rows[right, _RIGHT] >> 32 - SLOT_BITS
            for (left, right), link in zip(pairwise(parts), link_facts, strict=True)
        ]
        doubts = [0 if m > 1 else _DOUBTS[f] for f, m in zip(listed.tolist(), met, strict=True)]
        return Lattice(spellings, [doubts[p] for p in parts], [slots[p] for p in parts], links)

    def _facts(
        self, text: Text, start: int, size: int, source: str
    ) -> tuple[np.ndarray, list[np.ndarray]]:
        """Hashed: those of each word in the order of `_WEIGHED`, and those of each link."""
        end, words = start + size, text.words
        gaps = text.gaps[start : end + 1].tolist()
        cases = text.shapes.cases[start:end].tolist()
        before = words[start - 1] if gaps[0] <= Gap.JOINER else f"<{gaps[0]}>"
        earlier = words[start - 2] if start > 1 and gaps[0] != Gap.STOP else ""
        after = words[end] if gaps[-1] <= Gap.JOINER else f"<{gaps[-1]}>"
        phrase = ["", *words[start:end], ""]
        cases = [f"{cases[0]}{gaps[0] == Gap.STOP}", *cases[1:], ""]
        facts, links, governed = [], [], False
        for i in range(size):
            left, word, right = phrase[i : i + 3]
            edge, other = (word[::-1], word[-2:]) if self.prefixes else (word, word[-6:])
            two, three, case = edge[-2:], edge[-3:], cases[i]
            place, ends = f"{min(i, 2)}{min(size - i, 3)}", f"{i == 0:d}{i == size - 1:d}"
            governed |= i > 1 and left in text.language.kinds  # by a preposition, say
            facts.append(self._hash(
                f"|{source}|{place}|{ends}{case}|{two}|{three}|{edge[-4:]}|{other}|{word}|"  # _EDIT
                f"{ends}{two}|{ends}{three}|{case}{two}|{before}|{before[-2:]} {two}|{after}|"
                f"{left[-2:]} {two}|{right[-2:]} {two}|{right[-3:]}|{phrase[-2][-3:]}{ends}|"
                f"{phrase[1][-2:]}{ends}|"
                f"{source}{ends}|{place}{case}{cases[i + 1]}|{before} {ends}|"  # _CHANGED
                f"{before[-3:]}|{earlier}|{after[-2:]}|{left}|{left[-3:]}|{governed}|{word}|"
                f"{gaps[i]} {gaps[i + 1]}{ends}|{gaps[0]} {gaps[-1]}|{min(len(word), 7)}{case}|"
                f"{ends}|{case}||{ends}{case}||||"  # _END2 to _SEEN
                f"|{case}|{ends}|{two}|{source}||{case}{ends}|{source}|||"  # _KNOWN and the rest
            ))  # fmt: skip
            if i:
                kind = f"{cases[i - 1]}{case}{gaps[i]}{place}"
                links.append(self._hash(f"|||||{kind}|{left[-2:]} {word[-2:]}||"))
        return np.array(facts), links

    def _hash(self, facts: str) -> np.ndarray:
        hashes = map(crc32, facts.encode().split(b"|"), self._seeds)
        return np.array(list(hashes), np.uint32) | 1


def _meetings(choices: list[str], others: set[str], near: str) -> list[int]:
    """Whether each is another mention's word (3), a word nearby (2), or a part of another (1)."""
    word, count = choices[0], near.count(choices[0])
    met = [4 + bool(others) + bool(others - {word})] * 2
    for choice in choices[2:]:
        if choice in others:
            met.append(3)
        elif near.count(choice) > count * (choice in word):
            met.append(1 + (f" {choice} " in near))
        else:
            met.append(0)
    return met


def word_keys(code: str, word: str) -> tuple[int, ...]:
    """As any word, a headword, a label's word, a headword's end, and the end of a label's word."""
    key = crc32(f"{code} {word}".encode())
    tails = crc32(f"{code}-{word[-6:]}".encode()), crc32(f"{code}~{word[-4:]}".encode())
    return key, key ^ 0x55555555, key ^ 0x33333333, *tails


def dictionary_bits(keys: np.ndarray, size: int) -> np.ndarray:
    """Each key's places in a Bloom filter of `size` bytes."""
    return keys[..., None] * _PROBES % (8 * size)


def _is_known(dictionary: np.ndarray, keys: np.ndarray) -> np.ndarray:
    bits = dictionary_bits(keys, len(dictionary))
    return (dictionary.take(bits >> 3) >> (bits & 7) & 1).all(-1)


def _best_path(lattice: Lattice, weights: np.ndarray, scale: float) -> tuple[list[int], float]:
    """The likeliest choice for each word, and the probability of them all."""
    best = total = weights.take(lattice.words[0]).sum(-1) * scale
    back = []
    for link, word in zip(lattice.links, lattice.words[1:], strict=True):
        step = (weights.take(link).sum(-1) + weights.take(word).sum(-1)) * scale
        paths = best[:, None] + step
        back.append(paths.argmax(0))
        best, total = paths.max(0), np.logaddexp.reduce(total[:, None] + step)
    path = [int(best.argmax())]
    for choices in reversed(back):
        path.insert(0, int(choices[path[0]]))
    return path, float(np.exp(best.max() - np.logaddexp.reduce(total)))
