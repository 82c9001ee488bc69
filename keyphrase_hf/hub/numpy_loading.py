"""Opens a checkpoint for the NumPy network."""

from keyphrase_hf.runtime.numpy_network import NumpyNetwork
from keyphrase_hf.runtime.weight_shapes import weight_shapes
from keyphrase_hf.search.span_search import SpanSearch
from keyphrase_hf.tokenization.lexicon import LEXICON_FILE, Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader

from .checkpoint import Checkpoint


def open_search(checkpoint: Checkpoint) -> SpanSearch | None:
    """None for a checkpoint that needs torch."""
    config, settings, folder = checkpoint.config, checkpoint.tokenizer_settings, checkpoint.folder
    if not checkpoint.reads_pieces or settings.get("between_words"):
        return None
    if config.get("dtype") == "bfloat16":
        return None
    lexicon = Lexicon.load(folder / LEXICON_FILE)
    reader = PieceReader(checkpoint.tokens(), lexicon, config["vocab_size"], checkpoint.tables())
    reader.semantic_web = checkpoint.semantic_web()
    with checkpoint.reading("config.json", "cannot be used"):
        shapes = weight_shapes(config)
    network = NumpyNetwork(checkpoint.weights(shapes), in_sequence=config["target"] == "sequence")
    return SpanSearch(network, reader, checkpoint.generation, settings["model_max_length"] - 1)
