"""Supervised training, and Ye & Wang's three semi-supervised recipes (section 4)."""

import logging
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from accelerate import PartialState

from keyphrase_hf.checkpoints import BUNDLED_NAME, DEFAULT_MODEL, locate
from keyphrase_hf.corpora.synthetic import load_synthetic
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer
from keyphrase_hf.training.web.building import WebBuilder

from .corpus import Corpus
from .encoding import EncodedDocuments, encode_documents
from .output.run_state import LENGTH_SETTINGS, RunState
from .plan import Plan
from .stages import remove_checkpoints, run_stage, stage_settings, training_arguments
from .starting_model import model_to_beat, starting_model

FEW_DOCUMENTS = 5000

logger = logging.getLogger(__name__)


def train(plan: Plan, corpus: Corpus) -> dict[str, Any] | None:
    """Leave a complete checkpoint in `plan.output_dir`. Calling it again resumes.

    Fine-tuning returns the validation scores `before` and `after`, and whether it `kept_start`.
    """
    if plan.recipe != "supervised" and not corpus.unlabelled:
        raise ValueError(f"The {plan.recipe} recipe needs unlabelled documents: pass --unlabelled.")
    if plan.recipe != "supervised" and plan.training.get("resume_from_checkpoint"):
        raise ValueError("A recipe resumes by itself: repeat it without --resume-from-checkpoint.")
    if plan.recipe == "multi-task":
        corpus.titles(plan.seed)  # refuses a corpus without any, before the work starts
    model = "the bundled model" if plan.model == DEFAULT_MODEL else plan.model
    logger.info(f"Fine-tuning {model}." if model else f"A new model, of the preset {plan.preset}.")
    if not plan.model and len(corpus.train) < FEW_DOCUMENTS:
        logger.warning(
            f"{len(corpus.train):,} labelled documents are few for a new model. "
            f"Fine-tuning the bundled one, with `--model {BUNDLED_NAME}`, usually does better."
        )
    run = _Run(plan, corpus)
    start = run.prepare()

    if plan.recipe in ("supervised", "multi-task"):
        run.stage(plan.recipe, start, last=True)
    elif plan.recipe == "synthetic":
        run.pre_train_and_fine_tune(start, teacher=None, last=True)
    else:
        teacher = Path(plan.teacher) if plan.teacher else run.stage("supervised", start)
        for number in range(1, plan.rounds + 1):
            teacher = run.pre_train_and_fine_tune(start, teacher, number == plan.rounds, number)
    return run.record.get("fine-tuning")


class _Run:
    def __init__(self, plan: Plan, corpus: Corpus) -> None:
        self.plan, self.corpus, self.state = plan, corpus, RunState(plan.output_dir)
        self.start = self.state.folder / "start"
        self.record: dict[str, Any] = {}  # of the latest stage
        self.web_builder = plan.semantic_web and WebBuilder(
            plan.semantic_web, plan.web_neighbours, plan.web_topic, plan.seed
        )
        # Checks the flags, and joins the other processes if there are any.
        training_arguments(stage_settings(plan, plan.recipe, len(corpus.train)), plan.output_dir)

    @property
    def processes(self) -> Any:
        return PartialState()

    def prepare(self) -> Path:
        if self.processes.is_main_process:
            self.state.claim(self.plan, self.corpus)
            if self.state.read("start") is None:
                self._save_start()
        self.processes.wait_for_everyone()
        return self.start

    def _save_start(self) -> None:
        logger.info("Preparing the vocabulary and the model.")
        model, tokenizer = starting_model(self.plan, self.corpus)
        if self.web_builder:
            tokenizer.semantic_web = self.web_builder.build(self.corpus.train)
            if not len(tokenizer.semantic_web):
                raise ValueError(
                    "The semantic web is empty: no keyphrase occurs in several training documents"
                    + (f" about {self.plan.web_topic!r}." if self.plan.web_topic else ".")
                )
            logger.info(f"The semantic web has {len(tokenizer.semantic_web):,} phrases.")
        model.save_pretrained(self.start)
        tokenizer.save_pretrained(self.start)
        self.state.write("start", {})

    def pre_train_and_fine_tune(
        self, start: Path, teacher: Path | None, last: bool, number: int = 1
    ) -> Path:
        """Algorithm 2. Labels come from `teacher`, or else from TF-IDF and TextRank."""
        best = self.stage("pre-training", start, number, extra=lambda: self._synthetic(teacher))
        return self.stage("fine-tuning", best, number, last=last)

    def stage(
        self,
        kind: str,
        start: Path,
        number: int = 1,
        *,
        last: bool = False,
        extra: Callable[[], EncodedDocuments] | None = None,
    ) -> Path:
        """Train on the labelled documents and `extra`, unless that is done already."""
        name = kind if number == 1 else f"{kind}-{number}"
        folder = self.plan.output_dir if last else self.state.folder / name
        length = [self.plan.training.get(setting) for setting in LENGTH_SETTINGS]
        done = self.state.read(name)
        if done and (not last or done["length"] == length):  # the last can be made longer
            logger.info(f"Stage {name} is already done.")
            self.record = done
            return folder
        logger.info(f"Stage {name}.")
        encoded = self._labelled + extra() if extra else self._labelled
        to_beat = (
            partial(model_to_beat, self.plan, self.start) if last and self.plan.model else None
        )
        if last and self.processes.is_main_process:
            self.state.set_card_aside()
        self.record = run_stage(self.plan, self.corpus, kind, start, encoded, folder, to_beat)
        if self.processes.is_main_process:
            self.state.write(name, {"length": length, **self.record})
            if last:
                self.state.note_card()
            else:
                remove_checkpoints(folder)
        self.processes.wait_for_everyone()
        return folder

    @cached_property
    def _tokenizer(self) -> KeyphraseTokenizer:
        return KeyphraseTokenizer.from_pretrained(self.start)

    @cached_property
    def _labelled(self) -> EncodedDocuments:
        documents, web, neighbours = self.corpus.train, self._tokenizer.semantic_web, None
        if web is not None and self.plan.web_lookup == "gold":  # the paper's way
            neighbours = [web.neighbours_of(document["keyphrases"]) for document in documents]
        elif self.web_builder:
            neighbours = self.web_builder.held_out_neighbours(documents)
        return encode_documents(documents, self._tokenizer, neighbours=neighbours)

    def _synthetic(self, teacher: Path | None) -> EncodedDocuments:
        with self.processes.main_process_first():  # the others then find its cache
            labelled = load_synthetic(
                self.state.documents_file("unlabelled", self.corpus.unlabelled),
                model=teacher and locate(teacher),
                top_k=self.plan.synthetic_top_k,
                num_beams=self.plan.self_learning_beams,
                cache_dir=self.state.folder / "labels",
            )
        usable = [document for document in labelled if document["keyphrases"]]
        if missing := len(labelled) - len(usable):
            logger.warning(f"Leaving out {missing:,} unlabelled documents that got no label.")
        return encode_documents(usable, self._tokenizer)
