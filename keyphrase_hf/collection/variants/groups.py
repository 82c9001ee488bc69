"""The phrases of all documents, with their variants together."""

import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .general import is_general
from .keys import Variants, long_and_short
from .thesaurus import Thesaurus

_NEARLY_ALL, _ENOUGH_TO_TELL = 0.8, 20  # a share of the documents, and how many there must be
logger = logging.getLogger(__name__)


@dataclass(slots=True)
class VariantGroup:
    label: str = ""
    forms: Counter[str] = field(default_factory=Counter)  # how many documents have each
    documents: list[int] = field(default_factory=list)
    place: int = sys.maxsize  # the earliest in any document's list
    is_general: bool = False  # any paper could have it, or nearly all of these do
    aliases: tuple[str, ...] = ()  # from the texts and the thesaurus, though no document's phrase

    @property
    def variants(self) -> list[str]:
        """Commonest first; among equals, the long form, with its accents, in lower case."""
        if len(self.forms) == 1:
            return list(self.forms)
        return sorted(
            self.forms,
            key=lambda form: (
                -self.forms[form],
                "(" in form,
                -len(form.split()),
                form.isascii(),
                form.swapcase(),
            ),
        )

    @property
    def search_terms(self) -> list[str]:
        """Every way to write it, with an acronym in brackets as a term of its own."""
        forms = [*self.variants, *self.aliases]
        return list(dict.fromkeys(term for form in forms for term in long_and_short(form)))


def group_variants(
    texts: Sequence[str], lists: Sequence[Sequence[str]], rules: Mapping[str, str]
) -> list[VariantGroup]:
    """Commonest first, and the general ones last. `rules` are those of a thesaurus."""
    variants = Variants(texts, lists)
    thesaurus = Thesaurus(rules, variants.meaning)
    groups: dict[str, VariantGroup] = defaultdict(VariantGroup)
    for document, phrases in enumerate(lists):
        for place, phrase in enumerate(dict.fromkeys(phrases)):
            key = variants.meaning(phrase, document)
            replacement = thesaurus.replacement(phrase, key)
            if replacement is not None:
                key = replacement and variants.meaning(replacement)
            if key:
                group = groups[key]
                group.label = group.label or replacement or ""
                group.forms[phrase] += 1
                group.place = min(group.place, place)
                if group.documents[-1:] != [document]:
                    group.documents.append(document)
    if thesaurus.unused:
        logger.warning(
            "%d of the thesaurus's %d labels match no phrase, such as %r.",
            *(len(thesaurus.unused), len(rules), next(iter(thesaurus.unused))),
        )

    found = sorted(
        groups.items(), key=lambda item: (-len(item[1].documents), item[1].place, item[0])
    )
    with_phrases = sum(map(bool, lists))
    too_many = _NEARLY_ALL * with_phrases if with_phrases >= _ENOUGH_TO_TELL else len(lists) + 1
    taken = {group.label for group in groups.values()}
    for key, group in found:
        defined = (form for pair in variants.definitions(key) for form in pair)
        group.aliases = tuple(
            form for form in (group.label, *defined) if form and not variants.is_small_word(form)
        )
        if not group.label:  # the thesaurus has the last word on both
            forms = group.variants
            group.label = _free_label(forms, variants.long_form(key), taken)
            group.is_general = len(group.documents) >= too_many or is_general(group.label)
            taken.add(group.label)
    return sorted((group for _, group in found), key=lambda group: group.is_general)


def _free_label(forms: list[str], long_form: str | None, taken: set[str]) -> str:
    """An acronym with two meanings labels only the commoner."""
    if free := [form for form in forms if form not in taken]:
        return free[0]
    label = f"{forms[0]} ({long_form or 'other uses'})"
    while label in taken:
        label += "′"
    return label
