"""JATS articles: in a set each is a record, and alone it is a whole paper."""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from keyphrase_hf.documents.formats.placed_rows import OTHER_LANGUAGES
from keyphrase_hf.documents.manuscripts.outline import Block, Manuscript
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.documents.translations import pair

from .elements import first_text, local_name, text_of, texts

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_ASIDES = {"fig", "fig-group", "table-wrap", "disp-formula", "tex-math", "fn", "ref-list", "label"}
_ASIDES |= {"object-id", "supplementary-material", "media", "graphic", "code", "preformat"}
_SPACED = {"p", "break", "list-item", "title"}
_NOT_THE_AUTHORS = re.compile(r"abbrev|mesh|jel|msc|pacs|classif|subject|organism|code", re.I)


def row(article: Element) -> dict[str, Any]:
    meta = article.find("{*}front/{*}article-meta")
    if meta is None:
        raise ValueError("not a JATS article: it has no <front> with <article-meta>")

    def first(*paths: str) -> str:
        return first_text(meta, *map(_in_any_namespace, paths))

    title_parts = [*meta.iterfind(".//{*}title-group/{*}article-title")]
    title_parts += meta.iterfind("{*}title-group//{*}trans-title")
    titles = {text_of(part, {"xref", *_ASIDES}, _SPACED): part for part in title_parts}
    abstract_parts = meta.findall("{*}abstract")
    untyped = [part for part in abstract_parts if not part.get("abstract-type")]  # no teaser
    abstract_parts = untyped or abstract_parts[:1]
    abstracts = {_abstract(p): p for p in abstract_parts + meta.findall("{*}trans-abstract")}
    language = article.get(_LANGUAGE)
    if abstract_parts and len(titles) <= 1 and not abstract_parts[0].get(_LANGUAGE):
        title, (abstract, *others) = next(iter(titles), ""), abstracts
    else:
        title, abstract, others = pair(list(titles), list(abstracts))
    if abstract in abstracts:
        language = abstracts[abstract].get(_LANGUAGE, language)
    if (subtitle := first("title-group/subtitle")) and title == next(iter(titles), ""):
        title = f"{title}{' ' if title.endswith((':', '?', '.')) else ': '}{subtitle}"
    names = meta.iterfind(".//{*}contrib[@contrib-type='author']//{*}name")
    return {
        "Title": title,
        "Abstract": abstract,
        "Keywords": _keywords(meta, language),
        "PMID": first("article-id[@pub-id-type='pmid']"),
        "DOI": first("article-id[@pub-id-type='doi']"),
        "Year": first("pub-date/year"),
        "Authors": [", ".join(texts(name, "{*}surname", "{*}given-names")) for name in names],
        "Journal": first_text(article, "{*}front/{*}journal-meta//{*}journal-title"),
        "Volume": first("volume"),
        "Issue": first("issue"),
        "Start page": first("fpage", "elocation-id"),
        "End page": first("lpage"),
    } | ({OTHER_LANGUAGES: "\n".join(others)} if others else {})


def paper(file: InputFile, article: Element) -> dict[str, Any]:
    cells = row(article)
    title, abstract, keywords = map(cells.pop, ("Title", "Abstract", "Keywords"))
    body = [block for part in article.iterfind("{*}body") for block in _blocks(part)]
    return Manuscript(body, title, abstract, keywords, only_body=True).row(file.name) | cells


def _in_any_namespace(path: str) -> str:
    return "/".join(f"{{*}}{step}" for step in path.split("/"))


def _is_the_authors(group: Element) -> bool:
    kind = f"{group.get('kwd-group-type')} {first_text(group, '{*}title')}"
    return not _NOT_THE_AUTHORS.search(kind)


def _keywords(meta: Element, language: str | None) -> list[str]:
    groups = list(filter(_is_the_authors, meta.iterfind("{*}kwd-group")))
    own = [group for group in groups if group.get(_LANGUAGE, language) == language]
    own = own or [group for group in groups if group.get(_LANGUAGE) == groups[0].get(_LANGUAGE)]
    return [text for group in own for kwd in group.iterfind(".//{*}kwd") if (text := _text(kwd))]


def _abstract(element: Element) -> str:
    """A section's title stays as a label, but not the abstract's own."""
    blocks = [block for part in element if local_name(part) != "title" for block in _blocks(part)]
    labelled = (f"{b.text.rstrip(':.')}:" if b.kind == "heading" else b.text for b in blocks)
    return " ".join(labelled) or text_of(element, {"title", *_ASIDES})


def _blocks(element: Element) -> Iterator[Block]:
    name = local_name(element)
    if name in {"p", "title"}:
        if text := _text(element):
            yield Block(text, "heading" if name == "title" else "paragraph")
    elif name not in _ASIDES:
        for part in element:
            yield from _blocks(part)


def _text(element: Element) -> str:
    for citation in element.iterfind(".//{*}xref[@ref-type='bibr']"):
        citation.tag = "label"  # or a raised number would join the word before it
    return re.sub(r" ?(?:\[[\s,;–-]*+\]|\([\s,;–-]*+\))", "", text_of(element, _ASIDES, _SPACED))
