"""Ye & Wang (2018), Tables 2, 3 and 4 and Figures 6 and 7. Run it again to resume.

    python examples/reproduce_ye_wang.py --train train.jsonl --validation validation.jsonl \\
        --unlabelled unlabelled.jsonl --test kp20k-test.jsonl inspec-test.jsonl

The first test file is the one in the training data's domain, on which the sweeps are scored.
Flags that it does not know go to `keyphrase-hf train`.
"""

import argparse
import math
import random
from dataclasses import dataclass
from pathlib import Path

from experiment import Statistics, keyphrase_hf, statistics, table, validations, write_lines

from keyphrase_hf import load, read_documents
from keyphrase_hf.evaluation.significance import Comparison, compare_systems
from keyphrase_hf.extractors import build_extractor, extractor_class

EXTRACTORS = ("tfidf", "textrank", "singlerank", "expandrank", "maui", "kea")
RECIPES = ("synthetic", "self-learning", "multi-task")
# The paper's network at a size for a CPU, with an optimiser that needs fewer steps.
CPU_SIZED = """--set embedding_size=96 encoder_size=96 hidden_size=192 vocab_size=20000
    output_vocab_size=4096 tie_output=true dropout=0.2 --optim adamw_torch_fused
    --learning-rate 3e-3 --generation-num-beams 10 --patience 2 --disable-tqdm true"""
# The rate is halved after each epoch that takes less than a hundredth off the validation loss.
TO_CONVERGENCE = """--num-train-epochs 12 --lr-scheduler-type reduce_lr_on_plateau
    --lr-scheduler-kwargs {"factor":0.5,"patience":0,"threshold":0.01}"""
CPU_EPOCHS = {
    "supervised": TO_CONVERGENCE,
    "synthetic": f"{TO_CONVERGENCE} --pre-training-epochs 2",
    "self-learning": f"{TO_CONVERGENCE} --pre-training-epochs 2",
    "multi-task": "--num-train-epochs 2 --lr-scheduler-type linear",  # too few rounds to halve by
}


@dataclass(frozen=True)
class System:
    name: str
    recipe: str
    train_flags: tuple[object, ...] = ()


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    add = parser.add_argument
    for name in ("train", "validation", "unlabelled", "test"):
        add(f"--{name}", type=Path, nargs="+", required=True, metavar="FILE")
    add("--output-dir", type=Path, default=Path("runs/ye-wang"))
    add("--seed", type=int, default=1)
    add("--full-scale", action="store_true", help="the paper's network and optimiser")
    add("--large", action="store_true", help="with --full-scale, its 130,000 labelled documents")
    for name, default in (("labelled", "40,000"), ("validation", "all"), ("unlabelled", "all")):
        add(f"--num-{name}", type=int, metavar="N", help=f"default: {default}")
    add("--sweep-unlabelled", type=int, nargs="*", default=[], metavar="N", help="fewer texts")
    add("--sweep-k", type=int, nargs="+", default=[], help="phrases from each extractor")
    add("--sweep-beams", type=int, nargs="+", default=[], help="widths of self-learning's beam")
    add("--sweep-r", type=int, nargs="+", default=[], help="beams that Algorithm 1 reads")
    add("--only", nargs="+", metavar="SYSTEM", help="run just these, to share the work out")
    args, train_flags = parser.parse_known_args()
    if args.large and not args.full_scale:
        parser.error("--large needs --full-scale")
    args.num_labelled = args.num_labelled or (130_000 if args.large else 40_000)
    args.train_flags = train_flags
    return args


class Experiment:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.folder = args, args.output_dir
        self.tests = {path.name.split(".")[0]: path for path in args.test}
        self.home = next(iter(self.tests))
        self.data = self.split()
        self.main = [System(recipe, recipe) for recipe in ("supervised", *RECIPES)]
        self.sweeps = [
            *(
                System(f"{recipe}-{size}", recipe, ("--max-unlabelled", size))
                for recipe in ("synthetic", "multi-task")
                for size in args.sweep_unlabelled
            ),
            *(
                System(f"synthetic-k{k}", "synthetic", ("--synthetic-top-k", k))
                for k in args.sweep_k
            ),
            *(
                System(f"self-learning-beam{n}", "self-learning", ("--self-learning-beams", n))
                for n in args.sweep_beams
            ),
        ]

    def split(self) -> dict[str, Path]:
        """Seeded samples, as files. Training documents that are left over lose their labels."""
        args = self.args
        sizes = {
            "train": args.num_labelled,
            "validation": args.num_validation,
            "unlabelled": args.num_unlabelled,
        }
        name = "-".join(str(n or "all") for n in sizes.values())
        paths = {part: self.folder / f"{part}-{name}-{args.seed}.jsonl" for part in sizes}
        if not all(path.exists() for path in paths.values()):
            parts = {part: list(read_documents(getattr(args, part))) for part in sizes}
            for part, size in sizes.items():
                if (size or 0) > len(documents := parts[part]):
                    raise SystemExit(f"--{part} has {len(documents):,} documents, not {size:,}.")
                random.Random(args.seed).shuffle(documents)
                write_lines(documents[:size], paths[part])
                if part == "train":
                    parts["unlabelled"] += [d | {"keyphrases": []} for d in documents[size:]]
        return paths

    def run(self) -> None:
        for system in (*self.main, *self.sweeps):
            if not self.args.only or system.name in self.args.only:
                self.train(system)
                model = ("--model", self.folder / system.name)
                for test in self.tests if system in self.main else [self.home]:
                    self.predict(system.name, test, *model)
                for r in self.args.sweep_r:
                    self.predict_from_top_beams(system.name, r)
        for method in EXTRACTORS:
            if not self.args.only or method in self.args.only:
                self.extract(method)

    def extract(self, method: str) -> None:
        """One that needs labels learns once. The others learn from the test file's own text."""
        extractor = None
        for test, file in self.tests.items():
            if extractor_class(method).learns_from != "labels":
                self.predict(method, test, "--method", method)
            elif not (path := self.predictions(method, test)).exists():
                extractor = extractor or build_extractor(method, read_documents(self.data["train"]))
                found = extractor(read_documents(file), top_k=50)
                write_lines(({"keyphrases": phrases} for phrases in found), path)

    def train(self, system: System) -> None:
        flags: list[object] = [
            "--train",
            self.data["train"],
            "--validation",
            self.data["validation"],
        ]
        if system.recipe != "supervised":
            flags += ["--unlabelled", self.data["unlabelled"]]
        if system.recipe == "self-learning":
            flags += ["--teacher", self.folder / "supervised"]
        if not self.args.full_scale:
            flags += f"{CPU_SIZED} {CPU_EPOCHS[system.recipe]}".split()
        keyphrase_hf(
            *("train", "--preset", "ye-wang", "--recipe", system.recipe, "--seed", self.args.seed),
            *("--metric-for-best-model", "loss"),  # F1@10 would prefer an overfitted, wordy model
            *(
                "--output-dir",
                self.folder / system.name,
                *flags,
                *system.train_flags,
                *self.args.train_flags,
            ),
        )

    def predict(self, name: str, test: str, *flags: object) -> None:
        if not (path := self.predictions(name, test)).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            keyphrase_hf("generate", self.tests[test], "--top-k", 50, "-o", path, *flags)

    def predict_from_top_beams(self, name: str, r: int) -> None:
        if not (path := self.predictions(f"{name}-r{r}", self.home)).exists():
            pipe = load(self.folder / name)
            pipe.model.generation_config.top_beams = r
            found = pipe(read_documents(self.tests[self.home]), top_k=50)
            write_lines(({"keyphrases": phrases} for phrases in found), path)

    def predictions(self, name: str, test: str) -> Path:
        return self.folder / "predictions" / name / f"{test}.jsonl"

    def scores(self, name: str, test: str) -> Statistics:
        return statistics(self.tests[test], self.predictions(name, test))

    def curve(self, name: str, stage: str) -> tuple[list[int], list[float]]:
        """Steps, and the perplexity on validation."""
        logs = validations(self.folder / name, stage)
        return [log["step"] for log in logs], [math.exp(log["eval_loss"]) for log in logs]


def with_interval(comparison: Comparison) -> str:
    low, high = comparison["interval"]
    return f"{comparison['difference']:+.3f} ({low:+.3f} to {high:+.3f})"


def tables(experiment: Experiment) -> str:
    tests, home = list(experiment.tests), experiment.home
    models, present = ("supervised", *RECIPES), ("present_f1@5", "present_f1@10")
    scores = {(n, t): experiment.scores(n, t) for n in (*EXTRACTORS, *models) for t in tests}
    gains = {
        (n, t): compare_systems(scores[n, t], scores["supervised", t])
        for n in RECIPES
        for t in tests
    }

    def cell(name: str, test: str, *metrics: str) -> str:
        marked = []
        for metric in metrics:
            gain = gains[name, test][metric] if name in RECIPES else None
            star = "\\*" if gain and gain["difference"] > 0 and gain["p"] < 0.01 else ""
            marked.append(f"{scores[name, test][metric].score:.3f}{star}")
        return " / ".join(marked)

    def claim(name: str, baseline: str) -> list[str]:
        compared = compare_systems(scores[name, home], scores[baseline, home])
        at_5, at_10 = (compared[metric] for metric in present)
        return [name, baseline, with_interval(at_5), with_interval(at_10), f"{at_10['p']:.4f}"]

    claims = [(name, "supervised") for name in RECIPES] + [(name, "maui") for name in models]
    swept = [system.name for system in experiment.sweeps]
    swept += [f"{name}-r{r}" for name in (*models, *swept) for r in experiment.args.sweep_r]
    return "\n".join(
        [
            table(
                "Present F1@5 / F1@10",
                ["system", *tests],
                ([n, *(cell(n, t, *present) for t in tests)] for n in (*EXTRACTORS, *models)),
            ),
            table(
                "Absent R@10",
                ["system", *tests],
                ([n, *(cell(n, t, "absent_r@10") for t in tests)] for n in models),
            ),
            table(
                f"Differences on {home}, with 95% intervals",
                ["system", "against", "present F1@5", "present F1@10", "p of F1@10"],
                (claim(*pair) for pair in claims),
            ),
            table(
                "Gain in present F1@10 over supervised, with 95% intervals",
                ["test set", *RECIPES],
                (
                    [t, *(with_interval(gains[n, t]["present_f1@10"]) for n in RECIPES)]
                    for t in tests
                ),
            ),
            table(
                f"Sweeps on {home}",
                ["system", "F1@5", "F1@10"],
                (
                    [n, *(f"{experiment.scores(n, home)[m].score:.3f}" for m in present)]
                    for n in swept
                ),
            ),
        ]
    )


def plot(experiment: Experiment, path: Path) -> None:
    from matplotlib.figure import Figure

    args, home = experiment.args, experiment.home
    figure = Figure(figsize=(13, 3.8), layout="constrained")
    amounts, *curves = figure.subplots(1, 3)
    amounts.set(xlabel="unlabelled documents", ylabel="present F1@10", title=home)
    for axes, recipe, stage in zip(
        curves, ("synthetic", "multi-task"), ("fine-tuning", "multi-task"), strict=True
    ):
        names = {0: "supervised"} | {n: f"{recipe}-{n}" for n in sorted(args.sweep_unlabelled)}
        names[sum(1 for _ in read_documents(experiment.data["unlabelled"]))] = recipe
        f1 = [experiment.scores(name, home)["present_f1@10"].score for name in names.values()]
        amounts.plot(list(names), f1, marker="o", label=recipe)
        for size, name in names.items():
            steps, perplexity = experiment.curve(name, stage if size else "supervised")
            axes.plot(steps, perplexity, marker=".", label=f"{size:,} unlabelled")
        title = recipe if stage == recipe else f"{recipe}: {stage}"
        axes.set(xlabel="step", ylabel="validation perplexity", title=title)
    for axes in figure.axes:
        axes.legend()
    figure.savefig(path, dpi=100)


def main() -> None:
    experiment = Experiment(args := parse())
    experiment.run()
    if not args.only:
        (args.output_dir / "tables.md").write_text(text := tables(experiment), encoding="utf-8")
        if args.sweep_unlabelled:
            plot(experiment, args.output_dir / "unlabelled.png")
        print(text)


if __name__ == "__main__":
    main()
