"""Finds the columns that hold a document's id, title, abstract and keyphrases."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from keyphrase_hf.schema import sources
from keyphrase_hf.schema.sources import TEXT_COLUMNS

# Folded, and the most trusted first. Index terms (Index Keywords, IEEE Terms, Keywords Plus, MeSH,
# Zotero's Automatic Tags) are left out on purpose.
_USUAL = {
    "id": "id docid documentid paperid pmid doi di do eid",
    **TEXT_COLUMNS,
    "keyphrases": "keyphrases authorkeywords authorskeywords authkeywords keywords keyword "
    "keyphrase manualtags identifierkeywords identifierkeyword de kw k1 ot palabrasclave "
    "palavraschave motsclés schlagwörter parolechiave ключевыеслова keyword关键词 关键词 關鍵詞 "
    "關鍵字 キーワード 주제어 키워드 저자키워드 الكلماتالمفتاحية کلیدواژهها anahtarkelimeler "
    "słowakluczowe klíčováslova katakunci ключовіслова dcsubject dcsubjectother",
    "year": "year publicationyear pubyear publishedyear yearpublished yearofpublication "
    "publicationdateyear py yr y1 issued dcdateissued published publicationdate "
    "pubdate datepublished dateofpublication prismcoverdate coverdate date dp ea earlyaccessdate "
    "da dcdate dcdatecreated año ano année jahr anno год year年 年 出版年 発行年 발행연도 "
    "발행년도 발행년 sourceyear",
    "doi": "doi di do itemdoi articledoi prismdoi dcidentifierdoi digitalobjectidentifier "
    "doi链接 doilink lid aid m3 l2 l3 url ur link extra note dcidentifier dcidentifieruri "
    "dcidentifierother",
}
_SAME = {  # DSpace's names, which a repository uses side by side, and those of RISS and CiNii
    "dctermstitle": "dctitle",
    "dctermsissued": "dcdateissued",
    "dctermsdescription": "dcdescription",
    **dict.fromkeys(["dctermsabstract", "dcdescriptionresumo"], "dcdescriptionabstract"),
    **dict.fromkeys(["dctermssubject", "dcsubjectkeyword", "dcsubjectkeywords"], "dcsubject"),
    **dict.fromkeys(["저자", "저자명", "著者", "著者名"], "authors"),
    **dict.fromkeys(["dcrelationispartof", "dcrelationjournal", "학술지명", "雑誌名"], "journal"),
    **dict.fromkeys(["dcidentifiercitation", "dctermsbibliographiccitation"], "citation"),
    **{f"dccitation{part}": part for part in ("volume", "issue")},
    "dcidentifierissn": "issn",
}
_SEVERAL = {"id", "year", "doi"}
_IN_TWO_PARTS = ("extractivekeyphrases", "abstractivekeyphrases")  # the midas data sets
# Where a part has a column for each language: DSpace's "dc.title[en_US]", and a heading with an
# English gloss, such as "국문 초록 (Abstract)".
_VERSION = re.compile(
    r"(?i:(dc(?:terms)?[. _][\w. ]++)(?:\[([\w* -]*)\])?)"
    r"|[^\x00-\u036f][^()]*+\((?:[A-Za-z]+ )?([A-Za-z]{5,})\)"
)


class Layout(NamedTuple):
    """The columns of each part. The first filled id, year or DOI counts; keyphrases add up.

    Several titles or abstracts are versions in several languages.
    """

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
        free: dict[str, list[str]] = {}
        for name in (name for name in names if name not in taken):
            found = free.setdefault(fold(name), [])
            if _VERSION.fullmatch(name) or all(map(_VERSION.fullmatch, found)):
                found.append(name)
        if len(free.keys() & {"pt", "ti", "de", "ut"}) > 1:
            free.pop("id", None)  # Web of Science's tag for Keywords Plus
            free.pop("da", None)  # and for the day of the export
        usual = {}
        for part, known in _USUAL.items():
            matches = [free[name] for name in known.split() if name in free]
            usual[part] = list(chain.from_iterable(matches[: None if part in _SEVERAL else 1]))
        if not usual["keyphrases"]:
            usual["keyphrases"] = [name for half in _IN_TWO_PARTS for name in free.get(half, [])]
        return Layout(**usual | given)


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """A column's name as it is matched, whatever its case, punctuation and language."""
    version = _VERSION.fullmatch(name)
    key = sources.fold((version[1] or version[3]) if version else name)
    return _SAME.get(key, key)


@lru_cache(maxsize=4096)
def language_tag(name: str) -> str:
    version = _VERSION.fullmatch(name)
    return (version and version[2]) or ""


def _named(wanted: str, names: Collection[str]) -> list[str]:
    return [wanted] if wanted in names else [n for n in names if fold(n) == fold(wanted)][:1]


def no_column(what: str, names: Iterable[str]) -> str:
    """The message for a column that is missing."""
    listed = [name[:40] for name in names]
    more = f" and {len(listed) - 40} more" if len(listed) > 40 else ""
    return f"no {what} among the columns {listed[:40]}{more}"
