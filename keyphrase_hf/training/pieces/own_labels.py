"""Teaches a model that reads pieces the labels and the words of the user's documents."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from keyphrase_hf.memory.label_memory import LabelMemory
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.schema.document import Document
from keyphrase_hf.tokenization.token_ids import PAD, UNK
from keyphrase_hf.training.model_settings import tokenizer_settings
from keyphrase_hf.training.publishable import MIN_DOCUMENTS, count_words

from .growing import add_phrases, add_words, tokenizer_of
from .known_phrases import count_phrases
from .label_fit import fit_labels

logger = logging.getLogger(__name__)


def learn_labels(
    model: Any, tokenizer: KeyphraseTokenizer, documents: Sequence[Mapping[str, Any]]
) -> tuple[Any, KeyphraseTokenizer]:
    """Copies of both, which can give the labels of several documents as absent phrases."""
    reader: Any = tokenizer.reader
    labels: dict[int, tuple[str, list[str]]] = {}
    for document in documents:
        (text,) = reader.read([document])
        # A repeated text makes no label common.
        labels.setdefault(hash(tuple(text.words)), (text.language.code, document["keyphrases"]))
    phrases = count_phrases(labels.values(), reader)
    grown, reader = add_phrases(model, reader, phrases)
    logger.info(
        f"Labels in {MIN_DOCUMENTS} or more documents: {len(phrases):,}, of which "
        f"{grown.config.num_generated - model.config.num_generated:,} are new to the model."
    )
    ids = {(p.language, p.key): reader.lexicon.ids(p.language)[p.key] for p in phrases}
    if "memory" in reader.tables:
        keys = ({(code, reader.key(k, code)) for k in given} for code, given in labels.values())
        lists = [{ids[key] for key in of_document & ids.keys()} for of_document in keys]
        memory = LabelMemory(reader.tables["memory"]).with_web_of(lists, grown.config.num_generated)
        reader.tables = reader.tables | {"memory": dict(memory.tables)}
    tokenizer = tokenizer_of(reader, **tokenizer_settings(tokenizer))
    if tokens := sorted(set(ids.values())):
        fit_labels(grown, tokenizer, documents, tokens)
    return grown, tokenizer


def learn_words(
    model: Any, tokenizer: KeyphraseTokenizer, documents: Iterable[Document], count: int
) -> tuple[Any, KeyphraseTokenizer]:
    """Copies of both, in which up to `count` common words of several pieces are one piece."""
    reader: Any = tokenizer.reader
    in_text, in_keyphrases = count_words(documents)
    ranked = dict.fromkeys(w for c in (in_keyphrases, in_text) for w, _ in c.most_common())
    words = [
        word
        for word in ranked
        if word.isalpha() and (reader.pieces(word)[0] == UNK or reader.pieces(word)[1] != PAD)
    ][:count]
    logger.info(f"Added {len(words):,} words.")
    grown, reader = add_words(model, reader, words)
    return grown, tokenizer_of(reader, **tokenizer_settings(tokenizer))
