"""German adjectives with their nouns, in dictionary form, from running text. The adjective's ending
needs the noun's gender, which the articles of a large corpus show for far more than a treebank."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from keyphrase_hf.text.words import CAPITAL, LOWER, Gap, Text

_ENDINGS = {"das": "es", "eine": "e", "einer": "e", "zur": "e", "einen": "er"}  # by the article
# By the article and an adjective's ending: der gesetzliche Lohn, ein digitales Modell.
_ENDINGS_WITH_ADJECTIVE = {("der", "e"): "er", ("ein", "r"): "er", ("ein", "s"): "es"}
_SINGULAR = {*_ENDINGS, "ein", "einem", "dem", "im", "zum", "vom", "am"}
_THINNED = 5  # one in so many phrases with -e is kept, or the other endings would be too rare
_ADJECTIVE = re.compile(r"(\w{2,}(?:isch|lich|al|iv|ig|ell|är|ent|ar|los|end|iert|ös))e[nmrs]?")
_NOUNS = Path(__file__).with_name("german_nouns.txt")
# By gender: what may stand before a noun, and the ending that its adjective then has.
_DATIVE = [("mit dem", "en"), ("im", "en"), ("zum", "en"), ("von einem", "en"), ("bei", "em")]
_GENITIVE = [("wegen des", "en"), ("die Folgen des", "en"), ("Teil eines", "en")]
_CASES = {
    "er": [("der", "e"), ("den", "en"), ("für den", "en"), ("einen", "en"), ("ein", "er")],
    "es": [("das", "e"), ("für das", "e"), ("ein", "es")],
    "e": [("die", "e"), ("mit der", "en"), ("einer", "en"), ("zur", "en"), ("bei", "er")],
}


def declined_lines() -> Iterator[str]:
    """Common nouns and their compounds in each case, marked as in written_forms.txt."""
    lines = map(str.split, _NOUNS.read_text(encoding="utf-8").splitlines()[1:])
    lists, chance = {name: words for name, *words in lines}, random.Random(0)
    for ending, cases in _CASES.items():
        others = [] if ending == "e" else [_DATIVE, _GENITIVE]
        for head in lists[ending]:
            for before, weak in map(chance.choice, [cases, cases, *others]):
                noun = chance.choice([head, *[chance.choice(lists["starts"]) + head.lower()] * 3])
                written = _genitive(noun) if (before, weak) in _GENITIVE else noun
                adjective = chance.choice(lists["adjectives"])
                marked = f"[{adjective}{weak} {written}={adjective}{ending} {noun}]"
                if written != noun and chance.random() < 0.5:
                    marked = f"[{written}={noun}]"
                yield f"de Und {before} {marked} {chance.choice(['ist', 'in', 'auf', 'und', '.'])}"


def _genitive(noun: str) -> str:
    if noun.endswith(("us", "ds", "dex")):
        return noun
    return noun + ("ses" if noun.endswith("nis") else "es" if noun[-1] in "sxzß" else "s")


class GermanPhrases:
    def __init__(self, texts: Sequence[Text]) -> None:
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        self.words = {word for text in texts for word in text.words}
        for text in texts:
            for i, article, adjective in _nouns(text):
                both = article, adjective and text.words[i - 1][-1]
                if ending := _ENDINGS.get(article) or _ENDINGS_WITH_ADJECTIVE.get(both):
                    votes[text.words[i]][ending] += 1
        # "einen Patienten" is not in the nominative.
        self.endings = {
            noun: ending
            for noun, (ending, *others) in votes.items()
            if not others and not (ending == "er" and noun.endswith("en"))
        }

    def of(self, text: Text) -> Iterator[tuple[int, list[str]]]:
        """Where each starts, and its form."""
        for i, article, adjective in _nouns(text):
            form = adjective and self._form(article, text.words[i])
            if form and (form[0] != "e" or i % _THINNED == 1):
                yield i - 1, [adjective + form[0], form[1]]

    def _form(self, article: str, noun: str) -> tuple[str, str] | None:
        """The adjective's ending, and the noun."""
        endings = self.endings
        if article in ("des", "eines"):
            bare = (noun[:-n] for n in (2, 1) if noun[-n:] in ("es", "s") and noun[:-n] in endings)
            return next(((endings[word], word) for word in bare), None)
        if noun in endings:
            alike = endings[noun] != "e" and noun.endswith(("er", "el", "en"))  # in the plural
            return None if alike and article not in _SINGULAR else (endings[noun], noun)
        if article in _SINGULAR:
            return None
        for plural in ("en", "n", "e"):
            if noun.endswith(plural) and (ending := endings.get(noun.removesuffix(plural))):
                dative = ending != "e" and plural != "e" and noun[:-1] in self.words
                return "e", noun[:-1] if dative and not noun[:-1].endswith("se") else noun
        return None


def _nouns(text: Text) -> Iterator[tuple[int, str, str]]:
    """Each noun's place, the word before it and its adjective, and that adjective's stem."""
    cases, gaps, words = text.shapes.cases, text.gaps, text.words
    nouns = (cases == CAPITAL) & (gaps[:-1] == Gap.SPACE) & (gaps[1:] != Gap.HYPHEN)
    for i in (nouns[2:] & (cases[1:-1] == LOWER)).nonzero()[0].tolist():
        adjective = gaps[i + 1] != Gap.HYPHEN and _ADJECTIVE.fullmatch(words[i + 1])
        yield (i + 2, words[i], adjective[1]) if adjective else (i + 2, words[i + 1], "")
