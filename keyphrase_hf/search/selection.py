"""From ranked candidates to the list that a user sees, for models and extractors alike."""

from collections.abc import Iterable, Iterator, Sized
from functools import partial

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.schema.options import DEFAULT_TOP_K, Options
from keyphrase_hf.search.candidate import Candidate, Speller
from keyphrase_hf.search.diversity import distinct
from keyphrase_hf.text.matching import Key

# Of absent phrases that have cleared no bar, a text earns one for so many words. Given fewer, a
# model recites common labels.
WORDS_A_GUESS = 5


def select(ranked: Iterable[Candidate], speller: Speller, options: Options) -> list[Keyphrase]:
    found: list[Keyphrase] = []
    if limit := options.max_words:
        ranked = (candidate for candidate in ranked if speller.size(candidate.key) <= limit)
    if options.present_only:
        ranked = (candidate for candidate in ranked if speller.places(candidate.key))
    sure_first = partial(_sure_first, speller=speller, found=found, every=options.top_k is None)
    ranked = sure_first(ranked)
    if options.diversity:  # by which more may fall under their bar
        ranked = sure_first(distinct(ranked, speller, options.diversity))
    if options.is_short:
        ranked = (candidate for candidate in ranked if not candidate.is_doubtful)
    # After `distinct`, or the parts of a banned phrase would take its place.
    for keyphrase in _spelt(ranked, speller, set(map(speller.key, options.banned))):
        if found:
            keyphrase["score"] = min(keyphrase["score"], found[-1]["score"])
        if keyphrase["score"] < (options.min_score or 0):
            break
        found.append(keyphrase)
        if len(found) == options.top_k:
            break
    return found


def _sure_first(
    ranked: Iterable[Candidate], speller: Speller, found: Sized, every: bool
) -> Iterator[Candidate]:
    """Under its bar, an absent or overlapping phrase waits until a default list is `found`."""
    waiting: list[Candidate] = []
    for candidate in ranked:
        if len(found) >= DEFAULT_TOP_K:
            yield from waiting
            waiting.clear()
        elif candidate.is_doubtful and (candidate.overlaps or not speller.places(candidate.key)):
            waiting.append(candidate)
            continue
        yield candidate
    if every or len(found) >= DEFAULT_TOP_K:
        yield from waiting


def _spelt(ranked: Iterable[Candidate], speller: Speller, banned: set[Key]) -> Iterator[Keyphrase]:
    guesses, listed = speller.num_words // WORDS_A_GUESS, set()
    for candidate in ranked:
        if candidate.key in banned or not (keyphrase := speller.spell(candidate)):
            continue
        # A dictionary form need not have its mention's stems, and two mentions may share one.
        name = keyphrase["phrase"].lower(), keyphrase.get("concept")
        if name in listed or (banned and speller.key(keyphrase["phrase"]) in banned):
            continue
        guess = not (keyphrase["present"] or 0 < candidate.bar <= candidate.score)
        guesses -= guess
        if not guess or guesses >= 0:
            listed.add(name)
            yield keyphrase
