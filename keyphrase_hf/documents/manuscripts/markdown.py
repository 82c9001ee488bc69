"""Markdown, R Markdown and Quarto, with their YAML front matter."""

import re
from typing import Any

import yaml
from markdown_it import MarkdownIt

from keyphrase_hf.documents.cleaning import without_disguises
from keyphrase_hf.documents.latex import decode_latex
from keyphrase_hf.documents.limits import MAX_DOCUMENT, MAX_FRONT_MATTER, MAX_MARKDOWN_MARKS
from keyphrase_hf.documents.streams import InputFile

from .labels import keyword_list
from .outline import Block, Manuscript
from .web_page import blocks_of, parse_html

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*+\n(?=[\w#])(.*?\n)(?:---|\.\.\.)[ \t]*+(?:\n|\Z)", re.S)
_NOT_PROSE = re.compile(
    r"\$\$[^$]{1,5000}+\$\$"  # a displayed formula
    r"| ?\[[^\[\]@\n]{0,40}(?<!\w)@[^\[\]]{1,500}+\](?!\()|(?<![\w\\])@[a-zA-Z][\w:-]++"  # cited
    r"|\[\^[^\]\s]{1,40}+\]:?|\{[#.][^{}\n]{1,200}+\}|\{-\}|^:::.*"  # footnote marks, attributes
    r"|\\(?:cite\w*|\w*ref|label|begin|end)\{[^{}]{0,200}+\}",
    re.MULTILINE,
)
_FORMULA = re.compile(r"\$(?!\s)([^$\n]{1,300}+)(?<!\s)\$(?!\d)")
_COMMAND = re.compile(r"\\[a-zA-Z]++")


def read(file: InputFile) -> Manuscript:
    text, stated = without_disguises(file.text(MAX_DOCUMENT)), {}
    if sum(map(text.count, "[*_`<")) > MAX_MARKDOWN_MARKS:
        raise ValueError(f"it is over the limit of {MAX_MARKDOWN_MARKS:,} Markdown marks")
    if front := _FRONT_MATTER.match(text):
        text, stated = text[front.end() :], _front_matter(front[1])

    def plain(name: str) -> str:
        value = stated.get(name)
        return " ".join(block.text for block in _blocks(value)) if isinstance(value, str) else ""

    keywords = stated.get("keywords") or stated.get("tags") or []
    if isinstance(keywords, str):
        keywords = keyword_list(keywords)
    return Manuscript(
        _blocks(text),
        ": ".join(filter(None, map(plain, ("title", "subtitle")))),
        plain("abstract"),
        [keyword for keyword in keywords if isinstance(keyword, str)],
        details={"year": plain("date"), "doi": plain("doi")},
    )


def _front_matter(text: str) -> dict[str, Any]:
    if len(text) > MAX_FRONT_MATTER:
        raise ValueError(f"the front matter is over the limit of {MAX_FRONT_MATTER:,} characters")
    try:
        stated = yaml.load(text, yaml.BaseLoader)  # it makes only strings, lists and dicts
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + 2
        raise ValueError(
            f"the front matter is not valid YAML, near line {line}; "
            "put a value that has a colon in quotation marks"
        ) from error
    return {name.lower(): v for name, v in stated.items()} if isinstance(stated, dict) else {}


def _blocks(text: str) -> list[Block]:
    text = _FORMULA.sub(_formula, _NOT_PROSE.sub("", text))
    text = re.sub(r"\n(?=[*_]{0,2}(?i:key ?words)\b)", "\n\n", text)
    page = parse_html(f"<body>{MarkdownIt().enable('table').render(text)}<p></body>")
    for element in page.xpath("//pre|//table|//script|//style"):
        element.drop_tree()
    return [Block(_COMMAND.sub("", b.text), b.kind) for b in blocks_of(page)]


def _formula(found: re.Match[str]) -> str:
    symbols = _COMMAND.sub(lambda command: decode_latex(command[0]), found[1])
    return re.sub(r"[{}_^*]", "", _COMMAND.sub("", symbols))
