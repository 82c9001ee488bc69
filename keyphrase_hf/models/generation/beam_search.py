"""Beam search with the stock search's results, for `generate(custom_generate=...)`.

It is faster in four ways. A document's beams share its encoder states. The first step decodes one
row a document. Beams that can no longer place are dropped. And the top-k looks only inside the
blocks of the vocabulary whose maximum could be in it.
"""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import GenerationConfig

from keyphrase_hf.models.generation.beam_ranking import BeamRankingLogitsProcessor, is_beam_ranking
from keyphrase_hf.models.layers.memory import DecoderRows
from keyphrase_hf.models.layers.output_layer import ReusedLinear
from keyphrase_hf.tokenization.token_ids import EOS

_BLOCK = 128


class Beam(NamedTuple):
    score: float
    ids: list[int]  # between BOS and EOS


class _Candidates(NamedTuple):
    """Each (B, k), best first."""

    scores: Tensor
    parents: Tensor  # the row that each continues
    tokens: Tensor


def beam_search(
    model: Any,
    input_ids: Tensor,
    logits_processor: list[Any],
    stopping_criteria: Any,
    generation_config: GenerationConfig,
    *,
    width: int,
    length_exponent: float,
    keep_above: float | None = None,
    output_layer: ReusedLinear | None = None,
    **model_kwargs: Any,
) -> list[list[Beam]]:
    """Each document's best `width` finished beams, best first.

    `width` and `length_exponent` are `num_beams` and `length_penalty`. Call `generate()` with
    `num_beams=1`, or it repeats the inputs before they get here. `keep_above` adds every ending of
    a live beam that is more probable than that: a far longer list for a few more rows.
    """
    floor = math.log(keep_above) if keep_above else math.inf
    rules = _only_rules(logits_processor)
    decoder = model.decoder_for(model_kwargs.get("task", "keyphrases"))
    encoded = model_kwargs["encoder_outputs"]
    memory, state = decoder.remember(encoded), decoder.start(encoded)
    memory.output_layer = output_layer

    finished: list[list[Beam]] = [[] for _ in input_ids]
    open_documents = list(range(len(input_ids)))  # the documents in `memory`
    documents = torch.arange(len(input_ids), device=input_ids.device)  # (N,), into those
    prefixes, scores = input_ids, torch.zeros_like(documents, dtype=torch.float)
    for length in range(1, generation_config.max_length):
        rows = DecoderRows(memory, documents)
        prediction, state = decoder(
            model.encoder.words, state, prefixes[:, -1], rows, [len(scores)]
        )
        generated, copied = prediction.split_log_probs()
        if rules is not None:
            copied[rules.apply_(prefixes, documents.tolist(), generated)] = -torch.inf
        best = _best_candidates(rows, scores, generated, copied, 2 * width)

        # As in the stock search, only one of the first `width` candidates can finish.
        scale = length**length_exponent
        ends = (best.tokens == EOS) | (length + 1 == generation_config.max_length)
        at = (ends & best.scores.isfinite())[:, :width].nonzero(as_tuple=True)
        ids = torch.cat([prefixes[best.parents[at], 1:], best.tokens[at][:, None]], 1).tolist()
        for document, score, row in zip(at[0].tolist(), best.scores[at].tolist(), ids, strict=True):
            beam = Beam(score / scale, row[:-1] if row[-1] == EOS else row)
            finished[open_documents[document]].append(beam)

        if keep_above:
            endings = (scores + generated[:, EOS]).index_fill_(0, best.parents[at], -torch.inf)
            also = endings / scale > floor
            found = (values[also].tolist() for values in (documents, endings, prefixes[:, 1:]))
            for document, score, row in zip(*found, strict=True):
                finished[open_documents[document]].append(Beam(score / scale, row))

        bars = best.scores.new_tensor([_bar(finished[d], width, floor) for d in open_documents])
        live = ~ends & ((~ends).cumsum(1) <= width) & best.scores.isfinite()
        hopeful = live & (best.scores / scale > bars[:, None])
        # Scores only fall, so a beam below the bar is out, unless length is rewarded.
        live = live & hopeful.any(1, keepdim=True) if length_exponent else hopeful
        if not live.any():
            break

        parents, scores = best.parents[live], best.scores[live]
        prefixes = torch.cat([prefixes[parents], best.tokens[live][:, None]], 1)
        state = tuple(tensor[parents] for tensor in state)
        documents = documents[parents]
        if 2 * int(live.any(1).sum()) <= len(open_documents):
            kept, documents = documents.unique(return_inverse=True)
            memory, open_documents = memory.select(kept), [open_documents[i] for i in kept.tolist()]
    return finished


def _only_rules(processors: list[Any]) -> BeamRankingLogitsProcessor | None:
    if others := [p for p in processors if not is_beam_ranking(p)]:
        raise ValueError(
            f"The pipeline's search cannot apply {type(others[0]).__name__}. Remove that option "
            "from the generation config, or call model.generate()."
        )
    return processors[0] if processors else None


def _bar(beams: list[Beam], width: int, floor: float) -> float:
    """Keep the best `width` and all above `floor`, in order. Return the score to beat."""
    beams.sort(key=lambda beam: -beam.score)
    while len(beams) > width and beams[-1].score <= floor:
        beams.pop()
    return min(beams[width - 1].score, floor) if len(beams) >= width else -math.inf


def _best_candidates(
    rows: DecoderRows, scores: Tensor, generated: Tensor, copied: Tensor, k: int
) -> _Candidates:
    """Each document's top k over all its rows' next words: (N, V) generated, (N, L) copied."""
    row_of_cell = rows.grid(torch.arange(len(scores), device=scores.device)[:, None]).squeeze(-1)

    def top(values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        totals = rows.grid(values + scores[:, None], fill=-torch.inf).flatten(1)
        best, index = totals.topk(min(k, totals.size(1)))
        return best, row_of_cell.gather(1, index // values.size(1)), index % values.size(1)

    copy_scores, copy_rows, positions = top(copied)

    # The top k words lie in the k blocks with the highest maxima.
    size = next(n for n in range(_BLOCK, 0, -1) if generated.size(1) % n == 0)
    blocks = generated.unflatten(1, (-1, size))
    maxima, block_rows, block = top(blocks.amax(-1))
    totals = blocks[block_rows, block] + scores[block_rows][..., None]  # (B, k, size)
    totals = totals.masked_fill_(maxima.isinf()[..., None], -torch.inf).flatten(1)
    word_scores, index = totals.topk(min(k, totals.size(1)))
    word_rows = block_rows.gather(1, index // size)
    words = block.gather(1, index // size) * size + index % size

    merged = torch.cat([word_scores, copy_scores], 1)
    best, index = merged.topk(min(k, merged.size(1)))
    parents = torch.cat([word_rows, copy_rows], 1).gather(1, index)
    tokens = torch.cat([words, rows.source_ids[copy_rows, positions]], 1).gather(1, index)
    return _Candidates(best, parents, tokens)
