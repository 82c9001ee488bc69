"""A saved web page: the article in it, and what its meta tags say. Nothing is fetched."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.etree
import lxml.html

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.columns import fold
from keyphrase_hf.documents.limits import MAX_MARKUP, MAX_TAGS
from keyphrase_hf.documents.streams import InputFile

from .labels import keyword_list
from .line_ends import unwrapped
from .outline import Block, Kind, Manuscript

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["h1", "h2", "h3", "h4", "h5", "h6"], "heading"),
    **dict.fromkeys(["li", "dd"], "item"),
}
_BLOCKS = {*_KINDS, "p", "div", "section", "article", "main", "header", "blockquote", "ul", "ol"}
_BLOCKS |= {"dl", "dt", "tr", "td", "th", "hr", "center", "body", "details", "summary"}
_NO_TEXT = """head script style noscript template nav aside footer button select textarea svg math
    iframe figure figcaption pre dialog del"""
_FURNITURE = re.compile(
    r"(?i)(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|footer|cookies?|breadcrumbs?|share"
    r"|social|comments?|related|advert|modal|toc|references?|reflist|ref-list|bibliography|biblist"
    r"|footnotes?|xref-bibr|cite|citation|editsection|sr-only|visually-hidden)(?:$|[\s_-])"
)
_KEYWORD = re.compile(r"(?i)\b(?:kwd|keyword|kwd-text)(?:$|\s)")
_ABSTRACT = re.compile(r"(?i)(?:^|[\s_])abstract(?:$|\s)")
_EMPTY_BRACKETS = re.compile(r" ?(?:\[[\s,;–-]*+\]|\([\s,;–-]*+\))")
_DETAILS = {
    "year": "citation_publication_date citation_date dc.date article:published_time",
    "doi": "citation_doi prism.doi dc.identifier",
    "journal": "citation_journal_title citation_conference_title",
    "volume": "citation_volume",
    "issue": "citation_issue",
    "start page": "citation_firstpage",
    "end page": "citation_lastpage",
}


def parse_html(text: str) -> Any:
    if text.count("<") > MAX_TAGS:
        raise ValueError(f"the page is over the limit of {MAX_TAGS:,} tags")
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True
    )
    try:
        page = lxml.html.document_fromstring(text.encode("utf-8", "replace"), parser)
    except lxml.etree.LxmlError as error:
        raise ValueError("the document has no text") from error
    for fault in parser.error_log:  # the parser would give up the rest in silence
        if re.search("(?i)excessive depth|huge|too long|limit exceeded", fault.message):
            raise ValueError("the page is over the limit of 255 levels, or of 10 MB in one text")
    return page


def read(file: InputFile) -> Manuscript:
    page = parse_html(file.text(MAX_MARKUP))
    meta: dict[str, list[str]] = {}
    for tag in page.iter("meta"):
        name = (tag.get("name") or tag.get("property") or "").lower()
        if content := one_line(tag.get("content", "")):
            meta.setdefault(name, []).append(content)

    def stated(names: str) -> list[str]:
        return next(filter(None, map(meta.get, names.split())), [])

    def first(names: str) -> str:
        return next(iter(stated(names)), "")

    tab = one_line(page.findtext(".//title") or "")
    keywords = stated("citation_keywords citation_keyword keywords dc.keywords dc.subject")
    return Manuscript(
        blocks := list(blocks_of(_article(page))),
        first("citation_title dc.title") or _title(page, blocks, first("og:title") or tab),
        first("citation_abstract dcterms.abstract"),
        keyword_list(keywords[0]) if len(keywords) == 1 else keywords,
        details={name: first(names) for name, names in _DETAILS.items()}
        | {"authors": stated("citation_author dc.creator")},
    )


def _title(page: Any, blocks: list[Block], tab: str) -> str:
    """The heading that the tab's name holds beside the site's, or else the first main heading."""
    main = [one_line(heading.text_content()) for heading in page.iter("h1")]
    shown = [*main[:20], *(block.text for block in blocks[:10] if block.kind == "heading")]
    in_tab = [text for text in shown if text and text.lower() in tab.lower()]
    in_article = [block.text for block in blocks[:10] if block.text in main]
    best = max(in_tab, key=len, default="")
    if in_article and len(best) < len(in_article[0]) and best not in in_article:
        best = in_article[0]
    return best or max(re.split(r" [|–—-] ", tab), key=len)


def _article(page: Any) -> Any:
    """The page without its furniture, narrowed to the element that holds the article."""
    for element in page.xpath("|".join(f"//{name}" for name in _NO_TEXT.split())):
        if element.getparent() is not None:
            element.drop_tree()
    whole = _size(page)
    for element in list(page.iterdescendants(lxml.etree.Element)):
        names = f"{element.get('class', '')} {_own_id(element)} {element.get('role', '')}"
        if element.tag not in _BLOCKS and re.search(r"\breference (?:in|ex)ternal\b", names):
            continue  # Sphinx's name for any link in a sentence
        is_list = re.search("(?i)ref|biblio|comment", names) and element.find(".//h1") is None
        is_citation = element.tag == "sup" and element.find("a") is not None
        is_data = element.tag == "table" and element.find(".//th") is not None
        is_furniture = _FURNITURE.search(names) or is_citation or is_data
        # A wrapper of the whole page may have a class such as has-sidebar.
        most = 0 if element.tag in {"body", "main"} else whole * (0.9 if is_list else 0.4)
        if is_furniture and _size(element) < most:
            element.drop_tree()
    whole = _size(page)
    for path in ("//article", "//main|//*[@role='main']"):
        best = max(page.xpath(path)[:200], key=_size, default=None)
        if best is not None and _size(best) > whole / 2:
            return best
    return page


def _own_id(element: Any) -> str:
    """Less an id made from a heading, as "related-work" or "market-share" name no furniture."""
    name = element.get("id", "")
    if not _FURNITURE.search(name) or name.lower() in {"comments", "navigation", "footnotes"}:
        return name
    heading = element.xpath(
        "string((.|*[position() < 4])[self::h1 or self::h2 or self::h3 or self::h4])"
    )
    return "" if fold(name) in fold(heading) else name


def _size(element: Any) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def blocks_of(root: Any) -> Iterator[Block]:
    pieces: list[str] = []
    kinds: list[Kind] = ["paragraph"]
    for event, element in lxml.etree.iterwalk(root, ("start", "end")):
        tag, names = element.tag, element.get("class", "")
        if tag in _BLOCKS or element is root:
            lines = map(one_line, _EMPTY_BRACKETS.sub("", unwrapped("".join(pieces))).split("\0"))
            if text := "\n".join(filter(None, lines)):
                yield Block(text, kinds[-1])
            pieces = []
            if event == "end":
                kinds.pop()
            else:
                kinds.append(_KINDS.get(tag, kinds[-1]))
                is_abstract = _ABSTRACT.search(f"{names} {element.get('id', '')}")
                if is_abstract and not element.xpath("contains(., 'bstract') or .//h1|.//h2"):
                    yield Block("Abstract", "heading")
        if event == "start":
            pieces.append("\0" if tag == "br" else element.text or "")
        else:
            pieces += ["\0"] * bool(_KEYWORD.search(names)) + [element.tail or ""]
