"""`find_keyphrases`: the pipeline's results, without its imports."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController, threadpool_limits

from keyphrase_hf.checkpoints import locate
from keyphrase_hf.extras import naming_extras
from keyphrase_hf.finder import check, find, reported
from keyphrase_hf.hub.checkpoint import Checkpoint
from keyphrase_hf.hub.numpy_loading import open_search
from keyphrase_hf.processes import map_in_processes
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.options import Options, check_count
from keyphrase_hf.schema.sources import for_each, source_chunks
from keyphrase_hf.search.span_search import SpanSearch

_thread_pools = cache(ThreadpoolController)


def find_keyphrases(
    documents: Any,
    *,
    model: str | PathLike[str] | None = None,
    jobs: int | None = 1,
    **options: Any,
) -> Any:
    """The keyphrases of a text, of a mapping with `title` and `abstract`, or of several of either.

    Each document gives a list of `{"phrase", "score", "present", "spans"}`, best first. A list,
    table or data set of documents gives a list of those lists, and an iterator gives them lazily.

    Args:
        model: A checkpoint's folder or Hub name; by default, the bundled model. It is opened once.
            Only one that reads whole words, as the papers' do, needs torch.
        jobs: How many cores share a large input, or None for all cores. It changes no result.
        options: `top_k`, `min_score`, `max_words`, `banned`, `present_only`, `diversity`, `style`,
            `language`, `num_beams`, `batch_size`, `vocabulary`, `train` and `encoder`.
    """
    chosen = Options.of(**options)
    options = {name: getattr(chosen, name) for name in options}  # an iterator is read only once
    check_count("jobs", jobs)
    checkpoint = _checkpoint(model)
    opened = _open(*checkpoint)

    def run(sources: Iterator[Source]) -> Iterator[list[Keyphrase]]:
        chunks = source_chunks(sources)
        if isinstance(opened, SpanSearch):
            work = partial(_find, checkpoint, chosen)
            if chosen.encoder is None:
                lists = map_in_processes(work, chunks, jobs)
            else:  # most of the work is the encoder's, which has threads of its own
                lists = (_find_in_torch(work, c, jobs, {}) for c in chunks)
            return reported(chain.from_iterable(lists), chosen)
        return chain.from_iterable(_find_in_torch(opened, c, jobs, options) for c in chunks)

    if isinstance(opened, SpanSearch):
        check(opened, chosen)
    return for_each(documents, run)


def _find(
    checkpoint: tuple[str, Any], options: Options, sources: list[Source]
) -> list[list[Keyphrase]]:
    # Threads only slow products this small, and would make the rounding depend on their number.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return find(_open(*checkpoint), sources, options)


def _find_in_torch(
    pipe: Any, sources: list[Source], jobs: int | None, options: dict[str, Any]
) -> list[list[Keyphrase]]:
    with threadpool_limits(jobs, "openmp"):
        return pipe(sources, **options)


def needs_torch(model: str | PathLike[str] | None) -> bool:
    return not isinstance(_open(*_checkpoint(model)), SpanSearch)


def _checkpoint(model: str | PathLike[str] | None) -> tuple[str, Any]:
    """Its name, and a version that changes when its folder is saved again."""
    name = locate(model)
    files = sorted(Path(name).glob("*.[js]*"))
    return name, tuple((stat.st_ino, stat.st_mtime_ns) for stat in map(Path.stat, files))


@lru_cache(maxsize=2)
def _open(name: str, version: Any) -> Any:
    """A search, or else a pipeline."""
    if search := open_search(Checkpoint(name)):
        return search
    with naming_extras():
        from keyphrase_hf.hub.loading import load

    return load(name)
