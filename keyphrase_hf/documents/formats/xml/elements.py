"""Reads XML a record at a time, within limits, and turns elements into plain text."""

import re
from collections.abc import Callable, Collection, Iterator
from html.entities import html5
from typing import cast
from xml.etree.ElementTree import Element, XMLPullParser

from keyphrase_hf.documents.cleaning import one_line
from keyphrase_hf.documents.limits import MAX_DEPTH, check_record_size
from keyphrase_hf.documents.streams import InputFile
from keyphrase_hf.documents.translations import Tagged

_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w{1,32};)")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")  # not XML, but EndNote passes them on
_NEVER_TEXT = {"annotation", "annotation-xml"}
_LANGUAGE = ("{http://www.w3.org/XML/1998/namespace}lang", "lang", "language")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def elements(
    file: InputFile, wanted: Callable[[str], Collection[str]]
) -> Iterator[tuple[str, Element]]:
    """The root's name with each outermost element that is `wanted(root)`, which is then forgotten.

    The name "*" stands for every child of the root.
    """
    parser: XMLPullParser = XMLPullParser(["start", "end"])
    path: list[Element] = []
    root, names = "", cast(Collection[str], ())
    record, prolog, size = None, "", 0
    for block in _blocks(file):
        if not root:  # with no entity declared, none can be expanded or fetched
            block = block if prolog else block.lstrip()
            if "<!ENTITY" in (prolog := prolog[-8:] + block):
                raise ValueError("XML that declares entities is refused")
        check_record_size(size := size + len(block))
        parser.feed(block)
        for event, element in cast(Iterator[tuple[str, Element]], parser.read_events()):
            if event == "start":
                if not root:
                    names = wanted(root := local_name(element))
                if record is None and (local_name(element) in names or (path and "*" in names)):
                    record = element
                path.append(element)
                if len(path) > MAX_DEPTH:
                    raise ValueError(f"the XML is nested over the limit of {MAX_DEPTH} levels")
                continue
            path.pop()
            if element is record:
                yield root, element
                record, size = None, 0
            if record is None and path:
                path[-1].clear()
    parser.close()


def _blocks(file: InputFile) -> Iterator[str]:
    """With HTML's named entities, which publishers' DTDs declare, as numeric ones."""

    def numeric(entity: re.Match[str]) -> str:
        return "".join(f"&#{ord(letter)};" for letter in html5.get(entity[1], "")) or entity[0]

    rest = ""
    for block in file.blocks():
        block = rest + _CONTROL.sub(" ", block)
        cut = block.rfind("&", -34)
        block, rest = (block, "") if cut < 0 else (block[:cut], block[cut:])
        yield _NAMED_ENTITY.sub(numeric, block)
    yield _NAMED_ENTITY.sub(numeric, rest)


def text_of(
    element: Element | None, skipped: Collection[str] = (), spaced: Collection[str] = ()
) -> str:
    """All its text on one line, less `skipped` elements, and with spaces around `spaced` ones."""
    pieces: list[str] = []

    def add(part: Element, in_maths: bool) -> None:
        name = local_name(part)
        if name in _NEVER_TEXT or name in skipped:
            return
        in_maths = in_maths or name == "math"  # where white space is only layout
        gap = " " if name in spaced else ""
        pieces.extend([gap, (part.text or "").strip() if in_maths else part.text or ""])
        for child in part:
            add(child, in_maths)
            pieces.append("" if in_maths else child.tail or "")
        pieces.append(gap)

    if element is None:
        return ""
    if not len(element):
        return one_line(element.text or "")
    add(element, False)
    return one_line("".join(pieces))


def texts(element: Element, *paths: str) -> list[str]:
    return [text for path in paths for found in element.iterfind(path) if (text := text_of(found))]


def first_text(element: Element, *paths: str) -> str:
    found = (text_of(part) for path in paths for part in element.iterfind(path))
    return next(filter(None, found), "")


def tagged_texts(element: Element, *paths: str) -> list[Tagged]:
    found = (part for path in paths for part in element.iterfind(path))
    return [(language(part), text) for part in found if (text := text_of(part, spaced={"br", "p"}))]


def language(element: Element) -> str:
    return next(filter(None, map(element.get, _LANGUAGE)), "")
