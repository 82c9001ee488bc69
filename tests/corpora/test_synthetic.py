import json
from functools import partial
from itertools import product
from types import SimpleNamespace

import datasets
import pytest
import torch
import toys

import keyphrase_hf
from keyphrase_hf.corpora import labelling_job, synthetic
from keyphrase_hf.extractors import build_extractor
from keyphrase_hf.text.matching import match_key

DOCUMENTS = [
    {
        "id": f"{kind}-{thing}",
        "title": f"The {kind} {thing}",
        "abstract": f"Costs of {kind} {thing}s, smart grid control, café data and {kind} supply.",
    }
    for kind, thing in product(["heat", "wave", "wind"], ["pump", "farm", "cell", "mill"])
]


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def labels(dataset):
    return [row["keyphrases"] for row in dataset]


@pytest.fixture
def file(tmp_path):
    write(tmp_path / "documents.jsonl", DOCUMENTS)
    return tmp_path / "documents.jsonl"


@pytest.fixture
def load(file, tmp_path, monkeypatch):
    monkeypatch.setattr(labelling_job, "BATCH", 3)
    monkeypatch.setattr(labelling_job, "SAVE_EVERY", 6)
    return partial(synthetic.load_synthetic, file, cache_dir=tmp_path / "cache", num_proc=1)


@pytest.fixture
def watch(monkeypatch):
    """Records the ids that a step is given, and can interrupt it once."""

    def watch(name, interrupt_at=None):
        step, seen = getattr(labelling_job, name), []

        def watched(*arguments):
            nonlocal interrupt_at
            if len(seen) == interrupt_at:
                interrupt_at = None
                raise KeyboardInterrupt
            seen.extend(document["id"] for document in arguments[-1])
            return step(*arguments)

        monkeypatch.setattr(labelling_job, name, watched)
        return seen

    return watch


def expected_labels(top_k):
    extractors = build_extractor("tfidf", DOCUMENTS), build_extractor("textrank")
    for document in DOCUMENTS:
        first, second = ([p["phrase"] for p in each(document, top_k=top_k)] for each in extractors)
        yield first + [p for p in second if match_key(p) not in map(match_key, first)]


@pytest.mark.parametrize(("options", "top_k"), [({}, 5), ({"top_k": 1}, 1)])
def test_labels_are_tfidf_then_textrank_without_repeats(load, options, top_k):
    rows = zip(DOCUMENTS, expected_labels(top_k), strict=True)
    assert load(**options).to_list() == [row | {"keyphrases": found} for row, found in rows]


def test_workers_give_the_same_labels(load):
    assert labels(load(num_proc=2)) == list(expected_labels(5))


def test_streaming_labels_only_what_is_read(load, watch):
    labelled = watch("extract_labels")
    stream = load(streaming=True)
    assert isinstance(stream, datasets.IterableDataset)
    assert next(iter(stream))["id"] == "heat-pump" and len(labelled) == 3
    assert labels(stream) == list(expected_labels(5)) and len(labelled) == 12


def test_the_cache_notices_a_changed_file_or_setting(load, file, watch):
    labelled = watch("extract_labels")
    assert labels(load()) == labels(load(num_proc=2)) and len(labelled) == 12
    assert labels(load(top_k=2)) == list(expected_labels(2))
    assert len(load(max_documents=4)) == 4
    write(file, [{"id": "new", "title": "Tides", "abstract": ""}])
    assert labels(load()) == [["Tides"]]


def test_a_wildcard_is_read_afresh(file, tmp_path):
    load = partial(synthetic.load_synthetic, tmp_path / "*.jsonl", cache_dir=tmp_path, num_proc=1)
    assert len(load()) == 12
    write(tmp_path / "more.jsonl", DOCUMENTS[:2])
    assert len(load()) == 14


def test_both_passes_resume(load, watch, tmp_path):
    counted, labelled = watch("find_slots", 6), watch("extract_labels", 9)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            load()
    assert labels(load()) == list(expected_labels(5))
    assert counted == labelled == [document["id"] for document in DOCUMENTS]
    assert not list(tmp_path.glob("cache/labelling-*"))


def test_a_document_with_no_phrase_is_kept_and_reported(load, file, caplog):
    write(file, [{"title": "Of the", "abstract": ""}, {"title": "Tides", "abstract": ""}])
    assert labels(load()) == [[], ["Tides"]]
    assert "1 documents" in caplog.text


def test_self_learning_follows_the_checkpoint(load, tmp_path, monkeypatch, caplog):
    class Pipeline:
        def __init__(self, folder):
            config = json.loads((tmp_path / "model/config.json").read_bytes())
            self.model = SimpleNamespace(config=SimpleNamespace(**config))
            self.weights = (tmp_path / "model/weights").read_text(encoding="utf-8")

        def __call__(self, documents, top_k, num_beams):
            return [[{"phrase": f"{self.weights} top {top_k} of {num_beams}"}] for _ in documents]

        def best_sequences(self, documents, num_beams):
            return [[f"{self.weights} best of {num_beams}"] for _ in documents]

    def label(target, weights, **options):
        write(tmp_path / "model/config.json", [{"target": target}])
        (tmp_path / "model/weights").write_text(weights, encoding="utf-8")
        return load(model=tmp_path / "model", **options)[-1]["keyphrases"]

    (tmp_path / "model").mkdir()
    monkeypatch.setattr("keyphrase_hf.hub.loading.load", Pipeline)
    assert label("sequence", "old") == ["old best of 10"]
    assert label("sequence", "new") == ["new best of 10"]
    assert label("phrase", "new", top_k=2, num_beams=4) == ["new top 2 of 4"]
    assert "no effect" not in caplog.text
    assert label("sequence", "new", top_k=2, num_beams=3) == ["new best of 3"]
    assert "top_k=2 has no effect" in caplog.text


def test_bad_input_is_explained(load, file, tmp_path):
    with pytest.raises(ValueError, match="top_k must be at least 1"):
        load(top_k=0)
    with pytest.raises(FileNotFoundError, match="not a checkpoint folder"):
        load(model=tmp_path)
    with pytest.raises(ValueError, match="not standard input"):
        synthetic.load_synthetic("-")
    with file.open("a", encoding="utf-8") as stream:
        stream.write("{broken\n")
    with pytest.raises(
        ValueError, match="line 13"
    ):  # the reader's error, not the builder's wrapper
        load()
    write(file, [])
    with pytest.raises(ValueError, match=r"documents\.jsonl"):
        load()


@pytest.mark.parametrize("target", ["sequence", "phrase"])
def test_self_learning_with_a_real_model(load, tmp_path, target):
    torch.manual_seed(0)
    tokenizer = keyphrase_hf.KeyphraseTokenizer(["heat", "pump", "grid"])
    sizes = {"embedding_size": 8, "encoder_size": 8, "hidden_size": 16}
    config = keyphrase_hf.PointerGeneratorConfig(vocab_size=len(tokenizer), target=target, **sizes)
    for part in (tokenizer, keyphrase_hf.PointerGeneratorForKeyphraseGeneration(config)):
        part.save_pretrained(tmp_path / "model")
    pipe = keyphrase_hf.load(tmp_path / "model")
    if target == "sequence":
        expected = pipe.best_sequences(DOCUMENTS[:3], num_beams=10)
    else:
        expected = [
            [p["phrase"] for p in each] for each in pipe(DOCUMENTS[:3], top_k=5, num_beams=10)
        ]
    assert labels(load(model=tmp_path / "model", max_documents=3)) == expected and any(expected)


def test_a_teacher_says_once_that_it_cuts_long_texts(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("keyphrase_hf.corpora.labelling_job.BATCH", 2)
    toys.pipeline(tokenizer_options={"model_max_length": 6}).save_pretrained(tmp_path / "model")
    rows = toys.write(tmp_path / "rows.jsonl", toys.corpus(6))
    options = {"model": tmp_path / "model", "cache_dir": tmp_path, "num_proc": 1}
    assert len(keyphrase_hf.load_synthetic(rows, **options)) == 6
    assert caplog.text.count("Cut ") == 1
