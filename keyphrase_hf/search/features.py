"""Gathers a chunk's candidates, and what the network, the texts and the memories say of each.

A feature is an array over the C candidates, or one number for them all.
"""

from typing import Any

import numpy as np

from keyphrase_hf.memory.label_memory import LabelMemory, bag_of
from keyphrase_hf.memory.own_labels import OwnLabels
from keyphrase_hf.memory.votes import Votes
from keyphrase_hf.schema.options import STYLES
from keyphrase_hf.search.phrases import KNOWN, OWN, Phrases
from keyphrase_hf.search.proposals import Proposals
from keyphrase_hf.text.languages import CONTENT, ENGLISH, UNDETERMINED
from keyphrase_hf.text.words import CAPITAL, LOWER, Gap
from keyphrase_hf.tokenization.chunk import Chunk
from keyphrase_hf.tokenization.phrase_stems import PhraseStems
from keyphrase_hf.tokenization.tally import Tally, pick, places_in
from keyphrase_hf.tokenization.token_ids import MAX_SPAN

Features = dict[str, Any]
PRESENT, OTHERS = 400, 24  # the most candidates from the span head, and from each other source
_FIRSTS, _LASTS = np.triu_indices(MAX_SPAN)  # of each stretch of a span


def describe(
    proposals: Proposals,
    known: PhraseStems,
    memory: LabelMemory,
    own: OwnLabels | None,
    style: str | None,
) -> tuple[Phrases, Features]:
    """The chunk's texts are in one language."""
    chunk, present = proposals.chunk, proposals.present
    code, bags = chunk.texts[0].language.code, list(map(bag_of, chunk.texts))
    words = proposals.starts.repeat(proposals.sizes) + places_in(proposals.sizes)
    # A stem's stress is the probability of the phrases that hold it.
    stress = Tally(chunk.owners[words], chunk.stems[words], proposals.span.repeat(proposals.sizes))
    votes, seeds = Votes.of(memory, bags), known.find(present.keys)
    web = memory.web.tally(present.owners, seeds, proposals.span * (seeds >= 0))

    parts = [proposals.phrases(PRESENT)]
    if own:
        own_votes = Votes.of(own.memory, bags)
        parts.append(Phrases.of_labels(own_votes.shares, own.stems(code), OWN, OTHERS))
    for voted in (proposals.known, votes.shares, web, known.made_of(stress)):
        parts.append(Phrases.of_labels(voted, known, KNOWN, OTHERS))
    phrases = Phrases.join(*parts)
    kept = np.isin(phrases.owners, present.owners)  # a text with no content word has no topic
    if own:
        kept &= own.refused(bags, code).find(phrases.owners, phrases.keys) < 0
    phrases = phrases.take(kept)

    owners, labels, index = phrases.owners, known.find(phrases.keys), Tally(*phrases[:2])
    features = _network(phrases, index, proposals) | _stems(phrases, stress, chunk)
    features |= _mentions(index, chunk) | _memory(owners, labels, memory, votes)
    features |= {name: values[owners] for name, values in _texts(proposals).items()}
    features |= {
        "known": _log(proposals.known.at(owners, labels)),
        "web": _log(web.at(owners, labels)),
        "english": code == ENGLISH,
        "undetermined": code == UNDETERMINED,
        **{name: style == name for name in STYLES},
    }
    if own:
        of_own = _memory(owners, own.stems(code).find(phrases.keys), own.memory, own_votes)
        of_own |= {"size": np.log1p(own.memory.size), "guessed": own.guessed}
        features |= {f"own_{name}": values for name, values in of_own.items()}
    return phrases, features


def _network(phrases: Phrases, index: Tally, of: Proposals) -> Features:
    """`index` has a group for each of `phrases`, in their order."""
    present, at = of.present, of.present.find(phrases.owners, phrases.keys)
    span, sizes = pick(of.span, at), of.sizes[:, None]
    wholes, parts = ((sizes > _LASTS) & (sizes > _LASTS - _FIRSTS + 1)).nonzero()
    keys = of.chunk.keys(of.starts[wholes] + _FIRSTS[parts], (_LASTS - _FIRSTS + 1)[parts])
    inside = index.find(present.owners[wholes], keys)
    longer, shorter = np.zeros(len(at) + 1), np.zeros(len(of.span))
    np.maximum.at(longer, inside, of.span[wholes])
    np.maximum.at(shorter, wholes, pick(span, inside))
    return {
        "score": _log(pick(present.weights, at)),
        "span": _log(span),
        "copied": _log(pick(of.copied, at)),
        "peak": _log(pick(of.peak, at)),
        "rank": np.log1p(pick(present.ranks, at)),
        "longer": _log(longer[:-1]),
        "shorter": _log(pick(shorter, at)),
    }


def _stems(phrases: Phrases, stress: Tally, chunk: Chunk) -> Features:
    """An absent phrase may reword the text, as "image segmentation" does "segmenting images"."""
    sizes, stems = phrases.sizes, phrases.stems[phrases.stems > 0]
    owners, firsts = phrases.owners.repeat(sizes), sizes.cumsum() - sizes
    stresses, words = _log(stress.at(owners, stems)), chunk.words.find(owners, stems)
    in_title = pick(chunk.in_title[chunk.words.first], words)
    return {
        "size": np.log(sizes),
        "one_word": sizes == 1,
        "words_in_text": np.add.reduceat(words >= 0, firsts) / sizes,
        "words_in_title": np.add.reduceat(in_title, firsts) / sizes,
        "least_stress": np.minimum.reduceat(stresses, firsts),
        "most_stress": np.maximum.reduceat(stresses, firsts),
        "last_stress": stresses[firsts + sizes - 1],
    }


def _mentions(index: Tally, chunk: Chunk) -> Features:
    starts, sizes = chunk.spans()
    whose = index.find(chunk.owners[starts], chunk.keys(starts, sizes))
    starts, lasts, whose = (values[whose >= 0] for values in (starts, starts + sizes - 1, whose))
    counts = np.bincount(whose, minlength=len(index.keys))
    first = np.full(len(counts), len(chunk.places))
    np.minimum.at(first, whose, starts)

    # For the gap before each word, and the end: whether a term, or a name, may run across it.
    kinds, cases, gaps, numbers = (
        chunk.kinds,
        chunk.shapes.cases,
        chunk.before,
        chunk.shapes.numbers,
    )
    content, letters = kinds == CONTENT, np.append(0, chunk.shapes.lengths.cumsum(dtype=int))
    named = (cases != LOWER) & (gaps != Gap.STOP) & ~chunk.in_title  # not Title Case
    joined, runs_on, in_name = np.zeros((3, len(gaps) + 1), bool)
    joined[:-1] = gaps <= Gap.JOINER
    runs_on[1:-1] = joined[1:-1] & content[:-1] & content[1:]
    in_name[1:-1] = runs_on[1:-1] & (cases[:-1] != LOWER) & named[1:]

    of_mentions = {
        "runs_left": runs_on[starts],
        "runs_right": runs_on[lasts + 1],
        "alone": ~(runs_on[starts] | runs_on[lasts + 1]),
        "opens": ~joined[starts],
        "closes": ~joined[lasts + 1],
        "cuts_word": (gaps[starts] == Gap.HYPHEN) | (chunk.after[lasts] == Gap.HYPHEN),
        "cuts_name": in_name[starts] | in_name[lasts + 1],
        "named": named[lasts],
        "capitals": cases[starts] > CAPITAL,
        "common": ~(content[starts] & content[lasts]),
        "number": numbers[starts] | numbers[lasts],
        "letters": np.log(letters[lasts + 1] - letters[starts] + 1),
        "bracket_follows": chunk.after[lasts] == Gap.OPENING,
        "mean_place": chunk.places[starts] / chunk.lengths[chunk.owners[starts]],
    }
    each = 1 / counts.clip(min=1)
    return {name: np.bincount(whose, v, len(counts)) * each for name, v in of_mentions.items()} | {
        "present": counts > 0,
        "count": np.log1p(counts),
        "in_title": pick(chunk.in_title, first),
        "first_place": np.log1p(pick(chunk.places, first)),
    }


def _texts(of: Proposals) -> dict[str, np.ndarray]:
    chunk, owners, ranks, size = of.chunk, of.present.owners, of.present.ranks, len(of.windows)
    unspaced = np.bincount(chunk.owners, chunk.shapes.unspaced, size)
    return {
        "best": _log(np.bincount(owners, of.span * (ranks == 0), size)),
        "best_five": np.bincount(owners, of.span * (ranks < 5), size),
        "windows": np.log(of.windows),
        "length": np.log1p(chunk.lengths),
        "titled": np.array([text.title_length > 0 for text in chunk.texts]),
        "unspaced": unspaced / chunk.lengths.clip(min=1),
        **dict(zip(("any_known", "any_unknown", "nothing"), _log(of.instead), strict=True)),
        "something": _log(1 - of.instead[2]),  # small talk differs from a short text near 0
    }


def _memory(owners: np.ndarray, labels: np.ndarray, memory: LabelMemory, votes: Votes) -> Features:
    share, counts = votes.shares.at(owners, labels), np.zeros((len(labels), 3))
    counts[labels >= 0] = memory.counts[labels[labels >= 0]]
    uses, mentions, both = (counts.T - votes.own.at(owners, labels)).clip(min=0)
    return {
        "share": np.sqrt(share),
        "vote": _log(share * votes.weight[owners]),
        "uses": np.log1p(uses),
        "taken": np.log1p(both),
        "passed_over": np.log1p(mentions - both) * (uses > 0),
        "nearest": votes.nearest[owners],
        "voters": _log(votes.weight)[owners],
    }


def _log(probabilities: np.ndarray) -> np.ndarray:
    """0 for 0, so that a feature which is missing can be left out."""
    return np.log1p(probabilities * 1e4)
