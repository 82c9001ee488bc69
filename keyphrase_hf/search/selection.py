"""From ranked candidates to the list that a user sees, for models and extractors alike."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.schema.options import DEFAULT_TOP_K, Options
from keyphrase_hf.search.candidate import Candidate, Speller
from keyphrase_hf.search.diversity import distinct
from keyphrase_hf.text.matching import Key

# Where scores have no bar, a text earns one absent phrase for so many words. Given fewer, a model
# recites common labels.
WORDS_A_GUESS = 5


def select(ranked: Iterable[Candidate], speller: Speller, options: Options) -> list[Keyphrase]:
    if limit := options.max_words:
        ranked = (candidate for candidate in ranked if speller.size(candidate.key) <= limit)
    if options.present_only:
        ranked = (candidate for candidate in ranked if speller.places(candidate.key))
    if options.diversity:
        ranked = distinct(ranked, speller, options.diversity)
    # After `distinct`, or the parts of a banned phrase would take its place.
    banned = set(map(speller.key, options.banned))
    ranked = (candidate for candidate in ranked if candidate.key not in banned)
    found = _spelt(_sure_first(ranked, to_the_end=options.top_k is None), speller, banned)
    likely = takewhile(lambda keyphrase: keyphrase["score"] >= (options.min_score or 0), found)
    return list(islice(likely, options.top_k))


def _sure_first(ranked: Iterable[Candidate], to_the_end: bool) -> Iterator[Candidate]:
    """One that is under its bar waits for a full list, and then scores no more than the last."""
    ranked, waiting, sure, last = iter(ranked), [], 0, 1.0
    for candidate in ranked:
        if candidate.score < candidate.bar:
            waiting.append(candidate)
            continue
        yield candidate
        sure, last = sure + 1, candidate.score
        if sure == DEFAULT_TOP_K:
            break
    if sure == DEFAULT_TOP_K or to_the_end:
        yield from (replace(candidate, score=min(candidate.score, last)) for candidate in waiting)
        yield from ranked


def _spelt(ranked: Iterable[Candidate], speller: Speller, banned: set[Key]) -> Iterator[Keyphrase]:
    guesses, listed = speller.num_words // WORDS_A_GUESS, set()
    for candidate in ranked:
        if not (keyphrase := speller.spell(candidate)):
            continue
        # A dictionary form need not have its mention's stems, and two mentions may share one.
        name = keyphrase["phrase"].lower(), keyphrase.get("concept")
        if name in listed or (banned and speller.key(keyphrase["phrase"]) in banned):
            continue
        guess = not (keyphrase["present"] or candidate.bar)
        guesses -= guess
        if not guess or guesses >= 0:
            listed.add(name)
            yield keyphrase
