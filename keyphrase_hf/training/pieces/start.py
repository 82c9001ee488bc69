"""The untrained or the adapted model, which knows the corpus's labels."""

from typing import Any

from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.training.corpus import Corpus
from keyphrase_hf.training.model_settings import build_model
from keyphrase_hf.training.plan import Plan
from keyphrase_hf.training.presets import Settings

from .first_weights import first_weights
from .growing import tokenizer_of
from .own_labels import learn_labels, learn_words

_FORM = {"reads_pieces": True, "word_marks": True, "word_features": False}


def new(
    plan: Plan, corpus: Corpus, model_class: Any, config: Settings, settings: Settings
) -> tuple[Any, KeyphraseTokenizer]:
    if changed := [name for name, value in _FORM.items() if config.get(name, value) != value]:
        raise ValueError(f"{changed[0]} is for the presets of the papers.")
    first, reader = first_weights(corpus.distinct(), config | _FORM)
    tokenizer = tokenizer_of(reader, **settings)
    return _like(first, config, tokenizer), tokenizer


def adapted(
    plan: Plan, corpus: Corpus, old: Any, old_tokenizer: Any, config: Settings, settings: Settings
) -> tuple[Any, KeyphraseTokenizer]:
    tokenizer = tokenizer_of(old_tokenizer.reader, **settings)
    model = _like(old, config, tokenizer)
    if corpus.train:
        model, tokenizer = learn_labels(model, tokenizer, corpus.train)
        if plan.new_words:
            model, tokenizer = learn_words(model, tokenizer, corpus.distinct(), plan.new_words)
    return model, tokenizer


def _like(old: Any, config: Settings, tokenizer: KeyphraseTokenizer) -> Any:
    model = build_model(type(old), config | _FORM, old.config.num_generated, tokenizer)
    model.load_state_dict(old.state_dict(), strict=False)  # a title decoder may come or go
    return model
