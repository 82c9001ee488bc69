import json

import piece_toys
import torch
import toys
from processes import TWO_PROCESSES, python
from safetensors.torch import load_file

from keyphrase_hf.cli.main import main


def test_generate_gives_the_rows_of_one_process(tmp_path):
    toys.pipeline(target="phrase").save_pretrained(tmp_path / "model")
    rows = toys.write(tmp_path / "rows.jsonl", toys.corpus(600))  # three chunks: an uneven share
    command = ["generate", rows, "--model", str(tmp_path / "model"), "--num-beams", "3", "-o"]
    assert main([*command, str(tmp_path / "1.jsonl")]) == 0
    python(*TWO_PROCESSES, "-m", "keyphrase_hf", *command, tmp_path / "2.jsonl")
    one, two = (
        list(map(json.loads, (tmp_path / name).read_bytes().splitlines()))
        for name in ("1.jsonl", "2.jsonl")
    )
    assert [row["id"] for row in two] == [f"0-{number}" for number in range(600)]
    assert toys.same_results(*([row["keyphrases"] for row in rows] for rows in (two, one)))


def test_training_is_data_parallel(tmp_path):
    """Two batches of 4 make the step that one process makes by accumulating them."""
    train, validation = (
        toys.write(tmp_path / f"{size}.jsonl", toys.corpus(size, size)) for size in (32, 5)
    )
    command = ["train", "--train", train, "--validation", validation, "--unlabelled", train]
    command += [*toys.TINY, "dropout=0"]
    command += ["--recipe", "synthetic", "--max-steps", "3", "--per-device-train-batch-size", "4"]
    command += ["--optim", "sgd", "--learning-rate", "0.5", "--output-dir"]
    assert main([*command, str(tmp_path / "1"), "--gradient-accumulation-steps", "2"]) == 0
    python(*TWO_PROCESSES, "-m", "keyphrase_hf", *command, tmp_path / "2")
    one, two = (load_file(tmp_path / name / "model.safetensors") for name in "12")
    torch.testing.assert_close(two, one, atol=1e-5, rtol=1e-3)
    one, two = (
        json.loads((tmp_path / name / "_training" / "fine-tuning.json").read_bytes())["logs"]
        for name in "12"
    )
    scores = [log["eval_present_f1@5"] for log in one + two if "eval_loss" in log]
    assert scores == [scores[0]] * 2


def test_two_processes_train_two_decoders(tmp_path):
    rows = toys.write(tmp_path / "rows.jsonl", toys.corpus(24))
    command = ["train", "--train", rows, "--unlabelled", rows, "--recipe", "multi-task", *toys.TINY]
    command += [
        "--max-steps",
        4,
        "--per-device-train-batch-size",
        4,
        "--output-dir",
        tmp_path / "m",
    ]
    python(*TWO_PROCESSES, "-m", "keyphrase_hf", *command, "--warmup-steps", 0)
    start, end = (
        load_file(tmp_path / "m" / folder / "model.safetensors")
        for folder in ("_training/start", "")
    )
    for decoder in ("decoder", "title_decoder"):
        assert not start[f"{decoder}.cell.bias_ih"].equal(end[f"{decoder}.cell.bias_ih"])


def test_two_processes_fine_tune_and_print_one_comparison(tmp_path):
    piece_toys.save(tmp_path / "start")
    rows = toys.write(tmp_path / "rows.jsonl", toys.corpus(40))
    command = ["train", "--model", tmp_path / "start", "--train", rows, "--max-steps", 2]
    printed = python(*TWO_PROCESSES, "-m", "keyphrase_hf", *command, "--output-dir", tmp_path / "m")
    ((before, after),) = [
        line.split()[1:] for line in printed.splitlines() if line.startswith("f1@10")
    ]
    assert float(after) >= float(before) > 0
