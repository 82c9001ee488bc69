"""Finds a paper's title, abstract, keywords and body among its blocks of text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.text.back_matter import back_matter, is_references_heading

from .labels import ABSTRACT, FILING, KEYWORDS, KEYWORDS_INSIDE, SECTION, keyword_list
from .line_ends import UNSPACED

OWN_ABSTRACT = "abstract alone"  # the column beside the whole text
Kind = Literal["title", "heading", "paragraph", "item", "small print"]

_NO_TITLE = re.compile(
    r"(?i)(?:(?:original|research|review|short|brief) )+(?:article|paper|report|communication"
    r"|research)|article|title page|open access|(?:running (?:head|title)|short title)\b.*"
)
_PAGE_NUMBER = re.compile(r"[\s.…\divx]+")  # after an entry in a table of contents
_UNSPACED_SENTENCE = re.compile(f"。|[{UNSPACED}]{{4}}[．.]")
_LONGEST_ABSTRACT, _LONGEST_KEYWORD = 5000, 150  # characters


class Block(NamedTuple):
    text: str  # a line break in it may separate keywords
    kind: Kind = "paragraph"


@dataclass
class Manuscript:
    """The blocks in reading order, and what the format states outright."""

    blocks: list[Block]
    title: str = ""
    abstract: str = ""
    keywords: list[str] = field(default_factory=list)  # for when the text shows none
    only_body: bool = False  # the blocks hold no title, authors or abstract
    details: dict[str, Any] = field(default_factory=dict)  # more columns, such as year and doi

    def row(self, name: str) -> dict[str, Any]:
        title, keywords, blocks = self.title, self.keywords, list(_marked(self.blocks))
        abstract, *run_on = KEYWORDS_INSIDE.split(self.abstract, 1)
        keywords = keywords or keyword_list("".join(run_on))
        blocks = _without_back_matter(blocks, bool(abstract))
        if not (self.only_body and keywords):
            blocks, shown = _take_keywords(blocks)
            keywords = shown or keywords
        if not self.only_body:
            title, blocks = _take_title(blocks, title)
            abstract, blocks = _take_abstract(blocks, abstract)
        if any(block.kind == "paragraph" for block in blocks) or abstract:
            blocks = [block for block in blocks if block.kind != "small print"]
        parts = [abstract, *(block.text for block in blocks if not FILING.match(block.text))]
        text = "\n\n".join(filter(None, map(one_line, parts)))
        if not (title or text):
            raise ValueError("the document has no text")
        return {
            "id": name,
            "title": one_line(title),
            "text": text,
            "keywords": keywords,
            OWN_ABSTRACT: one_line(abstract),
            **self.details,
        }


def is_prose(text: str) -> bool:
    """Running text, where a line of authors or an address is mostly capitalised."""
    words = text[:600].split()
    plain = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    is_spaced = plain > max(len(words) / 2, 2) and "@" not in text[:300]
    return is_spaced or bool(_UNSPACED_SENTENCE.search(text))


def _marked(blocks: list[Block]) -> Iterator[Block]:
    """With keywords apart from the paragraph before them, and unstyled headings as headings."""
    for block in blocks:
        for text in filter(None, map(str.strip, KEYWORDS_INSIDE.split(block.text, 1))):
            is_heading = block.kind in {"paragraph", "small print"} and len(text) < 100
            is_heading = is_heading and bool(SECTION.fullmatch(text) or is_references_heading(text))
            yield Block(text, "heading" if is_heading else block.kind)


def _without_back_matter(blocks: list[Block], has_abstract: bool) -> list[Block]:
    has_abstract = has_abstract or any(text[:8].lower() == "abstract" for text, _ in blocks[:40])
    left_out = back_matter([one_line(block.text) for block in blocks], in_paper=has_abstract)
    for at, (text, kind) in enumerate(blocks):  # the format may have left the entries out already
        is_empty = all(block.kind == "heading" for block in blocks[at + 1 : at + 2])
        if kind == "heading" and is_empty and is_references_heading(text):
            left_out.add(at)
    return [block for at, block in enumerate(blocks) if at not in left_out]


def _take_keywords(blocks: list[Block]) -> tuple[list[Block], list[str]]:
    """Every list of keywords gives way to an empty heading, and the first one counts."""
    kept: list[Block] = []
    found: list[str] = []
    at = 0
    while at < len(blocks):
        block, end = blocks[at], at + 1
        phrases = []
        if block.kind != "title" and (label := KEYWORDS.match(block.text)):
            text = block.text[label.end() :]
            if not text:
                end = _end_of_list(blocks, end)
                text = "\n".join(item.text for item in blocks[at + 1 : end])
            phrases = keyword_list(text)
            is_heading = block.kind == "heading" and end == at + 1  # as in "Keyword Extraction"
            if len(phrases) < 2 and (label["mark"] is None or is_heading):
                phrases = []
        if phrases and max(map(len, phrases)) <= _LONGEST_KEYWORD:
            found, at = found or phrases, end
            kept.append(Block("", "heading"))
        else:
            kept.append(block)
            at += 1
    return kept, found


def _end_of_list(blocks: list[Block], start: int) -> int:
    """After a lone label: one block with separators, or a short block for each keyword."""
    for at in range(start, min(start + 40, len(blocks))):
        text, kind = blocks[at]
        if kind == "heading" or ABSTRACT.match(text):
            return at
        if at == start and kind != "item" and len(keyword_list(text)) > 1:
            return at + 1
        if len(text.split()) > 7 or kind != blocks[start].kind:
            return at
    return min(start + 40, len(blocks))


def _take_title(blocks: list[Block], stated: str) -> tuple[str, list[Block]]:
    """The title, and the blocks after it."""
    front = blocks[: _abstract_label(blocks)]
    at = next((at for at, block in enumerate(front) if block.kind == "title"), None)
    if at is None and stated:
        same = (at for at, block in enumerate(front[:30]) if one_line(block.text) == stated)
        at = next(same, None)
    elif at is None:
        for at, (text, kind) in enumerate(front[:5]):
            is_sentence = kind != "heading" and text.endswith((".", "。"))
            if len(text) > 300 or is_sentence or SECTION.fullmatch(text):
                break
            if text and not _NO_TITLE.fullmatch(text) and text.lower() not in {"title", "title:"}:
                return re.sub(r"(?i)^title: ?", "", text), blocks[at + 1 :]
        at = None
    return (stated, blocks) if at is None else (stated or blocks[at].text, blocks[at + 1 :])


def _abstract_label(blocks: list[Block]) -> int | None:
    """A "Summary" that comes after the introduction is a conclusion."""
    prose = 0
    for at, (text, kind) in enumerate(blocks):
        if kind != "title" and (label := ABSTRACT.match(text)):
            rest = text[label.end() :]
            is_label = label["mark"] is not None or (len(rest) > 100 and kind != "heading")
            is_late = prose > (20_000 if "bstract" in label[0].lower() else 1000)
            if is_label and not is_late and not _PAGE_NUMBER.fullmatch(rest):
                return at
        prose += len(text) * (kind == "paragraph" and is_prose(text))
    return None


def _take_abstract(blocks: list[Block], stated: str) -> tuple[str, list[Block]]:
    """The abstract, if one is marked, and the blocks after it."""
    at, lead = _abstract_label(blocks), []
    if at is not None and (label := ABSTRACT.match(blocks[at].text)):
        rest = blocks[at].text[label.end() :]
        if "bstract" not in label[0].lower():  # a report's opening may come before its "Summary"
            lead = [block for block in blocks[:at] if _is_lead(block)]
        blocks = [Block(rest)] * bool(rest) + blocks[at + 1 :]
    else:
        opening = one_line(stated)[:50]
        same = (
            at for at, b in enumerate(blocks) if stated and one_line(b.text[:200])[:50] == opening
        )
        if (at := next(same, None)) is None:
            blocks = _from_first_prose(blocks)
            ends = [
                at for at, block in enumerate(blocks[:4]) if not block.text
            ]  # keywords were here
            if stated or not ends or blocks[0].kind == "heading" or len(blocks[0].text) < 200:
                return stated, blocks
            return blocks[0].text, blocks[1:]  # an abstract with no label
        blocks = blocks[at:]
    while blocks and not blocks[0].text:
        blocks = blocks[1:]
    structured = bool(blocks) and blocks[0].kind == "heading"
    parts: list[str] = []
    for text, kind in blocks:
        if kind == "heading" and parts:
            repeated = f"{text.rstrip(':.')}:" in parts or text[:1].isdigit()
            if not structured or not text or repeated or text.lower() == "introduction":
                break
        if sum(map(len, parts)) + len(text) > _LONGEST_ABSTRACT:
            del parts[1 + structured :]  # it has no clear end
            break
        parts.append(f"{text.rstrip(':.')}:" if kind == "heading" else text)
    return " ".join(parts), lead + blocks[len(parts) :]


def _is_lead(block: Block) -> bool:
    text, kind = block
    return kind in {"paragraph", "item"} and text.endswith((".", "。")) and is_prose(text)


def _from_first_prose(blocks: list[Block]) -> list[Block]:
    """Less the authors and their addresses."""
    for at, (text, kind) in enumerate(blocks[:40]):
        if kind == "item" or SECTION.fullmatch(text) or (kind != "heading" and is_prose(text)):
            has_heading = at and kind != "heading" and blocks[at - 1].kind == "heading"
            if kind == "small print":  # as an abstract often is
                return [Block(text), *blocks[at + 1 :]]
            return blocks[at - has_heading :]
    return blocks
