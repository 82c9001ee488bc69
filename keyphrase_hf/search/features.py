"""Gathers a document's candidates, and what the network, the text and the memories say of each.

A feature is an array over the N candidates, or one number for the whole document.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice, repeat
from typing import Any, NamedTuple

import numpy as np

from keyphrase_hf.memory.label_memory import LabelMemory, bag_of
from keyphrase_hf.memory.own_labels import OwnLabels
from keyphrase_hf.memory.votes import Votes
from keyphrase_hf.schema.options import STYLES
from keyphrase_hf.search.candidate import parts
from keyphrase_hf.search.proposals import Proposals, Proposed
from keyphrase_hf.search.text_speller import TextSpeller
from keyphrase_hf.text.languages import CONTENT, ENGLISH, UNDETERMINED
from keyphrase_hf.text.matching import Key
from keyphrase_hf.text.words import CAPITAL, LOWER, Gap, Text

Features = dict[str, Any]
PRESENT, OTHERS = 400, 24  # the most candidates from the span head, and from each other source
_UNPROPOSED = Proposed([])


class Described(NamedTuple):
    words: dict[Key, list[str]]  # of each candidate. An absent one has one: the whole phrase
    features: Features


def describe(
    proposals: Proposals,
    speller: TextSpeller,
    memory: LabelMemory,
    own: OwnLabels | None,
    style: str | None,
) -> Described:
    text, lexicon = speller.read, speller.reader.lexicon
    code, bag = text.language.code, bag_of(text)
    ids, known = lexicon.ids(code), lexicon.keys(code)
    present = dict(islice(proposals.present.items(), PRESENT))
    stress: dict[str, float] = defaultdict(float)  # the probability of the phrases that hold a stem
    for key, phrase in present.items():
        for stem in key:
            stress[stem] += phrase.span

    votes = Votes.of(memory, bag)
    seeds = {ids[key]: phrase.span for key, phrase in present.items() if key in ids}
    web = memory.web.total(np.fromiter(seeds, int), np.fromiter(seeds.values(), float))
    words = {key: phrase.words for key, phrase in present.items()}
    for tokens in (proposals.known, votes.shares, web, lexicon.stems(code).made_of(stress)):
        for token in islice(filter(known.__contains__, tokens), OTHERS):
            key = known[token]
            if key not in words and (speller.starts(key) or not speller.mentions(key)):
                words[key] = [speller.reader.known_phrase(token)]
    if own:
        own_votes = Votes.of(own.memory, bag)
        voted = [*islice(own_votes.shares, OTHERS), *own_votes.refused]
        numbers = {own.key(own.spellings[number], code): number for number in voted}
        for key, number in numbers.items():
            if number in own_votes.refused:
                words.pop(key, None)
            elif key not in present:
                words[key] = [own.spellings[number]]
    if not (keys := list(words)):
        return Described({}, {})

    labels = list(map(ids.get, keys, repeat(-1)))
    features = _network(keys, present, proposals) | _stems(keys, stress, text)
    features |= _mentions(keys, speller) | _document(text, style) | _memory(labels, memory, votes)
    features["known"] = _log(_each(proposals.known, labels))
    features["web"] = _log(_each(web, labels))
    if own:
        labels = [numbers.get(key, own.ids.get(key, -1)) for key in keys]
        of_own = _memory(labels, own.memory, own_votes)
        of_own |= {"size": np.log1p(own.memory.size), "guessed": own.guessed}
        features |= {f"own_{name}": values for name, values in of_own.items()}
    return Described(words, features)


def _network(keys: Sequence[Key], present: Mapping[Key, Proposed], of: Proposals) -> Features:
    longer: dict[Key, float] = {}
    shorter: dict[Key, float] = {}
    for key, phrase in present.items():  # best first
        for part in parts(key):
            longer.setdefault(part, phrase.span)
            if part in present:
                shorter[key] = max(shorter.get(key, 0), present[part].span)
    proposed = map(present.get, keys, repeat(_UNPROPOSED))
    score, span, copied, peak = np.array([(p.score, p.span, p.copied, p.peak) for p in proposed]).T
    return {
        "score": _log(score),
        "span": _log(span),
        "copied": _log(copied),
        "peak": _log(peak),
        "rank": np.log1p(np.arange(len(keys))) * (span > 0),
        "longer": _log(_each(longer, keys)),
        "shorter": _log(_each(shorter, keys)),
        "best": _log(span.max()),
        "best_five": span[:5].sum(),
        "windows": np.log(of.windows),
        **dict(zip(("any_known", "any_unknown", "nothing"), _log(of.instead), strict=True)),
    }


def _stems(keys: Sequence[Key], stress: Mapping[str, float], text: Text) -> Features:
    """An absent phrase may reword the text, as "image segmentation" does "segmenting images"."""
    sizes = np.fromiter(map(len, keys), int)
    stems, firsts = list(chain.from_iterable(keys)), sizes.cumsum() - sizes
    stresses = _log(_each(stress, stems))

    def share(among: Iterable[str]) -> np.ndarray:
        return np.add.reduceat(_each(dict.fromkeys(among, 1), stems), firsts) / sizes

    return {
        "size": np.log(sizes),
        "one_word": sizes == 1,
        "letters": np.log(np.add.reduceat(np.fromiter(map(len, stems), int), firsts) + 1),
        "words_in_text": share(text.stems),
        "words_in_title": share(text.stems[: text.title_length]),
        "least_stress": np.minimum.reduceat(stresses, firsts),
        "most_stress": np.maximum.reduceat(stresses, firsts),
        "last_stress": stresses[firsts + sizes - 1],
    }


def _mentions(keys: Sequence[Key], speller: TextSpeller) -> Features:
    text, mentions = speller.read, list(map(speller.starts, keys))
    counts = np.fromiter(map(len, mentions), int)
    owners = np.arange(len(keys)).repeat(counts)
    starts = np.fromiter(chain.from_iterable(mentions), int)
    ends = starts + np.fromiter(map(len, keys), int)[owners]
    first = np.diff(owners, prepend=-1) > 0

    # For each gap: whether a term, or a name, may run across it.
    content, cases, gaps = text.kinds == CONTENT, text.shapes.cases, text.gaps
    named = (cases != LOWER) & (gaps[:-1] != Gap.STOP)
    named[: text.title_length] = False  # Title Case
    runs_on, in_name = np.zeros((2, len(gaps)), bool)
    runs_on[1:-1] = (gaps[1:-1] <= Gap.JOINER) & content[:-1] & content[1:]
    in_name[1:-1] = runs_on[1:-1] & (cases[:-1] != LOWER) & named[1:]

    of_mentions = {
        "runs_left": runs_on[starts],
        "runs_right": runs_on[ends],
        "alone": ~(runs_on[starts] | runs_on[ends]),
        "cuts_word": (gaps[starts] == Gap.HYPHEN) | (gaps[ends] == Gap.HYPHEN),
        "cuts_name": in_name[starts] | in_name[ends],
        "named": named[ends - 1],
        "capitals": cases[starts] > CAPITAL,
        "common": ~(content[starts] & content[ends - 1]),
        "number": text.shapes.numbers[starts] | text.shapes.numbers[ends - 1],
        "bracket_follows": gaps[ends] == Gap.OPENING,
        "in_title": (starts < text.title_length) * counts[owners] * first,
        "first_place": np.log1p(starts) * counts[owners] * first,
        "mean_place": starts / max(len(text), 1),
    }
    each = 1 / counts.clip(min=1)
    means = {name: np.bincount(owners, v, len(keys)) * each for name, v in of_mentions.items()}
    return means | {"present": counts > 0, "count": np.log1p(counts)}


def _document(text: Text, style: str | None) -> Features:
    code = text.language.code
    return {
        "length": np.log1p(len(text)),
        "titled": text.title_length > 0,
        "english": code == ENGLISH,
        "undetermined": code == UNDETERMINED,
        "unspaced": text.shapes.unspaced.sum() / max(len(text), 1),
        **{name: style == name for name in STYLES},
    }


def _memory(labels: list[int], memory: LabelMemory, votes: Votes) -> Features:
    """A label is -1 where the memory has none."""
    numbers, share = np.array(labels), _each(votes.shares, labels)
    counts = np.zeros((len(labels), 3))
    counts[numbers >= 0] = memory.counts[numbers[numbers >= 0]]
    if votes.own:
        counts = (counts - _each(votes.own, labels)[:, None]).clip(min=0)
    uses, mentions, both = counts.T
    nearest, weight = votes.cosines[:1].sum(), (votes.cosines**3).sum()
    return {
        "share": np.sqrt(share),
        "vote": _log(share * weight),
        "uses": np.log1p(uses),
        "taken": np.log1p(both),
        "passed_over": np.log1p(mentions - both) * (uses > 0),
        "nearest": nearest,
        "voters": _log(weight),
    }


def _each(values: Mapping[Any, float], keys: Sequence[Any]) -> np.ndarray:
    return np.fromiter(map(values.get, keys, repeat(0)), float, len(keys))


def _log(probabilities: Any) -> Any:
    """0 for 0, so that a feature which is missing can be left out."""
    return np.log1p(probabilities * 1e4)
