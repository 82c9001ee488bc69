"""A `Seq2SeqTrainer` that takes documents and validates on F1."""

import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import torch
from accelerate.utils import gather_object
from torch.optim.lr_scheduler import LambdaLR

from keyphrase_hf.evaluation.metric import score_keyphrases
from keyphrase_hf.models.pipeline_keyphrase import KeyphrasePipeline
from keyphrase_hf.models.tokenization_keyphrase import KeyphraseTokenizer

from .batches import LengthBatches, collate
from .encoding import EncodedDocuments, encode_documents
from .output.card import write_card
from .output.pushing import OwnFilesTrainer
from .pieces import own_labels

SCORES = ("present_f1@5", "present_f1@10", "absent_r@10")


class KeyphraseTrainer(OwnFilesTrainer):
    """Its data sets may hold documents (`title`, `abstract`, `keyphrases`) or encoded rows.

    Evaluating on documents adds `present_f1@5`, `present_f1@10`, `absent_r@10` and `f1@10` to the
    metrics. The last scores the first ten phrases, present or not, against all labels.
    If `metric_for_best_model` is `exact_f1`, it adds that instead: Zhu's F1 of the best sequence.
    Batches hold documents of like length, and Adagrad obeys `optim_args`.

    Args:
        halve_after_epochs: Halve the learning rate after so many epochs, and after each later one.
        title_datasets: Training and validation documents for the title decoder. An epoch is then
            one pass over the titles and `keyphrase_epochs` passes over `train_dataset`.
        learn_labels: Let a model that reads pieces give the labels of `train_dataset` as absent
            phrases. `trainer.model` and `trainer.processing_class` are then larger copies.
    """

    def __init__(
        self,
        model: Any = None,
        args: Any = None,
        *,
        processing_class: Any,
        train_dataset: Any = None,
        eval_dataset: Any = None,
        data_collator: Any = collate,
        halve_after_epochs: float | None = None,
        title_datasets: tuple[Any, Any] | None = None,
        keyphrase_epochs: int = 3,
        learn_labels: bool = False,
        **kwargs: Any,
    ) -> None:
        processing_class = KeyphraseTokenizer.adopt(processing_class)
        if learn_labels:
            documents = train_dataset = list(train_dataset or ())
            if not (documents and "keyphrases" in documents[0] and processing_class.lexicon):
                raise ValueError(
                    "learn_labels needs a model that reads pieces, as the bundled one does, and a "
                    "train_dataset of documents with 'keyphrases'."
                )
            model, processing_class = own_labels.learn_labels(
                model.cpu(), processing_class, documents
            )
        self.processing_class = processing_class
        self.halve_after_epochs, self.keyphrase_epochs = halve_after_epochs, keyphrase_epochs
        train_dataset, self.eval_titles = self._encoded(train_dataset), None
        if title_datasets:
            titles, self.eval_titles = (self._encoded(d, "title") for d in title_datasets)
            train_dataset = titles + train_dataset
        super().__init__(
            model,
            args,
            data_collator=data_collator,
            train_dataset=train_dataset,
            eval_dataset=self._encoded(eval_dataset),
            processing_class=processing_class,
            **kwargs,
        )
        if self.args.label_smoothing_factor:
            raise ValueError("label_smoothing_factor would reward words that cannot be copied.")
        if self.args.optim == "adagrad":  # the stock trainer ignores optim_args here
            pairs = (pair.split("=") for pair in (self.args.optim_args or "").split(",") if pair)
            options = {name.strip(): float(value) for name, value in pairs}
            options |= {"lr": self.args.learning_rate, "fused": self.args.device.type == "cpu"}
            self.optimizer_cls_and_kwargs = (torch.optim.Adagrad, options)

    def _encoded(self, dataset: Any, task: str = "keyphrases") -> Any:
        if isinstance(dataset, dict):
            return {name: self._encoded(part, task) for name, part in dataset.items()}
        if isinstance(dataset, Iterator):  # a look at its first row would use that up
            dataset = list(dataset)
        if dataset is None or "input_ids" in next(iter(dataset), {}):
            return dataset
        return encode_documents(dataset, self.processing_class, task=task)

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        rows = self.train_dataset if train_dataset is None else train_dataset
        if self.args.train_sampling_strategy not in ("random", "group_by_length"):
            if self.eval_titles is not None:
                raise ValueError("Titles and keyphrases alternate only in the default sampling.")
            return super()._get_train_sampler(train_dataset)
        passes, start = [], 0
        for task, group in groupby(row.get("task") for row in rows):
            part = range(start, start := start + sum(1 for _ in group))
            alternating = self.eval_titles is not None and task == "keyphrases"
            passes += [part] * (self.keyphrase_epochs if alternating else 1)
        args = self.args
        return LengthBatches(
            [len(row["input_ids"]) for row in rows],
            passes,
            self._train_batch_size,
            args.seed if args.data_seed is None else args.data_seed,
            max_batches=max(args.max_steps, 0) * args.gradient_accumulation_steps * args.world_size,
        )

    def _get_eval_sampler(self, eval_dataset: Any) -> None:
        """In order, always: a copied id means something only beside its own document."""

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        after = self.halve_after_epochs
        if after is None or self.lr_scheduler is not None:
            return super().create_scheduler(num_training_steps, optimizer)
        steps = math.ceil(len(self.get_train_dataloader()) / self.args.gradient_accumulation_steps)
        self.lr_scheduler: Any = LambdaLR(
            optimizer or self.optimizer,
            lambda step: 0.5 ** max(math.floor(step / steps - after) + 1, 0),
        )
        self._created_lr_scheduler = True
        return self.lr_scheduler

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        named = isinstance(eval_dataset, str)
        return super().get_eval_dataloader(eval_dataset if named else self._encoded(eval_dataset))

    def get_test_dataloader(self, test_dataset: Any) -> Any:
        return super().get_test_dataloader(self._encoded(test_dataset))

    def evaluation_loop(self, dataloader: Any, *args: Any, **kwargs: Any) -> Any:
        output = super().evaluation_loop(dataloader, *args, **kwargs)
        scores = (
            self._scores(dataloader.dataset)
            if isinstance(dataloader.dataset, EncodedDocuments)
            else {}
        )
        if self.eval_titles is not None:
            titles = super().get_test_dataloader(self.eval_titles)
            scores["title_loss"] = (
                super().evaluation_loop(titles, "Titles", True).metrics["eval_loss"]
            )
        prefix = kwargs.get("metric_key_prefix", "eval")
        output.metrics.update({f"{prefix}_{name}": score for name, score in scores.items()})
        return output

    def _scores(self, encoded: EncodedDocuments) -> dict[str, float]:
        pipe = KeyphrasePipeline(self.model, self.processing_class, device=self.model.device)
        beams, documents = self.args.generation_num_beams, encoded.documents
        exact = (self.args.metric_for_best_model or "").endswith("exact_f1")
        with self.accelerator.split_between_processes(documents) as ours:
            found = (
                pipe.best_sequences(ours, beams)
                if exact
                else pipe(ours, top_k=None, num_beams=beams)
            )
        gold = [document["keyphrases"] for document in documents]
        found = gather_object(found)
        if exact:
            return {"exact_f1": score_keyphrases(found, gold, documents, protocol="zhu")["f1"]}
        scores = score_keyphrases(found, gold, documents)
        together = score_keyphrases(found, gold, [""] * len(gold))  # no text, so all are absent
        return {name: scores[name] for name in SCORES} | {"f1@10": together["absent_f1@10"]}

    def create_model_card(self, model_name: str | None = None, **details: Any) -> None:
        if self.is_world_process_zero():
            write_card(self, model_name, **details)
