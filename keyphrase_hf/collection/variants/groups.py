"""The phrases of all documents, with their variants together."""

import logging
import sys
from collections import defaultdict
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
    forms: dict[str, int] = field(default_factory=dict)  # how many documents have each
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
        if len(forms) == 1:  # as most are
            return long_and_short(forms[0])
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
                group.forms[phrase] = group.forms.get(phrase, 0) + 1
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
        group.aliases = (*variants.defined_forms(key), *[group.label] * bool(group.label))
        if not group.label:  # the thesaurus has the last word on both
            forms = group.variants
            group.label = _free_label(forms, key, variants, taken)
            group.is_general = len(group.documents) >= too_many or is_general(group.label)
            taken.add(group.label)
    return sorted((group for _, group in found), key=lambda group: group.is_general)


def _free_label(forms: list[str], key: str, variants: Variants, taken: set[str]) -> str:
    """An acronym with two meanings labels only the commoner."""
    if free := [form for form in forms if form not in taken]:
        return free[0]
    label = f"{forms[0]} ({variants.long_form(key) or 'other uses'})"
    while label in taken:
        label += "′"
    return label
