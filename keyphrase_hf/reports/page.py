"""One self-contained HTML page: the most frequent phrases, then each document, highlighted."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import IO
from urllib.parse import quote

from keyphrase_hf.checkpoints.languages import language_of
from keyphrase_hf.collection.spool import open_spool
from keyphrase_hf.collection.variants.groups import VariantGroup, group_variants
from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase, join_source
from keyphrase_hf.text.keys import WordKeys, may_be_one, written
from keyphrase_hf.text.languages import UNDETERMINED, Languages, StopWords
from keyphrase_hf.text.matching import Span
from keyphrase_hf.text.words import Gap, Text

from .writer import Write

_MOST_FREQUENT = 30
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Keyphrases</title>
<style>
:root { color-scheme: light dark; --line: #8884; --mark: #ffd54a66; }
body { font: 16px/1.55 system-ui, sans-serif; max-width: 52rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere; }
h1 { margin-bottom: 0; }
h2, h3, p { margin: .4rem 0; }
h2 { margin-top: 1.6rem; font-size: 1.25rem; }
h3 { font-size: 1.1rem; }
.note { opacity: .7; font-size: .85rem; }
ol, ul { list-style: none; padding: 0; margin: .6rem 0; }
ol { columns: 15rem; column-gap: 1.5rem; }
ol li { display: flex; justify-content: space-between; gap: 1rem; break-inside: avoid;
  margin-bottom: 3px; padding: 0 .4rem;
  background: linear-gradient(to right, #4a90d933 var(--share), transparent 0); }
ol b { flex: none; }
article { border-top: 1px solid var(--line); padding: .8rem 0; }
article p { white-space: pre-line; }
ul { display: flex; flex-wrap: wrap; gap: .35rem; }
ul li { padding: 0 .6rem; border: 1px solid transparent; border-radius: .8rem; font-size: .9rem; }
mark, .present { background: var(--mark); color: inherit; }
ul .absent { border: 1px dashed #888; }
</style>
<h1>Keyphrases</h1>
"""


@contextmanager
def writer(stream: IO[bytes]) -> Iterator[Write]:
    lists: list[list[str]] = []
    with tempfile.TemporaryFile() as articles, open_spool() as texts:  # the counts come first

        def write(record: Record, keyphrases: list[Keyphrase]) -> None:
            texts.append(join_source(record.source)[0])
            lists.append([sys.intern(keyphrase["phrase"]) for keyphrase in keyphrases])
            articles.write(_article(record, keyphrases).encode("utf-8", "replace"))

        yield write
        summary = _summary(len(lists), group_variants(texts, lists, {}))
        stream.write((_HEAD + summary).encode("utf-8", "replace"))
        articles.seek(0)
        shutil.copyfileobj(articles, stream)
        stream.write(b"</html>\n")


def _summary(documents: int, groups: list[VariantGroup]) -> str:
    top = sorted(groups, key=lambda c: (-len(c.documents), c.documents[0]))[:_MOST_FREQUENT]
    items = "".join(
        f'<li style="--share: {len(group.documents) / len(top[0].documents):.0%}">'
        f"<span>{escape(group.label)}</span> <b>{len(group.documents):,}</b></li>\n"
        for group in top
    )
    return (
        f'<p class="note">Documents: {documents:,} · Different phrases: {len(groups):,}</p>\n'
        "<h2>Most frequent phrases</h2>\n"
        '<p class="note">How many documents were given each phrase, in any of its variants.</p>\n'
        f"<ol>\n{items}</ol>\n<h2>Documents</h2>\n"
        '<p class="note">Phrases are listed best first. A dashed one is not in the text.</p>\n'
    )


def _article(record: Record, keyphrases: list[Keyphrase]) -> str:
    text, abstract_start = join_source(record.source)
    spans = [(start, end) for k in keyphrases for start, end in k["spans"]]
    # A dictionary form may be too far from the text's other inflections to find them alone.
    spellings = {*(k["phrase"] for k in keyphrases), *(text[start:end] for start, end in spans)}
    spans = sorted(spans + _variants(record, sorted(spellings)))
    title = _marked(text, spans, 0, max(abstract_start - 1, 0))
    abstract = _marked(text, spans, abstract_start, len(text))
    phrases = "".join(
        f'<li class="{"present" if k["present"] else "absent"}" title="Score {k["score"]:.3f}">'
        f"{escape(k['phrase'])}</li>"
        for k in keyphrases
    )
    parts = [
        f'<div class="note">{_about(record)}</div>',
        title and f'<h3 dir="auto">{title}</h3>',
        f"<ul>{phrases}</ul>" if phrases else '<p class="note">No keyphrases.</p>',
        abstract and f'<p dir="auto">{abstract}</p>',
    ]
    return f"<article>{''.join(parts)}</article>\n"


def _about(record: Record) -> str:
    document = record.document
    facts = [document["id"], record.plain and record.columns["file"], document.get("year")]
    parts = [escape(str(fact)) for fact in facts if fact]
    if doi := document.get("doi"):
        link = f"https://doi.org/{quote(doi, errors='replace')}"
        parts = [part for part in parts if part != escape(doi)]  # it may be the id too
        parts.append(f'<a href="{link}" rel="noreferrer">{escape(doi)}</a>')
    return " · ".join(parts)


def _variants(record: Record, phrases: list[str]) -> list[Span]:
    """Where the text has any of them, in any spelling or inflection."""
    code = language_of(join_source(record.source)[0], sure=False) or UNDETERMINED
    languages = Languages({code: StopWords(function=[], common=[])})
    text = Text(record.source, languages, code)
    wanted = [written(Text(phrase, languages, code)) for phrase in phrases]
    keys = WordKeys({word: code for words in wanted for word in words})
    sizes = {keys.phrase(words, code): len(words) for words in wanted if words}
    starts = {start for words in wanted for start in keys.starts(words, code)}
    return [
        text.span(start, end - start)
        for start, end, key in keys.runs(written(text), code, sizes, starts)
        if end - start <= sizes[key] or may_be_one(text, start, end)
        if text.gaps[start + 1 : end].max(initial=0) <= Gap.JOINER
    ]


def _marked(text: str, spans: list[Span], at: int, stop: int) -> str:
    """`text[at:stop]` as HTML. Spans are sorted, and those that overlap become one mark."""
    pieces = []
    for start, end in spans:
        start, end = max(start, at), min(end, stop)
        if start < end:
            pieces += [escape(text[at:start]), f"<mark>{escape(text[start:end])}</mark>"]
            at = end
    return "".join([*pieces, escape(text[at:stop])]).replace("</mark><mark>", "")
