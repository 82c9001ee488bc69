"""Tiny tokenizers, models and corpora."""

import json
import random

import torch

from keyphrase_hf import (
    CopyNetForKeyphraseGeneration,
    KeyphrasePipeline,
    KeyphraseTokenizer,
    PointerGeneratorForKeyphraseGeneration,
)

WORDS = ["-", ".", "heat", "pump", "grid", "control", "smart", "the", "of", "a", "wind", "power"]
NUM_GENERATED = 14  # so "of", "a", "wind" and "power" are known, but can only be copied
TEXTS = [
    "The heat pump of a smart grid. Quillotrope beats vantrix in 2031 with wind power.",
    "Low-rank control",
    {"title": "Wind power", "abstract": "A zorb controls the heat of the heat pump, a zorb says."},
]
MODELS = {
    "pointer": (PointerGeneratorForKeyphraseGeneration, {}),
    "tracking": (
        PointerGeneratorForKeyphraseGeneration,
        {"copy_tracking": True, "tie_output": True, "word_features": True},
    ),
    "mixture": (CopyNetForKeyphraseGeneration, {}),
    "copy": (CopyNetForKeyphraseGeneration, {"copy_mode": "copy"}),
    "generate": (CopyNetForKeyphraseGeneration, {"copy_mode": "generate"}),
}
SIZES = ["--set", "embedding_size=16", "encoder_size=12", "hidden_size=20", "num_beams=3"]
TINY = [  # a model of whole words that learns in a few steps
    *("--optim", "adamw_torch_fused", "--lr-scheduler-type", "linear"),
    *(*SIZES, "target=phrase", "dropout=0.15"),
    *("word_features=true", "tie_output=true", "beam_ranking=true", "sum_over_words=false"),
]


def tokenizer(**options):
    return KeyphraseTokenizer(WORDS, **options)


def model(kind="pointer", spread=0.7, seed=0, **settings):
    """Random, with weights wide enough that its choices depend on its state."""
    torch.manual_seed(seed)
    model_class, defaults = MODELS[kind]
    sizes = {
        "vocab_size": 6 + len(WORDS),
        "output_vocab_size": NUM_GENERATED,
        "first_word_id": 8,
        "embedding_size": 8,
        "encoder_size": 5,
        "hidden_size": 7,
    }
    network = model_class(model_class.config_class(**sizes | defaults | settings))
    if spread:
        for parameter in network.parameters():
            torch.nn.init.normal_(parameter, std=spread)
    network.generation_config.max_length = 9
    return network.eval()


def pipeline(kind="pointer", tokenizer_options=None, **settings):
    return KeyphrasePipeline(
        model(kind, **settings), tokenizer(**tokenizer_options or {}), device="cpu"
    )


TOPICS = [
    ("heat pump", "thermal storage", "building energy"),
    ("wind turbine", "blade fatigue", "renewable power"),
    ("lung cancer", "tumour growth", "oncology"),
    ("graph search", "shortest path", "algorithms"),
]
FILLER = ["we", "study", "a", "new", "method", "for", "results", "show", "that", "it", "works"]


def corpus(size, seed=0):
    """Each document has two present keyphrases of one topic, and an absent one."""
    rng = random.Random(seed)
    documents = []
    for number in range(size):
        first, second, absent = TOPICS[number % len(TOPICS)]
        filler = [" ".join(rng.choices(FILLER, k=rng.randint(2, 6))) for _ in range(3)]
        documents.append(
            {
                "id": f"{seed}-{number}",
                "title": f"On the {first}",
                "abstract": f"{filler[0]} the {first}. {filler[1]} of {second}, {filler[2]}.",
                "keyphrases": [first, second, absent],
            }
        )
    return documents


def write(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")
    return str(path)


def same_results(found, expected, tolerance=1e-4):
    """The same phrases and spans, with scores equal within rounding."""
    for ours, theirs in zip(found, expected, strict=True):
        assert [p | {"score": 0} for p in ours] == [p | {"score": 0} for p in theirs]
        for one, other in zip(ours, theirs, strict=True):
            assert abs(one["score"] - other["score"]) <= tolerance * other["score"]
    return any(expected)
