"""What a checkpoint knows of each language: its stop words, and the phrases that people use."""

import json
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from keyphrase_hf.schema.stored import FORMAT_VERSION, check_format
from keyphrase_hf.text.languages import Languages, StopWords
from keyphrase_hf.text.matching import Key
from keyphrase_hf.tokenization.phrase_stems import PhraseStems

LEXICON_FILE = "lexicon.json"
PHRASE_MARK = "▸"  # starts a token that is a whole phrase, and no piece of a word


class Lexicon:
    """`phrases` holds each language's token ids, by their stems joined with spaces."""

    def __init__(
        self,
        stop_words: Mapping[str, StopWords],
        phrases: Mapping[str, Mapping[str, int]],
        format_version: int = FORMAT_VERSION,
    ) -> None:
        self.stop_words, self.phrases, self.format_version = stop_words, phrases, format_version
        self.languages = Languages(stop_words, phrases, format_version)
        self._ids: dict[str, dict[Key, int]] = {}
        self._keys: dict[str, dict[int, Key]] = {}
        self._stems: dict[str, PhraseStems] = {}

    def ids(self, language: str) -> dict[Key, int]:
        if language not in self._ids:
            phrases = self.phrases.get(language, {})
            self._ids[language] = {tuple(key.split(" ")): i for key, i in phrases.items()}
        return self._ids[language]

    def keys(self, language: str) -> dict[int, Key]:
        if language not in self._keys:
            self._keys[language] = {i: key for key, i in self.ids(language).items()}
        return self._keys[language]

    def stems(self, language: str) -> PhraseStems:
        if language not in self._stems:
            self._stems[language] = PhraseStems(self.phrases.get(language, {}))
        return self._stems[language]

    def save(self, path: str | PathLike[str]) -> None:
        stored = {name: vars(self)[name] for name in ("format_version", "stop_words", "phrases")}
        text = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
        Path(path).write_text(text, encoding="utf-8")

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Lexicon":
        try:
            stored = {"format_version": 2} | json.loads(Path(path).read_text(encoding="utf-8"))
            lexicon = cls(stored["stop_words"], stored["phrases"], int(stored["format_version"]))
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is damaged: {error!r}") from error
        check_format(lexicon.format_version, path)
        return lexicon
