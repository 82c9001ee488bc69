"""The bundled model's documents: who labelled each, and which part of the model learns from it."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from small_talk import small_talk

Row = dict[str, Any]

# A file's style, and those of the sources that differ. Everyday text has the default's: none.
FILES = {
    "cs/train": "author",
    "pubmed/train": "author",
    "fields/train": "author",
    "languages/train": "author",
    "languages/more-train": "author",
    "web/train": "tags",
    "benchmarks/inspec-train": "indexer",
}
INDEXERS = {"tib-theses", "semeval2017", "kirjastonhoitaja"}
TAGGERS = {"ng-news", "almayadeen", "ir-news", "ilpost", "linuxhub", "partitopirata", "nhk", "news"}
TAGGERS |= {"pirati-praha", "carpenoctem", "attefall"}
LEFT_OUT = {"kpcrowd"}  # 48 labels a text, such as "reasons" and "exaggerated"
TWICE = {"benchmarks/inspec-train", "krapivin-rest", "cacm", "semeval2017"}
MAJOR = {"en", "fr", "es", "de", "fi"}  # other languages' authors are shown twice too
EVERYDAY_COPIES, SMALL_TALK_COPIES = 3, 2
# Only the ranker learns from these sources, and from one in so many documents of these files.
UNSEEN_SOURCES = {"nime", "repec"}
HELD_OUT = {"languages/more-train": 40, "everyday/train": 14}
PASSAGES = Path(__file__).with_name("passages.jsonl")


def read_mix(data: Path) -> list[Row]:
    """The network learns from each document so many `copies` an epoch, which may be none."""
    documents = []
    for name, style in FILES.items():
        for row in read_rows(data, name):
            source = row["source"]
            if source not in LEFT_OUT:
                row["style"] = style_of(source, style)
                row["teaches_absent"] = "tags" not in (style, row["style"])
                rare = row["language"] not in MAJOR and row["style"] == "author"
                row["copies"] = 2 if rare or source in TWICE else 1
                row["copies"] *= source not in UNSEEN_SOURCES and not _is_held_out(row, name)
                documents.append(row)
    for row in everyday_documents(data):
        copies = EVERYDAY_COPIES * (not _is_held_out(row, "everyday/train"))
        documents.append(row | {"style": None, "teaches_absent": False, "copies": copies})
    for copies in (SMALL_TALK_COPIES, 0):
        everyday = [d for d in documents if not d["style"] and bool(d["copies"]) == bool(copies)]
        shared = {"source": "small-talk", "style": None, "teaches_absent": False, "copies": copies}
        documents += [row | shared for row in small_talk(everyday, held_out=not copies)]
    return documents


def style_of(source: str, usual: str) -> str:
    return "indexer" if source in INDEXERS else "tags" if source in TAGGERS else usual


def everyday_documents(data: Path) -> list[Row]:
    """All are model-labelled. A passage is a stretch of a training document, labelled anew."""
    names = ("languages/train", "languages/more-train")
    wholes = {row["id"]: row for name in names for row in read_rows(data, name)}
    documents = list(read_rows(data, "everyday/train"))
    for passage in map(json.loads, PASSAGES.read_text(encoding="utf-8").splitlines()):
        whole, (start, end) = wholes[passage["id"]], passage["span"]
        text = whole["abstract"]
        phrases = [text[slice(*span)] for span, *_ in passage["keyphrases"]]
        forms = [form[0] if form else text[slice(*span)] for span, *form in passage["keyphrases"]]
        labelled = {"title": "", "abstract": text[start:end], "keyphrases": phrases, "forms": forms}
        documents.append(whole | labelled)
    return documents


def read_rows(data: Path, name: str) -> Iterator[Row]:
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        yield from ({"source": name, "language": "en"} | json.loads(line) for line in lines)


def _is_held_out(row: Row, name: str) -> bool:
    return name in HELD_OUT and zlib.crc32(row["id"].encode()) % HELD_OUT[name] == 0
