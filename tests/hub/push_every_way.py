"""Pushes a checkpoint in each way, and prints what each gives with the package installed."""

import contextlib
import io
import json
import sys

import torch
import toys
from transformers import Seq2SeqTrainingArguments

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

pipe = toys.pipeline("pointer")
args = Seq2SeqTrainingArguments("trainer", max_steps=2, use_cpu=True)
trainer = KeyphraseTrainer(
    pipe.model, args, processing_class=pipe.tokenizer, train_dataset=toys.corpus(8)
)
with contextlib.redirect_stdout(sys.stderr):
    trainer.train()
trainer.push_to_hub()
local["trainer"] = keyphrase_hf.load("trainer")(toys.TEXTS)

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

loaded = {name: keyphrase_hf.load(f"tester/{name}")(toys.TEXTS) for name in local}
print(json.dumps({"local": local, "loaded": loaded, "refusal": refusal.getvalue()}))
