"""What stands before a PDF's matter: a repository's cover sheet, and tables of contents."""

import re
from itertools import pairwise

from .labels import ABSTRACT, SECTION
from .pdf_pages import Line

_COVER_WORDING = re.compile(
    r"""(?ix) downloaded\ (?:from|by|on) | download\ date | stable\ url | hal\ id | eprints?\b
    | author['’]?s?['’]?\ (?:accepted\ |final\ |own\ )?(?:manuscript|version|copy)
    | (?:accepted|published|publisher['’]s|peer.reviewed|document)\ (?:manuscript|version)
    | version\ of\ record | (?:post|pre)-?print | self-archiv | published\ (?:as|in)
    | (?:recommended|suggested|original)\ citation | citation\ for | to\ (?:cite|link\ to)\ this
    | please\ cite | terms\ (?:of\ (?:use|the\ licen)|(?:and|&)\ conditions) | general\ rights
    | take.?down | moral\ rights | \breuse\b | repository | open\ (?:access\ )?archive
    | follow\ this\ and | brought\ to\ you | accepted\ for\ inclusion | author\ profiles
    | researchgate | uploaded\ by | jstor | permanent\ link | hdl\.handle | submit\ your\ article
    | archive\ ouverte | pour\ citer | nutzungsbedingungen | zitierung | zweitveröffentlichung
    | repositorio | repositório | cómo\ citar | como\ citar | リポジトリ | 机构知识库
    | https?:// | \bdoi\b"""
)
_LONGEST_COVER = 3500  # characters
_WORDING_LENGTH = 700  # a cover has a wording in so many characters, and a stamped paper has not

_CONTENTS = re.compile(
    r"(?i)(?:table of )?contents?|list of (?:figures|tables|illustrations)|table des matières"
    r"|sommaire|inhalt(?:sverzeichnis)?|[íi]ndice(?: general)?|contenidos?|sumário"
    r"|inhoud(?:sopgave)?|spis treści|sisällys|içindekiler|daftar isi|mục lục|содержание|оглавление"
    r"|目 ?[录錄次]|목 ?차|차 ?례"
)
_LEADER = re.compile(r"(?:[.·…・‥⋯．] ?){4,}+")
_PAGE_NUMBER = re.compile(r"(?:^|[ .·…・‥⋯．])\(?(?:(\d{1,4})|[ivx]{1,6})\)?$")
_WRAPPED_ROWS = 3  # without a page number, between two entries: a long one, or a running head


def is_cover(page: list[Line], next_page: list[Line], next_title: str) -> bool:
    """Whether a page only says where the paper is from, and on what terms."""
    text = " ".join(line.text for line in page)
    if len(text) > _LONGEST_COVER or any(SECTION.fullmatch(line.text) for line in page):
        return False
    opens_paper = _has_abstract(next_page)
    if not opens_paper and (_has_abstract(page) or not next_title):
        return False
    wordings = len({found.lower() for found in _COVER_WORDING.findall(text)})
    title = _letters(next_title)
    cites_it = (
        len(title.encode()) > 15
        and title in _letters(text)
        and not next_title[0].isdigit()  # a chapter, in a table of contents
        and re.search(r"(?:19|20)\d\d", text)
        and not any(_CONTENTS.fullmatch(line.text) for line in page)
    )
    is_sure = opens_paper or len(title.encode()) > 40  # a short title may be a section's heading
    least = 4 if not cites_it else 1 if is_sure else 3
    return wordings >= least + len(text) // _WORDING_LENGTH


def _has_abstract(page: list[Line]) -> bool:
    return any(ABSTRACT.match(line.text) for line in page)


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def without_contents(pages: list[list[Line]]) -> list[list[Line]]:
    """Without tables of contents. Other rows with leaders, as in a price list, lose their dots."""
    rows = [(number, row) for number, page in enumerate(pages) for row in _rows(page)]
    texts = [" ".join(line.text for line in row) for _, row in rows]
    kept: list[list[Line]] = [[] for _ in pages]
    at = 0
    while at < len(rows):
        end, is_contents = _run_of_entries(texts, at)
        for number, row in [] if is_contents else rows[at:end]:
            kept[number] += (line._replace(text=_LEADER.sub("… ", line.text)) for line in row)
        at = end
    return kept


def _rows(page: list[Line]) -> list[list[Line]]:
    """An entry's number, words and page may be far enough apart to be lines of their own."""
    rows: list[list[Line]] = []
    for line in page:
        if rows and abs(rows[-1][-1].baseline - line.baseline) < line.size / 2:
            rows[-1].append(line)
        else:
            rows.append([line])
    return rows


def _run_of_entries(texts: list[str], start: int) -> tuple[int, bool]:
    """Where the rows that point to pages end, and whether they are a table of contents."""
    has_heading = bool(_CONTENTS.fullmatch(texts[start]))
    if not has_heading and not _LEADER.search(texts[start]):
        return start + 1, False
    end, entries, numbers = start + 1, 0, [0]
    for at in range(start, len(texts)):
        if at - end > _WRAPPED_ROWS:
            break
        page = _PAGE_NUMBER.search(texts[at][-12:])
        number = int(page[1]) if page and page[1] else numbers[-1]
        # With no leader, only a page soon after the last tells an entry from "Chapter 1".
        is_next = page and has_heading and numbers[-1] <= number < numbers[-1] + 200
        if _letters(texts[at]) and (is_next or _LEADER.search(texts[at])):
            end, entries = at + 1, entries + 1
            numbers += [number] if page else []
    rising = sum(a <= b for a, b in pairwise(numbers))
    return end, entries > 2 and rising >= max(0.9 * len(numbers) - 2, 0 if has_heading else 5)
