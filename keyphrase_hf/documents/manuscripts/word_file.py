"""A Word document, as it reads with its tracked changes accepted.

Only the parts that hold its text, styles and keywords are opened, so a broken picture or link does
no harm. python-docx opens every part, and refuses such a file.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import lxml.etree

from keyphrase_hf.documents.limits import MAX_TAGS, MAX_WORD_XML
from keyphrase_hf.documents.streams import InputFile

from .labels import ABSTRACT, KEYWORDS, keyword_list
from .outline import Block, Kind, Manuscript

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_W = f"{{{_NAMESPACE}}}"
_STYLE = f"{_W}pPr/{_W}pStyle"
_CHARACTERS = {f"{_W}tab": " ", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "-"}
_NOT_SHOWN = {
    *(f"{_W}{name}" for name in ("del", "moveFrom", "pPr", "drawing", "pict", "object", "rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent",
}
_STYLES: list[tuple[str, Kind | None]] = [  # Word's own names, and those of publishers' templates
    (r"bibliogr|reference|caption|^toc|source ?code|footnote|running|table of", None),
    (r"^(?!.*(?:sub|section|abstract|keyword|table|figure|short)).*title", "title"),
    (r"head(?!er)|section|^h\d", "heading"),
    (r"list|bullet", "item"),
]


def read(file: InputFile) -> Manuscript:
    content = file.content()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("this Word file has a password, or is an old .doc; save it as plain docx")
    try:
        package = _Package(content)
        main = package.related("", "officeDocument") or "word/document.xml"
        if (body := package.part(main).find(f"{_W}body")) is None:
            raise ValueError("the part with its text is missing")
        styles = package.part(package.related(main, "styles") or "word/styles.xml")
        names = {
            name.getparent().get(f"{_W}styleId"): name.get(f"{_W}val", "").lower()
            for name in styles.iterfind(f"{_W}style/{_W}name")
        }
        keywords = package.part(package.related("", "core-properties")).findtext("{*}keywords", "")
    except Exception as error:  # zipfile passes on whatever its decompressors raise
        raise ValueError(f"not a readable Word file ({error!s:.200})") from error
    return Manuscript(list(_blocks(body, names)), keywords=keyword_list(keywords))


class _Package:
    def __init__(self, content: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(content))
        self.members = {m.filename.replace("\\", "/").lower(): m for m in self.archive.infolist()}
        self.size = self.tags = 0

    def related(self, source: str, kind: str) -> str:
        """The name of the part that `source` links to as its `kind`, if that part exists."""
        folder, name = posixpath.split(source)
        for link in self.part(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            if link.get("Type", "").endswith(f"/{kind}") and target.lower() in self.members:
                return target
        return ""

    def part(self, name: str) -> Any:
        """A part's XML. One that is missing is empty."""
        if not (member := self.members.get(name.lower())):
            return lxml.etree.Element("missing")
        self.size += member.file_size
        if self.size > MAX_WORD_XML:
            raise ValueError(f"its XML is over the limit of {MAX_WORD_XML:,} bytes")
        with self.archive.open(member) as stream:
            xml = stream.read(member.file_size).replace(_STRICT_NAMESPACE, _NAMESPACE.encode())
        self.tags += xml.count(b"<")
        if self.tags > 3 * MAX_TAGS:
            raise ValueError(f"its XML is over the limit of {3 * MAX_TAGS:,} tags")
        return lxml.etree.fromstring(xml, lxml.etree.XMLParser(resolve_entities=False))


def _blocks(body: Any, style_names: dict[str, str]) -> Iterator[Block]:
    title: list[str] = []
    last_name = ""
    for paragraph in _paragraphs(body):
        if not (text := "".join(_text(paragraph)).strip()):
            continue
        style = next((s.get(f"{_W}val", "") for s in paragraph.iterfind(_STYLE)), "")
        name = style_names.get(style, style.lower())  # an id is mostly the name without spaces
        kind = _kind(name)
        if kind == "title" or (title and "subtitle" in name):
            joint = ": " if title and kind != "title" and title[-1][-1] not in ":?." else " "
            title.append(joint + text)
            continue
        if title:
            yield Block("".join(title), "title")
            title = []
        for part, label in (("abstract", ABSTRACT), ("keywords", KEYWORDS)):
            if part[:7] in name and part[:7] not in last_name and not label.match(text):
                yield Block(part, "heading")
        is_label = ABSTRACT.fullmatch(text) or KEYWORDS.fullmatch(text)
        last_name = "abstract keywords" if is_label else name
        if kind == "paragraph" and paragraph.find(f"{_W}pPr/{_W}numPr") is not None:
            kind = "item"
        if kind:
            yield Block(text, kind)
    if title:
        yield Block("".join(title), "title")


@lru_cache
def _kind(style_name: str) -> Kind | None:
    return next((kind for name, kind in _STYLES if re.search(name, style_name)), "paragraph")


def _paragraphs(element: Any) -> Iterator[Any]:
    """Those in content controls too, and in a table that lays out text and holds no data."""
    for child in element:
        if child.tag == f"{_W}p":
            yield child
        elif child.tag != f"{_W}tbl" or _is_layout(child):
            yield from _paragraphs(child)


def _is_layout(table: Any) -> bool:
    texts = ("".join(_text(paragraph)).strip() for paragraph in table.iter(f"{_W}p"))
    return any(len(text) > 300 or ABSTRACT.match(text) or KEYWORDS.match(text) for text in texts)


def _text(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_W}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif len(child) and child.tag not in _NOT_SHOWN:
            yield from _text(child)
