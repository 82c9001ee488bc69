"""The way of every document: reader, windows, search, selection."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.options import Options
from keyphrase_hf.search.windowed import Search, find_lists


def check(search: Search, options: Options) -> None:
    """Refuse what cannot be obeyed, before any document is read."""
    search.check(options)
    if options.vocabulary is not None or options.encoder is not None:
        from keyphrase_hf.indexing.indexer import check_indexing

        check_indexing(options)


def reported(lists: Iterator[list[Keyphrase]], options: Options) -> Iterator[list[Keyphrase]]:
    """A whole run's results, with what must be said of them at its end."""
    if options.vocabulary is None:
        return lists
    from keyphrase_hf.indexing.label_languages import counting_foreign

    return counting_foreign(lists)


def find(search: Search, sources: Sequence[Source], options: Options) -> list[list[Keyphrase]]:
    if options.vocabulary is not None:
        from keyphrase_hf.indexing.indexer import find_concepts

        return find_concepts(search, sources, options)
    if options.diversity is None:
        options = replace(options, diversity=search.settings.get("diversity"))
    return find_lists(search, search.reader.read(sources, options.language), options)
