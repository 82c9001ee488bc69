"""Pushes a checkpoint in each way, and prints what each gives with the package installed."""

import contextlib
import io
import json
import sys
from pathlib import Path

import piece_toys
import torch
import toys
from transformers import Seq2SeqTrainer, Seq2SeqTrainingArguments, pipeline

import keyphrase_hf
from keyphrase_hf import KeyphraseTrainer, SemanticWeb
from keyphrase_hf.cli.main import main

WEB = {"semantic_web": SemanticWeb({"heat pump": ["thermal storage", "wind power"]})}

pipe = toys.pipeline("tracking", WEB, title_decoder=True, target="phrase")
pipe.model.push_to_hub("parts")
pipe.tokenizer.push_to_hub("parts")
local = {"parts": pipe(toys.TEXTS)}

pipe = toys.pipeline("mixture", WEB, title_decoder=True, generation_weight=0.3, spread=0.2)
pipe.push_to_hub("pipeline")
local["pipeline"] = pipe(toys.TEXTS)

for name, hub in {
    "trainer": {},
    "while-training": {"push_to_hub": True, "hub_strategy": "checkpoint", "save_steps": 1},
    "public-trainer": {"hub_private_repo": False},
}.items():
    Path(name, "data").mkdir(parents=True)
    for private in ("train.csv", "notes.json", "analysis.py", "data/config.json"):
        Path(name, private).write_text("Confidential", encoding="utf-8")
    pipe = toys.pipeline("pointer")
    args = Seq2SeqTrainingArguments(name, max_steps=2, use_cpu=True, hub_token="hf_dummy", **hub)
    trainer = KeyphraseTrainer(
        pipe.model, args, processing_class=pipe.tokenizer, train_dataset=toys.corpus(8)
    )
    with contextlib.redirect_stdout(sys.stderr):
        trainer.train()
    trainer.push_to_hub()
parts = {"pipe": pipe, "model": pipe.model, "config": pipe.model.config, "words": pipe.tokenizer}
for name, part in parts.items():
    part.push_to_hub(f"only-{name}")
    part.push_to_hub(f"public-{name}", private=False)
    Path(f"saved-{name}").mkdir()
    Path(f"saved-{name}", "train.csv").write_text("Confidential", encoding="utf-8")
    part.save_pretrained(f"saved-{name}", push_to_hub=True)
local["trainer"] = keyphrase_hf.load("trainer")(toys.TEXTS)

pipe = piece_toys.save("toy")
args = Seq2SeqTrainingArguments("stock", use_cpu=True)
Seq2SeqTrainer(pipe.model, args, processing_class=pipe.tokenizer).push_to_hub()
local["stock"] = pipe(toys.TEXTS)

tune = ["train", "--train", sys.argv[1], "--output-dir", "tuned", "--model", "tester/stock"]
with contextlib.redirect_stdout(sys.stderr):
    assert main([*tune, "--max-steps=2", "--load-best-model-at-end=false", "--push-to-hub"]) == 0
local["tuned"] = keyphrase_hf.load("tuned")(toys.TEXTS)

model = toys.model("mixture", title_decoder=True)
for parameter in model.parameters():
    torch.nn.init.constant_(parameter, 0.25)
model.push_to_hub("quarters")

train = ["train", "--train", sys.argv[1], "--output-dir", "command", *toys.TINY]
train += ["--max-steps", "30", "--learning-rate", "0.03", "--per-device-train-batch-size", "8"]
train += ["--recipe", "multi-task", "--unlabelled", sys.argv[1], "--semantic-web", "cooccurrence"]
with contextlib.redirect_stderr(io.StringIO()) as refusal:
    assert main([*train, "--push-to-hub", "--hub-model-id", "stranger/command"]) == 1
local["command"] = keyphrase_hf.load("command")(toys.TEXTS)
KeyphraseTrainer.train = None  # a retry must not train again
assert main([*train, "--push-to-hub"]) == 0
assert (
    main([*train, "--push-to-hub", "--hub-model-id", "public", "--hub-private-repo", "false"]) == 0
)


def every_way(name):
    yield keyphrase_hf.load(name, cache_dir="cache")(toys.TEXTS)
    yield keyphrase_hf.load(name, cache_dir="cache", local_files_only=True)(toys.TEXTS)
    yield keyphrase_hf.find_keyphrases(toys.TEXTS, model=name)
    yield pipeline("keyphrase-generation", model=name)(toys.TEXTS)
    yield pipeline("keyphrase-generation", model=name, trust_remote_code=True)(toys.TEXTS)


loaded = {name: list(every_way(f"tester/{name}")) for name in local}
print(json.dumps({"local": local, "loaded": loaded, "refusal": refusal.getvalue()}))
