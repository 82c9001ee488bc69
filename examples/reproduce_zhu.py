"""Zhu et al. (2020), Tables 3 and 5, and an interval for each claim. Run it again to resume.

    python examples/reproduce_zhu.py --train train.jsonl --validation validation.jsonl \\
        --test test.jsonl --unlabelled unlabelled.jsonl

Flags that it does not know go to `keyphrase-hf train`.
"""

import argparse
import json
from pathlib import Path

from experiment import Statistics, keyphrase_hf, statistics, table, validations, write_lines

from keyphrase_hf import load, read_documents
from keyphrase_hf.corpora.topics import is_about
from keyphrase_hf.evaluation.significance import compare_systems
from keyphrase_hf.replacing import replacing
from keyphrase_hf.schema.batching import chunks
from keyphrase_hf.text.matching import TextIndex, match_key
from keyphrase_hf.tokenization.token_ids import NEIGHBOUR, SEGMENT
from keyphrase_hf.tokenization.whole_words import split_tokens
from keyphrase_hf.training.presets import PRESETS
from keyphrase_hf.training.whole_words.word_vectors import fit_word2vec

# Each mode's flags, and the paper's F1 without and with the web.
MODES = {
    "generate": ("--copy-mode generate", 16.17, 18.01),
    "copy": ("--copy-mode copy", 12.20, 14.15),
    "mixture-0.3": ("--generation-weight 0.3", 17.05, 19.12),
    "mixture-0.5": ("--generation-weight 0.5", 17.25, 19.53),
    "mixture-0.7": ("--generation-weight 0.7", 18.04, 20.05),
}
WEBS = {
    "": "",
    "web": "--semantic-web cooccurrence",
    "word2vec-web": "--semantic-web word2vec",
    "association-web": "--semantic-web association",
    "gold-web": "--semantic-web cooccurrence --web-lookup gold",
}
MODELS = [f"{mode}+{web}".removesuffix("+") for mode in MODES for web in WEBS]
BEST = "mixture-0.7"  # in the paper
DECIDING = ["generate", "copy", BEST, *(f"{BEST}+{web}" for web in list(WEBS)[1:4])]
# A higher rate than the preset's needs fewer epochs. It is halved after each that gains nothing.
CPU_SIZED = """--learning-rate 4e-3 --lr-scheduler-type reduce_lr_on_plateau
    --lr-scheduler-kwargs {"mode":"max","factor":0.5,"patience":0} --patience 2
    --set output_vocab_size=4096 model_max_length=201"""
WORD2VEC_EPOCHS = 10
BANS = ("", "+bans")  # a control: the same model, but its beam may not repeat a phrase


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    add = parser.add_argument
    for name in ("train", "validation", "test"):
        add(f"--{name}", type=Path, required=True, metavar="FILE")
    add("--output-dir", type=Path, default=Path("runs/zhu"))
    add("--seed", type=int, default=1)
    add("--full-scale", action="store_true", help="the paper's 40 epochs, with the preset as it is")
    models = {"nargs": "+", "choices": MODELS, "metavar": "MODE[+WEB]"}
    parts = f"of {', '.join(MODES)}; {', '.join(list(WEBS)[1:])}"
    add("--rows", **models, default=DECIDING, help=f"{parts}\ndefault: {' '.join(DECIDING)}")
    add("--only", **models, help="run just these, to share the work out")
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--word-vectors", type=Path, metavar="FILE", help="of 100 dimensions, such as GloVe's")
    add("--unlabelled", type=Path, metavar="FILE", help="with --train, the text for word vectors")
    args, args.train_flags = parser.parse_known_args()
    return args


class Experiment:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.folder = args, args.output_dir
        self.vectors = args.word_vectors or self.train_word_vectors()
        self.test = list(read_documents(args.test))
        self.cancer = [is_about(document, "cancer") for document in self.test]

    def train_word_vectors(self) -> Path:
        if not (path := self.folder / "vectors.txt").exists():
            documents = read_documents([self.args.train, self.args.unlabelled])
            texts = (split_tokens(f"{d['title']} {d['abstract']}") for d in documents)
            size = PRESETS["zhu"].config["embedding_size"]
            words, vectors = fit_word2vec(texts, size, WORD2VEC_EPOCHS, self.args.seed, min_count=3)
            self.folder.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                for word, vector in zip(words, vectors.tolist(), strict=True):
                    file.write(f"{word} {' '.join(f'{x:.4f}' for x in vector)}\n".encode())
        return path

    def run(self, name: str) -> None:
        args, folder, (mode, _, web) = self.args, self.folder / name, name.partition("+")
        keyphrase_hf(
            *("train", "--preset", "zhu", "--train", args.train, "--validation", args.validation),
            *("--word-vectors", self.vectors, "--output-dir", folder, "--seed", args.seed),
            *f"--disable-tqdm true {MODES[mode][0]} {WEBS[web]}".split(),
            *("--patience 0" if args.full_scale else CPU_SIZED).split(),
            *args.train_flags,
        )
        for bans in BANS:
            self.predict(name, "test", bans)
        if web == "gold-web":
            self.predict(name, "validation")
            self.run_with_leak(name)

    def predict(self, name: str, split: str, bans: str = "") -> None:
        if not (path := self.predictions(name + bans, split)).exists():
            pipe = load(self.folder / name)
            pipe.model.generation_config.beam_ranking |= bool(bans)
            found = pipe.best_sequences(read_documents(getattr(self.args, split)))
            write_lines(({"keyphrases": phrases} for phrases in found), path)

    def run_with_leak(self, name: str) -> None:
        """A control, on validation: a document gets the neighbours of its own keyphrases."""
        if (path := self.predictions(f"{name}+leak", "validation")).exists():
            return
        pipe, rows = load(self.folder / name), []
        tokenizer, web = pipe.tokenizer, pipe.tokenizer.semantic_web
        for batch in chunks(read_documents(self.args.validation), 16):
            near = [web.neighbours_of(document["keyphrases"]) for document in batch]
            inputs = tokenizer(
                batch, neighbours=near, truncation=True, padding=True, return_tensors="pt"
            )
            found = pipe.model.generate(**inputs.to(pipe.device))
            for text in tokenizer.batch_decode(found, True, source=batch, neighbours=near):
                rows.append({"keyphrases": text.split("; ") if text else []})
        write_lines(rows, path)

    def predictions(self, name: str, split: str) -> Path:
        return self.folder / "predictions" / name / f"{split}.jsonl"

    def scores(self, name: str, split: str = "test", cancer: bool = False) -> Statistics:
        gold, keep = getattr(self.args, split), self.cancer if cancer else None
        return statistics(gold, self.predictions(name, split), "zhu", keep)

    def epochs(self, name: str) -> str:
        """The one that was kept, of those that ran."""
        logs = validations(self.folder / name, "supervised")
        best = max(logs, key=lambda log: log["eval_exact_f1"])
        return f"{best['epoch']:.0f} of {logs[-1]['epoch']:.0f}"

    def absent(self, lists: list[list[str]]) -> tuple[int, int]:
        """Of these phrases for the test documents: those not in the text, and the right ones."""
        given = right = 0
        for document, phrases in zip(self.test, lists, strict=True):
            index = TextIndex(document)
            keys = {key for key in map(match_key, phrases) if key not in index}
            given += len(keys)
            right += len(keys.intersection(map(match_key, document["keyphrases"])))
        return given, right

    def offered_by_web(self, name: str) -> list[list[str]]:
        """The neighbours that reach the model, for each test document."""
        tokenizer = load(self.folder / name).tokenizer
        rows = tokenizer(self.test)
        offered = []
        for document, ids, types in zip(
            self.test, rows["input_ids"], rows["token_type_ids"], strict=True
        ):
            near = [i for i, t in zip(ids, types, strict=True) if t & SEGMENT.bits == NEIGHBOUR]
            offered.append(
                tokenizer.decode(near, True, source=document).split("; ") if near else []
            )
        return offered


def tables(experiment: Experiment, names: list[str]) -> str:
    def row(name: str) -> list[str]:
        parts = (experiment.scores(name), experiment.scores(name, cancer=True))
        cells = (
            " / ".join(f"{100 * part[m].score:.1f}" for m in ("precision", "recall", "f1"))
            for part in parts
        )
        mode, _, web = name.partition("+")
        paper = {"": MODES[mode][1], "web": MODES[mode][2]}.get(web, "")
        with experiment.predictions(name, "test").open(encoding="utf-8") as lines:
            given, right = experiment.absent([json.loads(line)["keyphrases"] for line in lines])
        banned = f"{100 * experiment.scores(f'{name}+bans')['f1'].score:.1f}"
        absent = f"{right:,} of {given:,}"
        return [name, *cells, banned, str(paper), absent, experiment.epochs(name)]

    def gain(better: str, worse: str) -> str:
        f1 = compare_systems(experiment.scores(better), experiment.scores(worse))["f1"]
        low, high = (100 * end for end in f1["interval"])
        return f"{100 * f1['difference']:+.1f} ({low:+.1f} to {high:+.1f})"

    def claim(better: str, worse: str) -> list[str]:
        return [f"{better} beats {worse}", *(gain(better + bans, worse + bans) for bans in BANS)]

    def offers(name: str) -> list[str]:
        offered, right = experiment.absent(experiment.offered_by_web(name))
        return [name, f"{offered:,}", f"{right:,}"]

    def leak(name: str) -> list[str]:
        both = (experiment.scores(f"{name}{how}", "validation") for how in ("", "+leak"))
        return [name, *(f"{100 * scores['f1'].score:.1f}" for scores in both)]

    with_web = [name for name in names if "+" in name]
    pairs = [(BEST, name) for name in names if name != BEST and name not in with_web]
    pairs += [(name, name.partition("+")[0]) for name in with_web]
    wanted, _ = experiment.absent([document["keyphrases"] for document in experiment.test])
    return "\n".join(
        [
            table(
                "Exact P / R / F1, in percent",
                ["model", "test", "cancer", "F1, bans", "paper's F1", "absent right", "epoch kept"],
                map(row, names),
            ),
            table(
                "Claims, in points of F1, with 95% intervals",
                ["claim", "difference", "with bans"],
                (claim(*pair) for pair in pairs if set(pair) <= set(names)),
            ),
            table(
                f"What the webs offer of the {wanted:,} absent keyphrases",
                ["model", "absent hints", "right"],
                map(offers, with_web),
            ),
            table(
                "F1 on validation, by what a document is looked up by",
                ["model", "its text", "its own keyphrases"],
                (leak(name) for name in names if name.endswith("+gold-web")),
            ),
        ]
    )


def main() -> None:
    experiment = Experiment(args := parse())
    names = list(dict.fromkeys(args.rows))
    for name in args.only or names:
        experiment.run(name)
    if not args.only:
        text = tables(experiment, names)
        (args.output_dir / "tables.md").write_text(text, encoding="utf-8")
        print(text)


if __name__ == "__main__":
    main()
