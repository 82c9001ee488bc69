"""Teaches what says nothing: greetings, signatures, automatic replies and a speaker's fillers.

Everyday documents are dressed as letters and transcripts, with their labels as they were. Other
texts are small talk alone, and have no label.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]
WORDINGS = Path(__file__).with_name("small_talk.txt")
EMPTY = 0.17  # texts with no label, for each everyday document
LETTERS, TRANSCRIPTS = 0.3, 0.3  # the shares of the short ones that are dressed so
LONGEST = 700  # characters, of a document to dress


def small_talk(everyday: Sequence[Row], held_out: bool) -> Iterator[Row]:
    """One sentence in five is only for `held_out` texts."""
    talker = _Talker(held_out)
    chance, codes = talker.chance, list(talker.wordings)
    short = [d for d in everyday if len(d["abstract"]) < LONGEST and not d["title"]]
    for number in range(int(EMPTY * len(everyday))):
        code = chance.choice(["en", chance.choice(codes)])
        body = talker.sentences(code, chance.choice(["away", "talk"]), chance.randint(1, 4))
        text = talker.letter(code, body) if chance.random() < 0.6 else body
        empty = {"title": "", "abstract": text, "keyphrases": [], "language": code}
        yield empty | {"id": f"small-talk-{held_out}-{number}"}
    for document in short:
        code, text = document["language"], document["abstract"]
        if code in codes and chance.random() < LETTERS:
            before, after = (talker.sentences(code, "talk", chance.randint(0, 1)) for _ in range(2))
            yield document | {"abstract": talker.letter(code, f"{before} {text} {after}".strip())}
        if code == "en" and chance.random() < TRANSCRIPTS:
            yield document | {"abstract": talker.transcript(text)}


class _Talker:
    def __init__(self, held_out: bool) -> None:
        self.chance = random.Random(held_out)
        self.wordings: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for line in WORDINGS.read_text(encoding="utf-8").splitlines()[1:]:
            code, role, joined = line.split(" ", 2)
            wordings = joined.split("|")
            if role in ("away", "talk"):
                wordings = [w for i, w in enumerate(wordings) if (i % 5 == 4) == held_out]
            self.wordings[code][role] = wordings

    def say(self, code: str, role: str) -> str:
        wording = self.chance.choice(self.wordings[code].get(role, [""]))
        return re.sub("NAME|DAY|DATE", lambda slot: self.say(code, slot[0].lower()), wording)

    def sentences(self, code: str, role: str, count: int) -> str:
        return " ".join(dict.fromkeys(self.say(code, role) for _ in range(count)))

    def letter(self, code: str, body: str) -> str:
        chances = {"greeting": 0.8, "closing": 0.8, "name": 0.8, "footer": 0.2}
        parts = [self.say(code, role) * (self.chance.random() < p) for role, p in chances.items()]
        gap = self.chance.choice([" ", "\n", "\n\n"])
        return gap.join(filter(None, [parts[0], body, *parts[1:]]))

    def transcript(self, text: str) -> str:
        chance, (asker, teller) = self.chance, self.say("en", "speakers").split("/")
        turns = []
        for sentence in re.split(r"(?<=[.!?])\s+", text):
            spoken = re.sub(
                r"^|(?<=, )|\b(?=(?:the|and|but|because|I|it|was) )", self._um, sentence
            )
            aside = f" {self.say('en', 'aside')}" * (chance.random() < 0.3)
            if not turns or chance.random() < 0.6:
                turns += [f"\n{asker}: {self.say('en', 'reply')}", f"\n{teller}:"]
            turns.append(f" {spoken[:1].upper()}{spoken[1:]}{aside}")
        return "".join(turns).strip()

    def _um(self, _: re.Match[str]) -> str:
        return f"{self.say('en', 'filler')}, " * (self.chance.random() < 0.35)
