"""How much of a text is in each of a few languages, by the bundled model's stop words."""

from collections import Counter
from functools import cache
from pathlib import Path

from keyphrase_hf.checkpoints import DEFAULT_MODEL
from keyphrase_hf.documents.vocabularies.labels import language_of
from keyphrase_hf.text.languages import UNDETERMINED, Languages
from keyphrase_hf.text.words import split_words
from keyphrase_hf.tokenization.lexicon import LEXICON_FILE, Lexicon

PASSAGE = 300  # characters, at least
PASSAGES = 20  # of a long text, evenly spread


def language_shares(text: str, tags: list[str]) -> dict[str | None, float]:
    """By tag, largest first. None stands for every other language."""
    lexicon = _lexicon()
    tag_of = {lexicon.languages[language_of(tag) or tag].code: tag for tag in tags}
    own = {code: words for code, words in lexicon.stop_words.items() if code in tag_of}
    candidates = Languages(own, {c: terms for c, terms in lexicon.phrases.items() if c in tag_of})
    count = min(len(text) // PASSAGE, PASSAGES) or 1
    found: Counter[str | None] = Counter()
    for start in (i * len(text) // count for i in range(count)):
        passage = text[start : start + min(len(text) // count, 2 * PASSAGE)]
        words = split_words(passage)
        code = lexicon.languages.detect(words, lead=1).code
        if code == UNDETERMINED:  # no language is clear, so the candidates decide
            code = candidates.detect(words).code
        found[tag_of.get(code) if any(map(str.isalpha, passage)) else None] += 1
    shares = {tag: found[tag] / count for tag in [*tags, None]}
    return dict(sorted(shares.items(), key=lambda share: -share[1]))


@cache
def _lexicon() -> Lexicon:
    return Lexicon.load(Path(DEFAULT_MODEL, LEXICON_FILE))
