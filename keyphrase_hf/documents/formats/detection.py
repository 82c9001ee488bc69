"""Chooses a file's reader by its content; its extension breaks ties."""

import re

from keyphrase_hf.documents import manuscripts
from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.streams import HEAD, InputFile

from . import bibtex, plain_text
from .json import records as json
from .placed_rows import PlacedRows, ReadRows
from .tables import delimited, parquet, workbooks
from .tagged import dialects, proquest


def _xml(file: InputFile, columns: Columns) -> PlacedRows:
    from .xml import records  # with its many formats, only for a file that needs them

    return records.read(file, columns)


def _subtitles(file: InputFile, columns: Columns) -> PlacedRows:
    from . import subtitles

    return subtitles.read(file, columns)


SUFFIXES: dict[str, ReadRows] = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], json.read),
    **dict.fromkeys([".csv", ".tsv"], delimited.read),
    ".parquet": parquet.read,
    ".xlsx": workbooks.read_xlsx,
    ".xls": workbooks.read_xls,
    ".txt": plain_text.read,
    **dict.fromkeys([".bib", ".bibtex"], bibtex.read),
    ".ris": dialects.RIS.read,
    ".enw": dialects.ENDNOTE.read,
    ".ciw": dialects.WEB_OF_SCIENCE.read,
    **dict.fromkeys([".srt", ".vtt"], _subtitles),
    ".nbib": dialects.MEDLINE.read,
    **dict.fromkeys([".xml", ".nxml", ".atom", ".marcxml", ".mods"], _xml),
    ".pdf": manuscripts.read_pdf,
    ".docx": manuscripts.read_word,
    **dict.fromkeys([".html", ".htm", ".xhtml"], manuscripts.read_html),
    ".tex": manuscripts.read_latex,
    **dict.fromkeys([".md", ".markdown", ".rmd", ".qmd"], manuscripts.read_markdown),
}
_MAGIC: dict[bytes, ReadRows] = {
    b"PAR1": parquet.read,
    b"\xd0\xcf\x11\xe0": workbooks.read_xls,
    b"%PDF": manuscripts.read_pdf,
}
_WEB_PAGE = r"(?is:(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!DOCTYPE\s+html|html|head|body)\b)"
_XML_START = (
    r"<(?:\?xml|!DOCTYPE|Pubmed|Medline|BookDocument|xml>|pmc-|OAI-PMH|eSearchResult"
    r"|(?:\w+:)?(?:feed|collection|records?|mods|modsCollection|resource|dc|searchRetrieveResponse)"
    r"[\s>])"
)
_EXPORTS: list[tuple[str, ReadRows]] = [
    (r"PMID- *\d", dialects.MEDLINE.read),
    (r"OWN - ERIC", dialects.ERIC.read),
    (r"FN .*\nVR |PT [A-Z] *\n[A-Z]\w ", dialects.WEB_OF_SCIENCE.read),
    (r"\{Reference Type\} ?[:：]", dialects.NOTEEXPRESS.read),
    (r"(?:SrcDatabase-来源库|Title-题名)[:：]", dialects.CNKI.read),
    (
        r"(?:Record: \d+\s++)?(?:(?!TI)[A-Z][A-Z0-9]- .*+\s++)*+"
        r"TI- (?:.*+\s++){1,9}?[A-Z][A-Z0-9]- ",
        dialects.EBSCO.read,
    ),
    (r"Record: \d+\s++Title:", dialects.EBSCO_LABELLED.read),
    (proquest.SIGNATURE, proquest.read),
    (r"TY {1,2}- ", dialects.RIS.read),
    (r"Record #\d+ of \d+\s++[A-Z]{2}: ", dialects.COCHRANE.read),
    (r"(?i:RefWorks Export Tag)", dialects.REFWORKS.read),  # a legend of the tags comes first
    (r"RT [A-Z].{0,40}\n\s*+(?:[A-Z][A-Z0-9] .*\n\s*+){2}", dialects.REFWORKS.read),
    (r"(?:%.*\n\s*+)*+@[A-Za-z]+\s*+[{(][^\n=,]*+[=,]", bibtex.read),
    (r"%0 .*\n\s*+%\S |(?:%[A-Z] .*\n){0,99}%T .*\n\s*+%\S ", dialects.ENDNOTE.read),
]
_SIGNATURES: list[tuple[str, ReadRows]] = [
    (r'\{\s*+"|\[\s*+(?:\{|"[^\n]*?"\s*+[,\]]|\]\s*+$)', json.read),
    (_WEB_PAGE, manuscripts.read_html),
    (_XML_START, _xml),
    (r"(?s:<article\b(?=.*<front\b))", _xml),
    (
        r"(?:%.*\n\s*+)*+\\(?:documentclass|documentstyle|RequirePackage|pdfoutput)\b",
        manuscripts.read_latex,
    ),
    (r"WEBVTT\b|(?:\d+\s++)?\d\d?:\d\d:[\d:,.]++ *-->", _subtitles),
    *_EXPORTS,
]
# A record's number, after the search's history, and then its first tag or label.
_OVID = re.compile(
    rf"^{dialects.OVID_NUMBER}\s++(?:([A-Z]{{2}}  [-–] )|[A-Z][\w ]{{1,40}}+\n++[ \t]+\S)",
    re.MULTILINE,
)


def detect(file: InputFile, columns: Columns) -> ReadRows:
    if file.head.startswith(b"PK\x03\x04"):
        part = re.search(rb"(?s)PK\x03\x04.{26}(word|xl)/", file.head)
        is_word = part[1] == b"word" if part else file.suffix == ".docx"
        return manuscripts.read_word if is_word else workbooks.read_xlsx
    if file.head[:4] in _MAGIC:
        is_word = file.suffix == ".docx" and file.head[0] == 0xD0  # and locked
        return manuscripts.read_word if is_word else _MAGIC[file.head[:4]]
    if file.head.startswith(b"{\\rtf"):
        raise ValueError("this is rich text; save it as docx or as a plain .txt file")
    by_suffix = SUFFIXES.get(file.suffix)
    if file.head and by_suffix in {manuscripts.read_pdf, manuscripts.read_word}:
        return by_suffix  # a damaged file, or a sign-in page that was saved in its place
    if file.is_binary:
        raise ValueError("the format is not recognised: this is not text, PDF, Office or Parquet")
    start = file.head_text.lstrip().replace("\xa0", " ")
    if not start:  # empty, unless the head is only the start of the white space
        return (by_suffix or plain_text.read) if len(file.head) >= HEAD else _empty
    if by_suffix in {manuscripts.read_markdown, manuscripts.read_latex}:
        return by_suffix
    if reader := _by_signature(start, _SIGNATURES):
        if by_suffix == workbooks.read_xls and reader == manuscripts.read_html:
            return workbooks.read_html_tables
        return _xml if reader == manuscripts.read_html and by_suffix == _xml else reader
    if by_suffix == manuscripts.read_html:
        return manuscripts.read_html
    if ovid := _OVID.search(start):
        return dialects.OVID.read if ovid[1] else dialects.OVID_LABELLED.read
    if delimited.is_table(file.head_text, columns):
        return delimited.read
    if likely := _after_preamble(start) or by_suffix:
        return likely
    if file.suffix in {"", ".text"}:
        return plain_text.read
    raise ValueError("the format is not recognised. If this is plain text, rename it to .txt")


def _by_signature(start: str, signatures: list[tuple[str, ReadRows]]) -> ReadRows | None:
    return next((reader for signature, reader in signatures if re.match(signature, start)), None)


def _after_preamble(start: str) -> ReadRows | None:
    """Some services put a few lines about the export before its first record."""
    rests = (start.split("\n", skipped)[-1].lstrip() for skipped in range(1, 13))
    return next(filter(None, (_by_signature(rest, _EXPORTS) for rest in rests)), None)


def _empty(file: InputFile, columns: Columns) -> PlacedRows:
    yield "line 1", ValueError("the file is empty")
