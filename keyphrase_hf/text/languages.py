"""What reading needs to know of a language, and which language a text is in."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from heapq import nlargest
from itertools import filterfalse
from typing import TypedDict

import regex

from keyphrase_hf.schema.stored import FORMAT_VERSION
from keyphrase_hf.text.stemmers import ENGLISH, SNOWBALL, UNDETERMINED, stemmer

CONTENT, COMMON, FUNCTION = range(3)  # a function word never starts or ends a phrase

_SAMPLE, _SHORT = 300, 30  # words
_LEAST_SHARE = 0.06  # of stop words: running text with fewer is in none of the known languages
# Where few or no words would vote: a script, or letters that its bigger neighbour lacks.
_BY_LETTERS = [
    (code, regex.compile(letters), least_share)
    for code, letters, least_share in [
        ("ko", r"\p{Hangul}", 0.25),
        ("ja", r"[\p{Hiragana}\p{Katakana}]", 0.1),
        ("zh", r"\p{Han}", 0.5),
        ("th", r"\p{Thai}", 0.3),
        ("ta", r"\p{Tamil}", 0.3),
        ("el", r"\p{Greek}{3}", 0.3),
        ("hy", r"\p{Armenian}", 0.3),
        ("uk", "[іїєґ]", 0.1),
        ("pl", "[łśźż]", 0.08),
        ("sr", "[ђћ]", 0.01),
        ("ur", "[ٹڈڑے]", 0.05),
    ]
]
_MAJOR = ("en", "es", "fr", "de", "pt", "it", "ru", "nl", "ar", "hi", "id")  # they win close votes


class StopWords(TypedDict):
    function: list[str]
    common: list[str]  # on a published stop list, but people do use them in keyphrases


class Language:
    def __init__(self, code: str, stop_words: StopWords, version: int = FORMAT_VERSION) -> None:
        self.code, self._version = code, version
        self.kinds = dict.fromkeys(stop_words["common"], COMMON)
        self.kinds |= dict.fromkeys(stop_words["function"], FUNCTION)

    @property
    def stem(self) -> Callable[[str], str]:
        return stemmer(self.code, self._version)


class Languages:
    """The languages of one checkpoint. It keeps their stop words, so its lists never change."""

    def __init__(
        self,
        stop_words: Mapping[str, StopWords],
        terms: Mapping[str, Container[str]] | None = None,
        version: int = FORMAT_VERSION,
    ) -> None:
        """`terms` holds stems that are keyphrases in each language. `version` is the format's."""
        self._terms, self.version = terms or {}, version
        none = StopWords(function=[], common=[])
        lists = {UNDETERMINED: stop_words.get(ENGLISH, none), **stop_words}
        self._known = {
            code: Language(code, lists.get(code, none), version)
            for code in sorted({*lists, *SNOWBALL, *(code for code, *_ in _BY_LETTERS), ENGLISH})
        }
        self._voters = set().union(*(language.kinds for language in self._known.values()))
        self._votes: dict[str, list[tuple[str, float]]] = {}

    def __getitem__(self, code: str) -> Language:
        """By ISO 639-1 code. A region, as in pt-BR, makes no difference."""
        language = isinstance(code, str) and self._known.get(
            code.lower().replace("_", "-").split("-")[0]
        )
        if not language:
            raise ValueError(
                f"Unknown language {code!r}. The known ones are {', '.join(self._known)}; "
                f"{UNDETERMINED} stands for any other."
            )
        return language

    def detect(self, words: Sequence[str], lead: float = 0.0) -> Language:
        """From lower-case words: by their letters, or else by stop words' votes, with a `lead`."""
        words = words[:_SAMPLE]
        foreign = list(filterfalse(str.isascii, words))
        for code, letters, least_share in _BY_LETTERS if foreign else ():
            if sum(map(bool, map(letters.search, foreign))) >= least_share * len(words):
                return self._known[code]

        votes = defaultdict(float, dict.fromkeys(_MAJOR, 0.0))
        voters = Counter(filter(self._voters.__contains__, words))
        for word, count in voters.items():
            if word not in self._votes:
                self._votes[word] = self._votes_of(word)
            voice = count**0.5
            for code, weight in self._votes[word]:
                votes[code] += weight * voice
        if len(words) < _SHORT and not lead:  # a guess: a title may have no stop word
            votes[ENGLISH] += 0 if foreign else 0.3
            for code, terms in self._terms.items():
                stems = map(self._known[code].stem, (word for word in words if len(word) > 3))
                votes[code] += 0.3 * sum(stem in terms for stem in stems)
        first, second = nlargest(2, votes, key=votes.__getitem__)
        best = self._known.get(first)
        if best is None or not votes[first] or votes[first] - votes[second] < lead:
            return self._known[UNDETERMINED]
        stop_words = sum(map(voters.__getitem__, best.kinds.keys() & voters.keys()))
        rare = len(words) >= _SHORT and stop_words < _LEAST_SHARE * len(words)
        return self._known[UNDETERMINED] if rare else best

    def _votes_of(self, word: str) -> list[tuple[str, float]]:
        """A word counts for less the more languages have it, and a single letter for little."""
        votes = [
            (code, 1.0 if language.kinds[word] == FUNCTION and len(word) > 1 else 0.4)
            for code, language in self._known.items()
            if word in language.kinds and code != UNDETERMINED
        ]
        share = len(votes) ** -0.25
        return [(code, weight * share * (1 if code in _MAJOR else 0.85)) for code, weight in votes]
