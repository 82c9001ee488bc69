import pickle
import random
import string

import piece_toys
import pytest
import torch
import toys
from datasets import Dataset
from huggingface_hub import ModelCard
from transformers import DataCollatorForSeq2Seq, Seq2SeqTrainer, Seq2SeqTrainingArguments

import keyphrase_hf
from keyphrase_hf import KeyphrasePipeline, KeyphraseTrainer
from keyphrase_hf.tokenization.lexicon import PHRASE_MARK
from keyphrase_hf.tokenization.token_ids import NUM_CONTROL
from keyphrase_hf.training.batches import LengthBatches
from keyphrase_hf.training.encoding import encode_documents
from keyphrase_hf.training.pieces.own_labels import learn_labels
from keyphrase_hf.training.plan import Plan
from keyphrase_hf.training.stages import stage_settings, training_arguments


def arguments(folder, **settings):
    quiet = {"use_cpu": True, "disable_tqdm": True, "save_strategy": "no"}
    return Seq2SeqTrainingArguments(folder, **quiet | settings)


def trainer(args, model=None, **options):
    options = {"train_dataset": toys.corpus(16)} | options
    return KeyphraseTrainer(
        model or toys.model(), args, processing_class=toys.tokenizer(), **options
    )


def copy_task(count, seed):
    """The keyphrase is the made-up word after "control", among other made-up words."""
    rng = random.Random(seed)
    for _ in range(count):
        words = [
            "".join(rng.choices(string.ascii_lowercase, k=7)) for _ in range(rng.randint(2, 7))
        ]
        answer = words[at := rng.randrange(len(words))]
        yield {"abstract": " ".join([*words[:at], "control", *words[at:]]), "keyphrases": [answer]}


@pytest.mark.parametrize("kind", ["pointer", "mixture", "copy"])
def test_the_stock_trainer_teaches_a_tiny_model_to_copy_unseen_words(tmp_path, kind):
    model, tokenizer = (
        toys.model(kind, spread=0, dropout=0.0, encoder_size=12, hidden_size=16),
        toys.tokenizer(),
    )
    model.generation_config.num_beams = 2
    train, test = list(copy_task(400, 0)), list(copy_task(21, 1))
    encode = lambda rows: [tokenizer(row, keyphrases=row["keyphrases"]) for row in rows]  # noqa: E731
    args = arguments(
        tmp_path,
        max_steps=150,
        learning_rate=0.03,
        per_device_train_batch_size=16,
        predict_with_generate=True,
    )
    stock = Seq2SeqTrainer(
        model,
        args,
        DataCollatorForSeq2Seq(tokenizer, model),
        encode(train),
        processing_class=tokenizer,
    )
    stock.train()
    ids = stock.predict(encode(test)).predictions  # batches of different lengths
    answers = [row["keyphrases"][0] for row in test]
    assert tokenizer.batch_decode(ids, source=test, skip_special_tokens=True) == answers
    assert [
        found[0]["phrase"] for found in KeyphrasePipeline(model, tokenizer, device="cpu")(test)
    ] == answers


def test_evaluation_keeps_its_order_and_reports_f1(tmp_path):
    documents = toys.corpus(11)
    results = [
        trainer(
            arguments(tmp_path, train_sampling_strategy=strategy, predict_with_generate=True)
        ).predict(documents)
        for strategy in ("sequential", "group_by_length")
    ]
    assert (results[0].predictions == results[1].predictions).all()
    assert {"test_loss", "test_present_f1@5", "test_absent_r@10"} <= results[0].metrics.keys()


def test_accumulating_equals_a_larger_batch(tmp_path):
    weights = []
    for batch, accumulate in ((8, 1), (4, 2)):
        model = toys.model(dropout=0.0)
        args = arguments(
            tmp_path,
            max_steps=1,
            optim="sgd",
            learning_rate=1,
            max_grad_norm=0,
            per_device_train_batch_size=batch,
            gradient_accumulation_steps=accumulate,
        )
        trainer(args, model, train_dataset=toys.corpus(1) * 8).train()
        weights.append(model.state_dict())
    torch.testing.assert_close(*weights)


def test_the_ye_wang_preset_has_the_papers_optimiser_and_schedule(tmp_path):
    settings = stage_settings(Plan(tmp_path, preset="ye-wang"), "supervised", 64)
    ours = trainer(
        training_arguments(settings, tmp_path),
        train_dataset=toys.corpus(64),
        eval_dataset=toys.corpus(2),
        halve_after_epochs=settings["halve_after_epochs"],
    )
    optimizer = ours.create_optimizer()
    assert isinstance(optimizer, torch.optim.Adagrad) and ours.args.max_grad_norm == 2
    assert optimizer.defaults["initial_accumulator_value"] == 0.1
    (factor, *_) = ours.create_scheduler(100).lr_lambdas
    rates = [optimizer.defaults["lr"] * factor(step) for step in (0, 15, 16, 17, 18)]  # 2 an epoch
    assert rates == [0.15, 0.15, 0.075, 0.075, 0.0375]


@pytest.mark.parametrize(("max_steps", "expected"), [(-1, "t" * 8 + "k" * 6), (7, "ttttkkk")])
def test_one_title_epoch_alternates_with_three_keyphrase_epochs(tmp_path, max_steps, expected):
    args = arguments(tmp_path, max_steps=max_steps)
    ours = trainer(
        args, train_dataset=toys.corpus(13), title_datasets=(toys.corpus(60), toys.corpus(2))
    )
    assert "".join(batch["task"][0] for batch in ours.get_train_dataloader()) == expected
    title = ours.train_dataset[0]
    abstract = toys.corpus(1)[0]["abstract"]
    assert title["input_ids"].tolist() == ours.processing_class.encode(abstract)


def test_batches_hold_every_row_once_and_change_with_the_epoch():
    lengths = random.Random(0).choices(range(100), k=203)
    sampler = LengthBatches(lengths, [range(203)], 8, seed=0)
    first = list(sampler)
    assert sorted(first) == list(range(203)) and first == list(sampler)
    batches = [[lengths[i] for i in first[start : start + 8]] for start in range(0, 200, 8)]
    assert max(max(batch) - min(batch) for batch in batches) < 15
    sampler.set_epoch(1)
    assert list(sampler) != first


def test_label_smoothing_is_refused(tmp_path):
    with pytest.raises(ValueError, match="label_smoothing"):
        trainer(arguments(tmp_path, label_smoothing_factor=0.1))


def test_an_iterator_loses_no_document(tmp_path):
    documents = toys.corpus(5)
    ours = trainer(arguments(tmp_path), train_dataset=iter(documents), eval_dataset=iter(documents))
    assert ours.train_dataset.documents == ours.eval_dataset.documents == documents
    assert len(ours.predict(iter(documents)).label_ids) == 5


def test_the_card_takes_the_stock_arguments(tmp_path):
    ours = trainer(arguments(tmp_path))
    ours.create_model_card(
        tags=None, language=None, license="mit", finetuned_from="me/base", dataset_tags="me/rows"
    )
    assert ModelCard.load(tmp_path / "README.md").data.to_dict() == {
        "base_model": "me/base",
        "datasets": ["me/rows"],
        "language": "en",
        "library_name": "transformers",
        "license": "mit",
        "model_name": tmp_path.name,
        "tags": ["keyphrase-generation", "keyphrase-extraction"],
    }
    ours.create_model_card(finetuned_from=str(tmp_path))  # a folder is no name on the Hub
    assert str(tmp_path) not in (tmp_path / "README.md").read_text(encoding="utf-8")


def test_learn_labels_gives_the_trainer_a_larger_copy(tmp_path):
    pipe, args = piece_toys.pipeline(), arguments(tmp_path, max_steps=1)
    options = {"train_dataset": iter(toys.corpus(16)), "learn_labels": True}
    ours = KeyphraseTrainer(pipe.model, args, processing_class=pipe.tokenizer, **options)
    ours.train()
    ours.save_model()
    assert "algorithm" in keyphrase_hf.load(tmp_path).tokenizer.lexicon.phrases["en"]
    assert "algorithm" not in pipe.tokenizer.lexicon.phrases["en"]
    with pytest.raises(ValueError, match="reads pieces"):
        trainer(args, learn_labels=True)


def test_a_model_of_pieces_learns_titles_word_by_word():
    tokenizer = piece_toys.pipeline().tokenizer
    document = {"title": "Heat of zorbs", "abstract": "Zorbs lose heat."}
    (row,) = encode_documents([document], tokenizer, task="title").rows
    words = tokenizer.convert_ids_to_tokens(row["labels"], source=document["abstract"])
    assert words == ["heat", "<unk>", "zorbs", "</s>"]


def test_a_stock_script_trains_a_model_of_pieces(tmp_path):
    pipe = piece_toys.pipeline(spread=0, embedding_size=16, encoder_size=12, hidden_size=16)
    model, tokenizer = pipe.model, pickle.loads(pickle.dumps(pipe.tokenizer))
    documents = toys.corpus(32)
    rows = Dataset.from_dict(
        {
            "text": [document["abstract"] for document in documents],
            "summary": [document["keyphrases"][0] for document in documents],
        }
    ).map(
        lambda batch: tokenizer(batch["text"], text_target=batch["summary"], truncation=True),
        batched=True,
    )
    args = arguments(tmp_path, max_steps=50, learning_rate=0.03, predict_with_generate=True)
    collator = DataCollatorForSeq2Seq(tokenizer, model)
    stock = Seq2SeqTrainer(model, args, collator, rows, processing_class=tokenizer)
    stock.train()
    ids = stock.predict(rows).predictions
    decoded = tokenizer.batch_decode(ids, source=rows["text"], skip_special_tokens=True)
    assert decoded == list(rows["summary"])


def test_new_labels_are_fitted_to_their_documents_before_any_training():
    pipe = piece_toys.pipeline(spread=0, embedding_size=16)
    torch.nn.init.normal_(pipe.model.encoder.words.weight)
    model, tokenizer = learn_labels(pipe.model, pipe.tokenizer, toys.corpus(64))
    documents = toys.corpus(4, seed=9)
    encoded = model.encoder(**tokenizer(documents, padding=True, return_tensors="pt"))
    absent = tokenizer.convert_tokens_to_ids([PHRASE_MARK + d["keyphrases"][2] for d in documents])
    (known,) = model.decoder.remember(encoded).keys
    likeliest_document = known[:, torch.tensor(absent) - NUM_CONTROL].argmax(0)
    assert likeliest_document.tolist() == [0, 1, 2, 3]
