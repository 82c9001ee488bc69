"""The `keyphrase-generation` task: transformers' face of the finder."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import torch
from transformers import Pipeline

from keyphrase_hf.finder import check, find, reported
from keyphrase_hf.models.generation.torch_network import TorchNetwork
from keyphrase_hf.models.generation.word_search import WordSearch
from keyphrase_hf.models.private_pushes import PrivatePushes
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.schema.document import Keyphrase, Source
from keyphrase_hf.schema.options import Options
from keyphrase_hf.schema.sources import as_source, for_each, source_chunks
from keyphrase_hf.search.span_search import SpanSearch
from keyphrase_hf.search.windowed import Search
from keyphrase_hf.tokenization.piece_reader import PieceReader


class KeyphrasePipeline(PrivatePushes, Pipeline):
    """Call it with a text, a mapping with `title` and `abstract`, or several of either.

    Each document gives a list of `{"phrase", "score", "present", "spans"}`, best first. A list,
    table or data set of documents gives a list of those lists, and an iterator gives them lazily.
    `Options` describes the options.
    """

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_feature_extractor = False
    _load_video_processor = False

    def __init__(self, model: Any, tokenizer: Any = None, *args: Any, **kwargs: Any) -> None:
        kwargs.pop("local_files_only", None)  # `transformers.pipeline` obeys it, and passes it on
        super().__init__(model, KeyphraseTokenizer.adopt(tokenizer), *args, **kwargs)

    def __call__(self, inputs: Any, **options: Any) -> Any:
        chosen, search = self._options(options), self._search()
        check(search, chosen)

        def run(sources: Iterator[Source]) -> Iterator[list[Keyphrase]]:
            lists = (self._find(search, chunk, chosen) for chunk in source_chunks(sources))
            return reported(chain.from_iterable(lists), chosen)

        return for_each(inputs, run)

    def best_sequences(
        self, sources: Iterable[Source], num_beams: int | None = None
    ) -> list[list[str]]:
        """The phrases of each document's one best beam, as the model wrote them.

        Self-learning labels with these, and Zhu et al. score them. A long text is cut.
        """
        search = WordSearch(self.model, self.tokenizer.reader, self._window_size)
        options = Options(num_beams=num_beams, batch_size=self._batch_size)
        with torch.inference_mode():
            return [
                phrases
                for chunk in source_chunks(sources)
                for phrases in search.best_sequences(chunk, options)
            ]

    def _options(self, given: dict[str, Any]) -> Options:
        return Options.of(**{"batch_size": self._batch_size} | self._forward_params | given)

    def _search(self) -> Search:
        reader = self.tokenizer.reader
        if not isinstance(reader, PieceReader):
            return WordSearch(self.model, reader, self._window_size)
        network = TorchNetwork(self.model, self.tokenizer.between_words)
        return SpanSearch(network, reader, vars(self.model.generation_config), self._window_size)

    @property
    def _window_size(self) -> int:
        return self.tokenizer.model_max_length - 1  # EOS takes one place

    def _find(
        self, search: Search, sources: Sequence[Source], options: Options
    ) -> list[list[Keyphrase]]:
        with self.device_placement(), torch.inference_mode():
            return find(search, sources, options)

    # The stock steps, for one document, as `run_single` and `get_iterator` call them.

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], ...]:
        checked = vars(Options.of(**options))
        return {}, {name: checked[name] for name in options}, {}

    def preprocess(self, document: Source) -> dict[str, Source]:
        return {"source": as_source(document)}

    def _forward(self, inputs: dict[str, Source], **options: Any) -> dict[str, list[Keyphrase]]:
        return {"keyphrases": self([inputs["source"]], **options)[0]}

    def postprocess(self, outputs: dict[str, list[Keyphrase]]) -> list[Keyphrase]:
        return outputs["keyphrases"]
