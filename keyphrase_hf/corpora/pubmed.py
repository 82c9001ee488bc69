"""PubMed articles with their authors' keywords, as Zhu et al. (2020) use them."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

import datasets

from keyphrase_hf.documents.columns import Columns
from keyphrase_hf.documents.paths import Paths, expand
from keyphrase_hf.documents.reading import RecordReader
from keyphrase_hf.schema.document import Document

from .building import Folder, Split, Splits, cached, chosen, streamed
from .eutils import Client
from .fingerprint import fingerprint
from .topics import is_about

logger = logging.getLogger(__name__)


def load_pubmed(
    files: Paths | None = None,
    *,
    query: str | None = None,
    topic: str | None = None,
    labelled: bool = True,
    split: str | None = None,
    seed: int = 0,
    streaming: bool = False,
    cache_dir: Folder = None,
    api_key: str | None = None,
    email: str | None = None,
) -> Split | Splits:
    """PubMed articles that have an abstract, as `id`, `title`, `abstract` and `keyphrases`.

    Args:
        files: Baseline and update files, oldest first, or a folder or wildcard of them. An
            article's last version counts, and deleted articles are left out.
        query: Instead of files, a PubMed search to download. A download that stops is resumed.
        topic: Keep articles whose title or keywords have this word or phrase. "cancer" stands
            for all its kinds, and is the paper's selection.
        labelled: Keep only articles with author keywords.
        split: "train" (90%) or "test" (10%). By default, a dict of both.
        seed: With an article's PMID, decides its split, so that new articles move no old ones.
        streaming: Read lazily, and build no table on disk.
        cache_dir: Where downloads and built tables are kept.
        api_key: An NCBI key, for a faster download; by default, $NCBI_API_KEY.
        email: Your address, for NCBI to write to before it blocks a download.
    """
    if (files is None) == (query is None):
        raise ValueError("Give either PubMed files or a query.")
    newest_first: Callable[[], Iterable[Path]]
    if files is not None:
        newest_first = partial(reversed, expand(files))
    else:
        home = Path(cache_dir or datasets.config.HF_DATASETS_CACHE)
        client = Client(api_key or os.environ.get("NCBI_API_KEY"), email)
        newest_first = partial(
            client.download, query or "", home / "pubmed" / fingerprint([], query)
        )

    def documents() -> Iterator[Document]:
        return _selected(_current(newest_first()), topic, labelled)

    @cache
    def everything() -> Split:
        if streaming:
            return streamed(documents)
        return cached(documents, fingerprint(newest_first(), "pubmed", topic, labelled), cache_dir)

    def build(name: str) -> Split:
        return everything().filter(partial(_is_in, name, seed), input_columns="id")

    return chosen({name: partial(build, name) for name in ("train", "test")}, split)


def _current(newest_first: Iterable[Path]) -> Iterator[Document]:
    """Each article's last version. Going backwards, one pass and one file in memory are enough."""
    settled = bytearray()  # a flag for each PMID: 40 MB for all of PubMed, where a set takes GBs

    def settle(pmid: str) -> bool:
        """Mark an article, and say whether that is new."""
        if not (pmid.isdecimal() and len(pmid) < 10):
            raise ValueError(f"the id {pmid!r} is not a PMID")
        settled.extend(bytes(max(int(pmid) + 1 - len(settled), 0)))
        new, settled[int(pmid)] = not settled[int(pmid)], 1
        return new

    reader = RecordReader(Columns(id="PMID"))
    for path in newest_first:
        with reader.open(path) as file:
            latest = {record.document["id"]: record.document for record in reader.records(file)}
            for pmid in file.deleted_ids:
                settle(pmid)
            current = [document for pmid, document in latest.items() if settle(pmid)]
        yield from current


def _selected(
    documents: Iterable[Document], topic: str | None, labelled: bool
) -> Iterator[Document]:
    counts: Counter[str] = Counter()
    for document in documents:
        if not document["abstract"]:
            counts["without an abstract"] += 1
        elif labelled and not document["keyphrases"]:
            counts["without author keywords"] += 1
        elif topic is not None and not is_about(document, topic):
            counts[f"not about {topic}"] += 1
        else:
            yield document
    if counts:
        logger.warning(
            "Left out articles: %s.", ", ".join(f"{n} {why}" for why, n in counts.items())
        )


def _is_in(split: str, seed: int, pmid: str) -> bool:
    draw = int.from_bytes(hashlib.sha256(f"{seed}:{pmid}".encode()).digest()[:8])
    return (draw % 10 == 0) == (split == "test")
