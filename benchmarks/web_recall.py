"""How many absent keyphrases each semantic web offers, among its first few absent hints."""

import argparse
from itertools import islice
from pathlib import Path

from keyphrase_hf import read_documents
from keyphrase_hf.text.matching import TextIndex, match_key
from keyphrase_hf.training.plan import WEB_METHODS
from keyphrase_hf.training.web.building import WebBuilder

BUDGETS = (5, 10, 20)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=Path)
    parser.add_argument("test", type=Path)
    parser.add_argument("--methods", nargs="+", choices=WEB_METHODS, default=WEB_METHODS)
    args = parser.parse_args()
    train, test = list(read_documents(args.train)), list(read_documents(args.test))
    texts = list(map(TextIndex, test))
    gold = [
        {key for key in map(match_key, document["keyphrases"]) if key and key not in text}
        for document, text in zip(test, texts, strict=True)
    ]
    wanted = sum(map(len, gold))
    print(f"Recall of {wanted:,} absent keyphrases at {BUDGETS} hints a document")
    for method in args.methods:
        web, right = WebBuilder(method).build(train), dict.fromkeys(BUDGETS, 0)
        for document, text, keys in zip(test, texts, gold, strict=True):
            absent = (key for key in map(match_key, web.hints(document)) if key not in text)
            first = list(islice(absent, max(BUDGETS)))
            for budget in BUDGETS:
                right[budget] += len(keys.intersection(first[:budget]))
        print(method, *(f"{count / wanted:.3f}" for count in right.values()), flush=True)


if __name__ == "__main__":
    main()
