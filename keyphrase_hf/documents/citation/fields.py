"""What each format calls the parts of a citation."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from keyphrase_hf.documents.columns import fold

PEOPLE = ("authors", "editors")
# Folded, and the most trusted first.
_NAMES = {
    "authors": "authorfullnames fau af authors author authorsprimary authornames au a1 creators "
    "creator authorships authorshipsauthordisplayname authorlist authorstring dccreator "
    "dccontributorauthor autores autor auteurs auteur autoren autori авторы автор author作者 作者 "
    "groupauthors ca cn",
    "editors": "editors editor fed ed a2 be bookeditors dccontributoreditor",
    "venue": "journal journaltitle journalname sourcetitle publicationtitle containertitle "
    "periodicalfull secondarytitle periodical booktitle journalbook venue publicationvenue "
    "primarylocationsourcedisplayname prismpublicationname publicationname t2 jf jt jo so ja j2 "
    "bti dcrelationispartof school institution revista revue zeitschrift "
    "журнал source文献来源 文献来源 刊名",
    "volume": "volume journalvolume bibliovolume prismvolume vl vi vo volumen том volume卷 卷",
    "issue": "issue number issuenumber biblioissue ip is period期 期",
    "pages": "pages page pageinfo pagerange prismpagerange startpage pagestart firstpage "
    "bibliofirstpage bp sp pg pagecount页码 页码 artno articlenumber articleno ar",
    "last_page": "endpage pageend lastpage bibliolastpage ep",
    "citation": "citation journalreference dcidentifiercitation",
    "publisher": "publisher dcpublisher pb pu",
    "place": "place placepublished address cy",
    "series": "series seriestitle t3",
    "edition": "edition et",
    "issn": "issn journalissn dcidentifierissn sn",
    "isbn": "isbn isbns dcidentifierisbn bn",
    "language": "language dclanguageiso la",
    "url": "url ur link dcidentifieruri pdflink",
    "note": "notes note n1 annote",
    "type": "ty entrytype itemtype referencetype documenttype publicationtype publicationtypes "
    "type dctype dt pt documentidentifier",
    "genre": "documenttype publicationtype dt pt m3 type",  # such as Erratum
    "pmid": "pmid pubmedid pubmed pm medlinepmid",
    "accession": "an c2 c5 accessionnumber eprint",  # a PMID, if the database is MEDLINE
    "identifiers": "id ids extra note url ur link an ut utuniquewosid",
    "database": "db dp database nameofdatabase eprinttype",
}
# The tags that show a format, and those that mean something else in it.
_FALSE_FRIENDS = {
    "pmid pt": "is so",  # MEDLINE: the ISSN, and a whole citation
    "ut": "pg cy",  # Web of Science: the count of pages, and a meeting's date
    "ty": "af ca cn pt",  # RIS: an affiliation, a caption, a call number, Ovid's types
    "referencetype": "cn ed",  # RefWorks: a call number, and the edition
    "record": "is ed et cn ar",  # Ovid: the ISSN, and dates and numbers of its own
}


def cells_of(columns: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Each part's filled cells, the most trusted first."""
    return {
        part: cells
        for part, names in _layout(tuple(columns))
        if (cells := [cell for name in names if (cell := columns[name])])
    }


@lru_cache(maxsize=1024)
def _layout(names: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    folded = defaultdict(list)
    for name in names:
        folded[_fold(name)].append(name)
    for signs, others in _FALSE_FRIENDS.items():
        if folded.keys() >= set(signs.split()):
            for name in others.split():
                folded.pop(name, None)
    found = {
        part: [name for usual in known.split() for name in folded.get(usual, ())]
        for part, known in _NAMES.items()
    }
    return [(part, columns) for part, columns in found.items() if columns]


@lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return fold(name.partition("[")[0])  # without DSpace's language: dc.publisher[en_US]
