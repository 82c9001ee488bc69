"""From ranked candidates to the list that a user sees, for models and extractors alike."""

from collections.abc import Iterable, Iterator
from itertools import islice

from keyphrase_hf.schema.document import Keyphrase
from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.candidate import Candidate, Speller
from keyphrase_hf.search.diversity import distinct

# A text earns one absent phrase for so many words. Given fewer, a model recites common labels.
WORDS_A_GUESS = 5


def select(ranked: Iterable[Candidate], speller: Speller, options: Options) -> list[Keyphrase]:
    return list(islice(_allowed(ranked, speller, options), options.top_k))


def _allowed(
    ranked: Iterable[Candidate], speller: Speller, options: Options
) -> Iterator[Keyphrase]:
    if limit := options.max_words:
        ranked = (candidate for candidate in ranked if speller.size(candidate.key) <= limit)
    if options.diversity:
        ranked = distinct(ranked, speller, options.diversity)
    # After `distinct`, or the parts of a banned phrase would take its place.
    banned = set(map(speller.key, options.banned))
    guesses = 0 if options.present_only else speller.num_words // WORDS_A_GUESS
    listed = set()
    for candidate in ranked:
        if candidate.key in banned or not (keyphrase := speller.spell(candidate)):
            continue
        # A dictionary form need not have its mention's stems, and two mentions may share one.
        name = keyphrase["phrase"].lower(), keyphrase.get("concept")
        if name in listed or (banned and speller.key(keyphrase["phrase"]) in banned):
            continue
        guesses -= not keyphrase["present"]
        if keyphrase["present"] or guesses >= 0:
            listed.add(name)
            yield keyphrase
