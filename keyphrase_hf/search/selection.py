"""From ranked candidates to the list that a user sees, for models and extractors alike."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, takewhile

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.schema.options import DEFAULT_TOP_K, Options
from keyphrase_hf.search.candidate import Candidate, Speller
from keyphrase_hf.search.diversity import distinct
from keyphrase_hf.text.matching import Key

# Of absent phrases that have cleared no bar, a text earns one for so many words. Given fewer, a
# model recites common labels.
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
    if options.top_k and options.top_k <= DEFAULT_TOP_K:
        ranked = (candidate for candidate in ranked if candidate.score >= candidate.bar)
    found = accumulate(_sure_first(_spelt(ranked, speller, banned)), _no_higher)
    likely = takewhile(lambda keyphrase: keyphrase["score"] >= (options.min_score or 0), found)
    return list(islice(likely, options.top_k))


def _sure_first(spelt: Iterator[tuple[Keyphrase, float]]) -> Iterator[Keyphrase]:
    """An absent phrase that is under its bar waits until a default list is full."""
    waiting, room = [], DEFAULT_TOP_K
    for keyphrase, bar in spelt:
        if keyphrase["score"] < bar and not keyphrase["present"]:
            waiting.append(keyphrase)
            continue
        yield keyphrase
        if not (room := room - 1):
            break
    yield from waiting
    yield from (keyphrase for keyphrase, _ in spelt)


def _no_higher(before: Keyphrase, keyphrase: Keyphrase) -> Keyphrase:
    keyphrase["score"] = min(keyphrase["score"], before["score"])
    return keyphrase


def _spelt(
    ranked: Iterable[Candidate], speller: Speller, banned: set[Key]
) -> Iterator[tuple[Keyphrase, float]]:
    """Each with its bar."""
    guesses, listed = speller.num_words // WORDS_A_GUESS, set()
    for candidate in ranked:
        if not (keyphrase := speller.spell(candidate)):
            continue
        # A dictionary form need not have its mention's stems, and two mentions may share one.
        name = keyphrase["phrase"].lower(), keyphrase.get("concept")
        if name in listed or (banned and speller.key(keyphrase["phrase"]) in banned):
            continue
        guess = not (keyphrase["present"] or 0 < candidate.bar <= candidate.score)
        guesses -= guess
        if not guess or guesses >= 0:
            listed.add(name)
            yield keyphrase, candidate.bar
