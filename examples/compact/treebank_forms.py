"""A treebank's noun phrases with their dictionary forms. A treebank gives only lemmas, so plurals
and adjectives are declined by analogy with its own nominatives."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from treebanks import Token

_NOUNS, _UNDECLINED = {"NOUN", "PROPN"}, {"VERB", "ADV", "ADJ", "DET", "PRON"}
_AGREEING = {"amod", "flat"}
_PARTS = {*_AGREEING, "nmod", "compound"}
_LONGEST = 4  # words
# Hebrew and Arabic write these as one word with the next.
_PROCLITIC = re.compile("[ובכלמשה]|כש|[وبلكف]")
_GERUND = re.compile(
    r"(?:[nc]i(?:[eau]|[eo]m|ach|ami)|ń) .*ć$"
)  # Polish, with a verb for its lemma
_PARTICLES = re.compile(
    r"(?:\+(?:[이가은는을를의에와과도만로]|으로|에서|에게|부터|까지|보다|처럼|으?로[서써]|이?나|이?란))+$"
)


class Phrase(NamedTuple):
    start: int
    forms: list[str]


Sentence = tuple[list[str], list[Phrase]]  # its words as they are written, and its phrases


def noun_phrases(code: str, sentences: list[list[Token]]) -> Iterator[Sentence]:
    """Some other words are among them, alone and unchanged, so that none is taken for a noun."""
    if code in ("ar", "he"):
        return (_without_proclitics(sentence, code) for sentence in sentences)
    if code == "ko":
        return map(_without_particles, sentences)
    return map(_Declension(sentences).phrases, sentences)


def shared_letters(a: str, b: str) -> int:
    """How many they begin with."""
    differences = (i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y)
    return next(differences, min(len(a), len(b)))


def _spans(sentence: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    """Each noun with its adjectives and name, and again with the nouns that it governs."""
    for head in sentence:
        if head.tag in _UNDECLINED and head.id % 3 == 0:
            yield head, [head]
        if head.tag not in _NOUNS or _relation(head) in ("flat", "compound"):
            continue
        spans = set()
        for relations in (_AGREEING, _PARTS):
            inside = {head.id}
            for _ in range(2):
                inside |= {t.id for t in sentence if t.head in inside and _relation(t) in relations}
            first = last = head.id
            while first - 1 in inside:
                first -= 1
            while last + 1 in inside:
                last += 1
            if last - first < _LONGEST:
                spans.add((first, last))
        yield from ((head, sentence[first - 1 : last]) for first, last in sorted(spans))


def _relation(token: Token) -> str:
    return token.relation.partition(":")[0]


def _without_particles(sentence: list[Token]) -> Sentence:
    phrases = []
    for i, token in enumerate(sentence):
        bare, particles = _PARTICLES.subn("", token.lemma)
        if token.tag in _NOUNS or (token.tag == "ADV" and particles):
            if token.form.startswith(bare := bare.replace("+", "")):
                first = i - (i > 0 and sentence[i - 1].relation == "compound")
                phrases.append(Phrase(first, [*(t.form for t in sentence[first:i]), bare]))
        elif token.tag in ("VERB", "ADJ") and i % 2:
            phrases.append(Phrase(i, [token.form]))
    return [token.form for token in sentence], phrases


def _without_proclitics(sentence: list[Token], code: str) -> Sentence:
    words: list[str] = []
    places, glued = {}, False
    for token in sentence:
        if not glued:
            words.append("")
        words[-1] += token.form
        places[token.id] = len(words) - 1
        glued = bool(_PROCLITIC.fullmatch(token.form)) and token.tag not in _NOUNS
    # A Hebrew article inside a phrase would part its words.
    kept = [token for token in sentence if not _PROCLITIC.fullmatch(token.form)]
    ids = {token.id: i for i, token in enumerate(kept, 1)}
    renumbered = [token._replace(id=ids[token.id], head=ids.get(token.head, 0)) for token in kept]
    phrases = []
    for head, span in _spans(renumbered):
        if head is span[0]:
            start, form = places[kept[head.id - 1].id], head.form
            if code == "ar" and words[start].endswith("ل" + form) and form.startswith("ل"):
                form = "ا" + form if head.features.get("Definite") == "Def" else form  # للحشد
            rest = zip(span[1:], words[start + 1 :], strict=False)
            # An adjective loses its article with its noun.
            forms = [t.form if code == "he" and _agrees(t, head) else word for t, word in rest]
            phrases.append(Phrase(start, [form, *forms]))
    return words, phrases


def _agrees(token: Token, head: Token) -> bool:
    return token is head or (token.head == head.id and _relation(token) in _AGREEING)


class _Declension:
    def __init__(self, sentences: list[list[Token]]) -> None:
        # By a kind of word and a lemma's ending: how the nominative differs from the lemma.
        self.edits: dict[tuple[str, str], Counter[tuple[int, str]]] = defaultdict(Counter)
        seen = set()
        for sentence in sentences:
            determined = {token.head for token in sentence if token.tag == "DET"}
            for token in sentence:
                head = sentence[token.head - 1] if token.tag == "ADJ" else token
                weak = token.tag == "ADJ" and head.id in determined  # der gesetzliche Mindestlohn
                if head.tag in _NOUNS and _is_plain(head) and _is_plain(token) and not weak:
                    seen.add((_kind(token, head, sentence), _lemma(token), token.form.lower()))
        for kind, lemma, form in sorted(seen):
            kept = shared_letters(lemma, form)
            for i in range(min(kept + 1, len(lemma))):
                self.edits[kind, lemma[i:]][len(lemma) - kept, form[kept:]] += 1

    def phrases(self, sentence: list[Token]) -> Sentence:
        phrases = []
        for head, span in _spans(sentence):
            forms = [
                self._nominative(token, head, sentence)
                if head.tag in _NOUNS and _agrees(token, head)
                else token.form
                for token in span
            ]
            if all(forms):
                phrases.append(Phrase(span[0].id - 1, forms))
        return [token.form for token in sentence], phrases

    def _nominative(self, token: Token, head: Token, sentence: list[Token]) -> str:
        """Empty where the analogy is doubtful."""
        lemma, kind = _lemma(token), _kind(token, head, sentence)
        if token.tag != "ADJ" and _is_plain(token):
            return token.form
        if _GERUND.search(f"{token.form} {lemma}"):
            return ""
        if token.tag == "PROPN" or (token.tag == "NOUN" and kind.endswith("Sing")):
            return lemma if token.features.get("Number") != "Plur" else ""
        for i in range(len(lemma)):
            if edits := self.edits.get((kind, lemma[i:])):
                (removed, added), count = edits.most_common(1)[0]
                if count >= 0.7 * edits.total() and (count > 1 or len(lemma) - i > 2):
                    return lemma[: len(lemma) - removed] + added
        return ""


def _is_plain(token: Token) -> bool:
    """Nominative, and without an article as its ending."""
    definite = token.tag != "ADJ" and token.features.get("Definite") == "Def"
    return "Nom" in token.features.get("Case", "Nom") and not definite


def _lemma(token: Token) -> str:
    return token.lemma.replace("#", "").lower()  # Finnish marks the parts of a compound


def _kind(token: Token, head: Token, sentence: list[Token]) -> str:
    """The words of a kind have like nominatives. A Turkish noun shows that it is possessed."""
    turkish = "Gender" not in head.features
    possessed = turkish and any(t.head == token.id and t.relation == "nmod:poss" for t in sentence)
    number, gender = head.features.get("Number", "Sing"), head.features.get("Gender")
    return f"{token.tag == 'ADJ'} {gender} {number}{' possessed' * possessed}"
