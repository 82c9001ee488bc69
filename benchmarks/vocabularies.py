"""F1@5 over all gold terms, for indexing with a controlled vocabulary: ours, and Annif's.

    python benchmarks/vocabularies.py DATA --split test
    python benchmarks/vocabularies.py DATA --split test --train --annif ANNIF_VENV/bin/annif
    python benchmarks/vocabularies.py DATA --german FILE --encoder NAME

DATA holds inspec-terms.tsv, agrovoc.rdf.gz and the inspec-* and fao-* documents. Annif needs an
environment of its own, with NLTK's punkt_tab. Its back ends all learn.

With --german: the share of the top five by STW's German labels that its English ones give alone.
"""

import argparse
import gzip
import json
import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from pathlib import Path
from statistics import fmean
from typing import Any

from keyphrase_hf import find_keyphrases, read_documents
from keyphrase_hf.documents.vocabularies import read_concepts
from keyphrase_hf.schema.document import Document
from keyphrase_hf.schema.vocabulary import Vocabulary, open_vocabulary
from keyphrase_hf.text.matching import match_key

K = 5
GERMAN = 100  # documents; examples/compact/concept_fit.py learns from the rest
# Each corpus's vocabulary, and the split that may be learnt from.
CORPORA = {"inspec": ("inspec-terms.tsv", "train"), "fao": ("agrovoc.rdf.gz", "validation")}
# Annif's back ends, with its default settings. The last three blend earlier ones.
SOURCES = "sources=mllm,omikuji,tfidf"
BACKENDS = dict.fromkeys(["tfidf", "mllm", "stwfsa", "yake", "svc", "omikuji", "fasttext"], "")
BACKENDS |= dict.fromkeys(["ensemble", "pav", "nn_ensemble"], SOURCES)
PROJECT = (
    "[{0}]\nname={0}\nlanguage=en\nbackend={0}\nanalyzer=snowball(english)\nvocab=terms\n{1}\n"
)


def f1(documents: list[Document], lists: Iterable[list[str]]) -> float:
    scores = []
    for document, phrases in zip(documents, lists, strict=True):
        gold = set(map(match_key, document["keyphrases"]))
        found = list(dict.fromkeys(map(match_key, phrases)))[:K]
        scores.append(2 * len(gold.intersection(found)) / (K + len(gold)))
    return fmean(scores)


def ours(test: list[Document], **options: Any) -> list[list[str]]:
    return [[k["phrase"] for k in keyphrases] for keyphrases in find_keyphrases(test, **options)]


def across_languages(file: Path, thesaurus: Path, encoder: str | None) -> float:
    documents, whole = list(islice(read_documents(file), GERMAN)), open_vocabulary(thesaurus)
    english = Vocabulary([concept.only_in("en") for concept in whole.concepts])
    wanted, found = (
        {(i, k["concept"]) for i, keyphrases in enumerate(lists) for k in keyphrases}
        for lists in (
            find_keyphrases(documents, vocabulary=whole, top_k=K),
            find_keyphrases(documents, vocabulary=english, top_k=K, encoder=encoder),
        )
    )
    return len(wanted & found) / len(wanted)


def annif(
    program: Path, vocabulary: Path, train: list[Document], test: list[Document]
) -> Iterator[tuple[str, list[list[str]]]]:
    """The lists of each back end that runs."""
    uris = {match_key(c.preferred[0].text): c.id for c in read_concepts(vocabulary)}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def run(*arguments: str) -> bool:
            return not subprocess.run([program.absolute(), *arguments], cwd=folder).returncode

        (folder / "projects.cfg").write_text("".join(starmap(PROJECT.format, BACKENDS.items())))
        plain = folder / vocabulary.name.removesuffix(".gz")
        content = vocabulary.read_bytes()
        plain.write_bytes(gzip.decompress(content) if vocabulary.suffix == ".gz" else content)
        for split, documents in (("train", train), ("test", test)):
            (folder / split).mkdir()
            for i, document in enumerate(documents):
                text = f"{document['title']}\n\n{document['abstract']}"
                (folder / split / f"{i}.txt").write_text(text, "utf-8")
        for i, document in enumerate(train):
            known = [uris[key] for key in map(match_key, document["keyphrases"]) if key in uris]
            (folder / "train" / f"{i}.tsv").write_text("".join(f"<{u}>\t-\n" for u in known))

        run("load-vocab", "--language", "en", "terms", plain.name)
        for backend in BACKENDS:
            ready = backend in ("yake", "ensemble") or run("train", "--jobs", "1", backend, "train")
            if ready and run("index", "--force", "--limit", str(2 * K), backend, "test"):
                files = (folder / "test" / f"{i}.annif" for i in range(len(test)))
                results = (file.read_text("utf-8") for file in files)
                yield backend, [re.findall(r"(?m)^<.*?>\t([^\t]*)", result) for result in results]
            else:
                print(f"Annif's {backend} does not run here.", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["validation", "test"], default="validation")
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--annif", type=Path, help="Annif's program, to measure beside ours")
    parser.add_argument("--train", action="store_true", help="ours learns from indexed documents")
    parser.add_argument("--encoder", help="ours also uses this sentence encoder")
    parser.add_argument("--german", type=Path, help="documents, to measure across languages")
    args = parser.parse_args()
    if args.german:
        share = across_languages(args.german, args.data / "stw.ttl.gz", args.encoder)
        print(json.dumps({"corpus": args.german.name, "come back": round(share, 3)}))
        return
    for corpus in args.corpora:
        file, learnt = CORPORA[corpus]
        train, test = (
            list(read_documents(args.data / f"{corpus}-{split}.jsonl.gz"))
            for split in (learnt, args.split)
        )
        if (args.annif or args.train) and learnt == args.split:
            continue  # it would be scored on what it learnt from
        options = {"train": train if args.train else None, "encoder": args.encoder}
        systems = [("ours", ours(test, vocabulary=args.data / file, **options))]
        peers = annif(args.annif, args.data / file, train, test) if args.annif else ()
        for name, lists in chain(systems, peers):
            print(f"{corpus}-{args.split}, {name}: F1@{K} {f1(test, lists):.4f}", flush=True)


if __name__ == "__main__":
    main()
