"""Finds the columns that hold a document's id, title, abstract and keyphrases."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from keyphrase_hf.schema.sources import TEXT_COLUMNS, fold

# Folded, and the most trusted first. Index terms (Index Keywords, IEEE Terms, Keywords Plus, MeSH,
# Zotero's Automatic Tags) are left out on purpose.
_USUAL = {
    "id": "id docid documentid paperid pmid doi di do eid",
    **TEXT_COLUMNS,
    "keyphrases": "keyphrases authorkeywords authorskeywords authkeywords keywords keyword "
    "keyphrase manualtags identifierkeywords de kw k1 ot palabrasclave palavraschave motsclés "
    "schlagwörter parolechiave ключевыеслова keyword关键词 关键词",
    "year": "year publicationyear pubyear publishedyear yearpublished yearofpublication "
    "publicationdateyear py yr y1 issued dcdateissued published publicationdate pubdate "
    "datepublished dateofpublication prismcoverdate coverdate date dp ea earlyaccessdate da "
    "año ano année jahr anno год year年 年",
    "doi": "doi di do itemdoi articledoi prismdoi dcidentifierdoi digitalobjectidentifier "
    "doi链接 doilink lid aid m3 l2 l3 url ur link extra note",
}
_SEVERAL = {"id", "year", "doi"}
_IN_TWO_PARTS = ("extractivekeyphrases", "abstractivekeyphrases")  # the midas data sets


class Layout(NamedTuple):
    """The columns of each part. The first filled id, year or DOI counts; keyphrases add up."""

    id: list[str]
    title: list[str]
    abstract: list[str]
    keyphrases: list[str]
    year: list[str]
    doi: list[str]

    @property
    def has_text(self) -> bool:
        return bool(self.title or self.abstract)

    @property
    def main_parts(self) -> int:
        """How many of id, title, abstract and keyphrases it has; 0 if it has no text."""
        return sum(map(bool, self[:4])) if self.has_text else 0


@dataclass(frozen=True)
class Columns:
    """The names that the user gave; None stands for the usual ones."""

    id: str | None = None
    title: str | None = None
    abstract: str | None = None
    keyphrases: str | None = None

    def find(self, names: Collection[str]) -> Layout:
        given = {part: _named(name, names) for part, name in vars(self).items() if name is not None}
        taken = {name for found in given.values() for name in found}
        free = {fold(name): name for name in reversed(list(names)) if name not in taken}
        if len(free.keys() & {"pt", "ti", "de", "ut"}) > 1:
            free.pop("id", None)  # Web of Science's tag for Keywords Plus
            free.pop("da", None)  # and for the day of the export
        usual = {
            part: [free[name] for name in known.split() if name in free][
                : None if part in _SEVERAL else 1
            ]
            for part, known in _USUAL.items()
        }
        usual["keyphrases"] = usual["keyphrases"] or [free[n] for n in _IN_TWO_PARTS if n in free]
        return Layout(**usual | given)


def _named(wanted: str, names: Collection[str]) -> list[str]:
    return [wanted] if wanted in names else [n for n in names if fold(n) == fold(wanted)][:1]


def no_column(what: str, names: Iterable[str]) -> str:
    """The message for a column that is missing."""
    listed = [name[:40] for name in names]
    more = f" and {len(listed) - 40} more" if len(listed) > 40 else ""
    return f"no {what} among the columns {listed[:40]}{more}"
