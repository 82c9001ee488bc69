"""Prints what checkpoints give as remote code, where keyphrase_hf cannot be imported."""

import json
import sys

from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline

sys.modules["keyphrase_hf"] = None
texts, names = json.loads(sys.argv[1]), sys.argv[2:]
results = {}
for name in names:
    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    assert type(AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=True)) is type(model)
    result = results[name] = {"quarters": all((p == 0.25).all() for p in model.parameters())}
    if not result["quarters"]:
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)
        ids = model.generate(**tokenizer(texts, padding=True, return_tensors="pt"))
        result["decoded"] = tokenizer.batch_decode(ids, source=texts, skip_special_tokens=True)
        pipe = pipeline("keyphrase-generation", model=name, trust_remote_code=True)
        result["keyphrases"] = pipe(texts)

task, flag = "keyphrase-generation", {"trust_remote_code": True}
AutoModel.from_pretrained("tester/tuned", **flag).save_pretrained("again")
AutoTokenizer.from_pretrained("tester/tuned", **flag).save_pretrained("again")
results["saved again"] = pipeline(task, model="again", **flag)(texts)
print(json.dumps(results))
