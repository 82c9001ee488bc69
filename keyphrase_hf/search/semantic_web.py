"""Zhu et al.'s keyphrase semantic web (section III-E): look-up and storage."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from keyphrase_hf.schema.document import Source
from keyphrase_hf.schema.stored import check_format
from keyphrase_hf.text.matching import Key, TextIndex, match_key

WEB_FILE = "semantic_web.json"


class SemanticWeb:
    """A dictionary of keyphrases, each with its neighbours, nearest first.

    With `cues`, any word of a text may vote for phrases: it maps a stem to each one's weight.
    """

    def __init__(
        self,
        neighbours: Mapping[str, Sequence[str]],
        cues: Mapping[str, Mapping[str, float]] | None = None,
    ) -> None:
        self._cues = cues and {stem: dict(weights) for stem, weights in cues.items()}
        self._neighbours = {phrase: list(near) for phrase, near in neighbours.items()}
        self._phrases = {match_key(phrase): phrase for phrase in neighbours}
        self._prefixes = {key[:n] for key in self._phrases for n in range(1, len(key) + 1)}

    def __len__(self) -> int:
        return len(self._neighbours)

    def __iter__(self) -> Iterator[str]:
        return iter(self._neighbours)

    def __contains__(self, phrase: str) -> bool:
        return match_key(phrase) in self._phrases

    def related(self, phrase: str) -> list[str]:
        """The neighbours of `phrase`, in any case or inflection; none if the web lacks it."""
        entry = self._phrases.get(match_key(phrase))
        return [] if entry is None else list(self._neighbours[entry])

    def find(self, source: Source) -> list[str]:
        """Every occurrence of a dictionary phrase, by longest match from left to right."""
        index = TextIndex(source)
        title, abstract = index.stems[: index.title_words], index.stems[index.title_words :]
        return [*self._longest_matches(title), *self._longest_matches(abstract)]

    def neighbours_of(self, phrases: Iterable[str]) -> list[str]:
        """The phrases' neighbours, by votes. A longer phrase is more specific, and counts more."""
        votes: dict[str, float] = defaultdict(float)
        for phrase in phrases:
            weight = len(match_key(phrase))
            for rank, neighbour in enumerate(self.related(phrase), start=1):
                votes[neighbour] += weight / rank
        return sorted(votes, key=votes.__getitem__, reverse=True)

    def hints(self, source: Source) -> list[str]:
        """What a model is shown beside this text, best first."""
        if not self._cues:
            return self.neighbours_of(self.find(source))
        votes: dict[str, float] = defaultdict(float)
        for stem, count in Counter(TextIndex(source).stems).items():
            strength = 1 + math.log(count)
            for phrase, weight in self._cues.get(stem, {}).items():
                votes[phrase] += strength * weight
        return sorted(votes, key=votes.__getitem__, reverse=True)

    def overlap_rate(self, reference: Mapping[str, Sequence[str]], top_n: int = 5) -> float:
        """The share of the reference's top neighbours that are among ours (the paper's Table 4)."""
        shared = total = 0
        for phrase, near in reference.items():
            expected = set(map(match_key, near[:top_n]))
            shared += len(expected & set(map(match_key, self.related(phrase)[:top_n])))
            total += len(expected)
        if not total:
            raise ValueError("The reference web has no neighbours to compare with.")
        return shared / total

    def save(self, path: str | PathLike[str]) -> None:
        stored = {"format_version": 1, "neighbours": self._neighbours}  # the earliest that holds it
        if self._cues:
            stored |= {"format_version": 2, "cues": self._cues}
        Path(path).write_text(json.dumps(stored), encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "SemanticWeb":
        try:
            stored = json.loads(Path(path).read_text(encoding="utf-8"))
            version, neighbours = stored["format_version"], stored["neighbours"]
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not a semantic web: {error!r}") from error
        check_format(version, path)
        return cls(neighbours, stored.get("cues"))

    def _longest_matches(self, stems: Key) -> Iterator[str]:
        """Linear in the text: no scan outruns the longest dictionary phrase."""
        start = 0
        while start < len(stems):
            end, longest = start + 1, None
            while end <= len(stems) and stems[start:end] in self._prefixes:
                if stems[start:end] in self._phrases:
                    longest = stems[start:end]
                end += 1
            if longest:
                yield self._phrases[longest]
            start += len(longest) if longest else 1
