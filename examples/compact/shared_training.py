"""Trains one set of weights from several processes, with no locks (Hogwild; Niu et al. 2011).

A small BiLSTM shares threads badly, and processes that wait for each other run at the pace of the
slowest. These take the next batch whenever they are free.
"""

import logging
import math
import multiprocessing
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_model, save
from torch import Tensor, nn

from keyphrase_hf.replacing import replacing

RATE, PIECES_RATE = 3e-3, 4e-3
WARM_UP, SAVE_STEPS = 150, 500
DECAY = 0.5  # the last share of the steps, over which the rates fall to zero
STALE = 8  # steps of other processes, after which a gradient is dropped
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))

logger = logging.getLogger(__name__)


class Anchored(nn.Module):
    """The pieces' vectors. A negative id asks for the one that the piece began with."""

    def __init__(self, tuned: nn.Embedding, pretrained: Tensor, num_phrases: int) -> None:
        super().__init__()
        self.tuned, self.pretrained, self.num_phrases = tuned, pretrained, num_phrases

    def forward(self, rows: Tensor) -> Tensor:
        """`rows` are sorted, and only the positive ones have skipped the phrases' ids."""
        pretrained = self.pretrained[-rows[rows < 0] - self.num_phrases]
        return torch.cat([pretrained, self.tuned(rows[rows >= 0])])


def train(model: Any, batch: Callable[[int], Any], steps: int, jobs: int, folder: Path) -> None:
    """Leave `model` trained. It resumes from `folder`, with new optimiser moments."""
    context = multiprocessing.get_context("fork")
    taken = context.Value("i", 0)
    pieces = model.encoder.words
    anchored = Anchored(pieces, pieces.weight.detach().clone(), model.encoder.num_phrases)
    if saved := sorted(folder.glob("step-*.safetensors")):
        load_model(model, saved[-1])
        taken.value = int(saved[-1].stem.removeprefix("step-"))
    model.share_memory().train()
    work = partial(_work, model, anchored, batch, steps, taken, folder)
    workers = [context.Process(target=work, args=(rank,), daemon=True) for rank in range(jobs)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    if any(worker.exitcode for worker in workers):
        raise RuntimeError("A training process failed.")
    _save(model.state_dict(), folder, steps)


def _work(
    model: Any,
    anchored: Anchored,
    batch: Callable[[int], Any],
    steps: int,
    taken: Any,
    folder: Path,
    rank: int,
) -> None:
    torch.manual_seed(taken.value + rank)
    torch.set_flush_denormal(True)
    weights, pieces = model.state_dict(), anchored.tuned
    model.encoder.words = anchored  # in this process alone
    pieces.sparse = True  # a batch has a twentieth of them
    dense = [weight for weight in model.parameters() if weight is not pieces.weight]
    optimisers = {
        torch.optim.AdamW(dense, betas=(0.9, 0.98), weight_decay=0.03, fused=True): RATE,
        torch.optim.SparseAdam([pieces.weight], betas=(0.9, 0.99)): PIECES_RATE,
    }
    losses: list[float] = []
    while True:
        with taken.get_lock():
            step = taken.value = taken.value + 1
        if step > steps:
            return
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            loss = model(**batch(step - 1)).loss
        loss.backward()
        norm = torch.nn.utils.clip_grad_norm_(dense, 2.0)
        losses.append(loss.item())
        for optimiser, rate in optimisers.items():
            share = min(len(losses) / WARM_UP, 1) * min((1 - step / steps) / DECAY, 1)
            optimiser.param_groups[0]["lr"] = rate * share
            if taken.value - step <= STALE and math.isfinite(norm):
                optimiser.step()
            optimiser.zero_grad()
        if step % 100 == 0:
            logger.info(f"Step {step:,} of {steps:,}: loss {torch.tensor(losses[-60:]).mean():.3f}")
        if step % SAVE_STEPS == 0:
            _save(weights, folder, step)


def _save(weights: dict[str, Tensor], folder: Path, step: int) -> None:
    with replacing(folder / f"step-{step:06}.safetensors") as file:
        file.write(save(weights))
