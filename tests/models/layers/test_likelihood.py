"""Both papers' equations, computed again in NumPy from the weights, one word at a time."""

import numpy as np
import pytest
import torch
import toys
from scipy.special import expit, softmax

from keyphrase_hf.models.layers.deferred_gradient import defer_gradient
from keyphrase_hf.models.layers.memory import DecoderRows, Memory
from keyphrase_hf.tokenization.token_ids import BOS, EOS, NUM_CONTROL, SEP, UNK

SOURCE = "heat zorb wind heat 42 zorb"
# Zhu et al.'s Fig. 4, and a known word that is outside the output vocabulary.
CLASSES = {
    "vocabulary and source": "heat",
    "vocabulary only": "grid",
    "source only": "zorb",
    "neither": "vantrix",
    "source only, but known": "wind",
    "neither, but known": "power",
}


def lstm(w, prefix, suffix, x, h, c):
    gates = sum(
        w[f"{prefix}.weight_{kind}{suffix}"] @ value + w[f"{prefix}.bias_{kind}{suffix}"]
        for kind, value in (("ih", x), ("hh", h))
    )
    i, f, g, o = np.split(gates, 4)
    c = expit(f) * c + expit(i) * np.tanh(g)
    return expit(o) * np.tanh(c), c


def linear(w, name, x):
    return x @ w[f"decoder.{name}.weight"].T + w.get(f"decoder.{name}.bias", 0)


def embed(w, token):
    table = w["encoder.words.weight"]
    return table[token if token < len(table) else UNK]


def encode(w, ids, types):
    features = w["encoder.features.weight"]  # is it a number; then the segment, here the body
    inputs = [embed(w, i) + features[t & 1] + features[2] for i, t in zip(ids, types, strict=True)]
    halves = []
    for name, step in (("rightward", 1), ("leftward", -1)):
        h = c = np.zeros(5)
        states = []
        for x in inputs[::step]:
            h, c = lstm(w, f"encoder.{name}", "_l0", x, h, c)
            states.append(h)
        halves.append(np.array(states[::step]))
    start = np.tanh(linear(w, "bridge", np.concatenate([halves[0][-1], halves[1][0]])))
    return np.hstack(halves), start


def mix(target, ids, generated, copied):
    copy = copied[np.array(ids) == target].sum()
    if target < len(generated):
        return generated[target] + copy
    return copy or generated[UNK]


def pointer_generator(w, ids, types, labels):
    states, s = encode(w, ids, types)
    c = np.zeros_like(s)
    for previous, target in zip([BOS, *labels], labels, strict=False):
        y = embed(w, previous)
        s, c = lstm(w, "decoder.cell", "", y, s, c)
        alpha = softmax(states @ linear(w, "attention", s))
        context = alpha @ states
        features = np.tanh(linear(w, "readout", np.concatenate([s, context])))
        p_vocab = softmax(w["decoder.output_weight"] @ features + w["decoder.output_bias"])
        p_gen = expit(linear(w, "gate", np.concatenate([context, s, y])))[0]
        yield mix(target, ids, p_gen * p_vocab, (1 - p_gen) * alpha)


def copynet(w, ids, types, labels, mode, weight):
    states, s = encode(w, ids, types)
    c, p_copy = np.zeros_like(s), np.ones(len(ids))
    for previous, target in zip([BOS, *labels], labels, strict=False):
        energy = np.tanh(linear(w, "attention_key", states) + linear(w, "attention_query", s))
        inputs = [embed(w, previous), softmax(linear(w, "attention_score", energy)[:, 0]) @ states]
        if mode != "generate":
            rho = p_copy * (np.array(ids) == previous)
            inputs.append(rho @ states / (rho.sum() or 1))
        s, c = lstm(w, "decoder.cell", "", np.concatenate(inputs), s, c)
        p_generate = np.exp(w["decoder.output_weight"] @ s + w["decoder.output_bias"])
        p_copy = np.zeros(len(ids))
        if mode != "generate":
            p_copy = np.exp(np.tanh(linear(w, "copy_key", states)) @ s)
        z = p_generate.sum() + p_copy.sum()
        shares = (weight, 1 - weight) if mode == "mixture" else (1, 1)
        yield mix(target, ids, shares[0] * p_generate / z, shares[1] * p_copy / z)


def expected_loss(model, row, sequences):
    w = {name: tensor.double().numpy() for name, tensor in model.state_dict().items()}
    config, source = model.config, (row["input_ids"], row["token_type_ids"])
    probabilities = []
    for labels in sequences:
        if config.model_type == "keyphrase-copynet":
            probabilities += copynet(w, *source, labels, config.copy_mode, config.generation_weight)
        else:
            probabilities += pointer_generator(w, *source, labels)
    return -np.log(probabilities).mean()


@pytest.mark.parametrize("word", CLASSES.values(), ids=CLASSES)
@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("pointer", {}),
        ("generate", {}),
        ("copy", {}),
        *(("mixture", {"generation_weight": weight}) for weight in (0.3, 0.5, 0.7)),
    ],
)
def test_the_loss_is_the_papers(kind, settings, word):
    model, tokenizer = toys.model(kind, **settings), toys.tokenizer(present_first=False)
    phrases = [f"{word} pump", word]
    row = tokenizer(SOURCE, keyphrases=phrases)
    loss = model(**tokenizer(SOURCE, keyphrases=phrases, return_tensors="pt")).loss
    assert loss.item() == pytest.approx(expected_loss(model, row, [row["labels"]]), rel=1e-5)


@pytest.mark.parametrize("kind", ["pointer", "mixture"])
def test_phrase_targets_are_decoded_apart_and_padding_adds_nothing(kind):
    model, tokenizer = toys.model(kind, target="phrase"), toys.tokenizer()
    texts, phrases = [SOURCE, "grid"], [["zorb wind heat", "42", "smart grid"], ["grid control"]]
    total = count = 0
    for text, keyphrases in zip(texts, phrases, strict=True):
        row = tokenizer(text, keyphrases=keyphrases)
        labels = np.array(row["labels"])
        parts = np.split(np.where(labels == SEP, EOS, labels), np.flatnonzero(labels == SEP) + 1)
        total += len(labels) * expected_loss(model, row, parts)
        count += len(labels)
    batch = tokenizer(texts, keyphrases=phrases, padding=True, return_tensors="pt")
    assert model(**batch).loss.item() == pytest.approx(total / count, rel=1e-5)


@pytest.mark.parametrize("kind", toys.MODELS)
def test_each_distribution_sums_to_one_over_the_possible_words(kind):
    model = toys.model(kind)
    batch = toys.tokenizer()(toys.TEXTS, padding=True, return_tensors="pt")
    probabilities = model(**batch, decoder_input_ids=torch.tensor([[BOS, 8, 18]] * 3)).logits.exp()
    torch.testing.assert_close(probabilities.sum(-1), torch.ones(3, 3))
    generated = set(range(NUM_CONTROL if kind == "copy" else toys.NUM_GENERATED))
    for row, source in zip(probabilities[:, -1], batch["input_ids"].tolist(), strict=True):
        possible = generated if kind == "generate" else generated | set(source)
        assert set(row.nonzero().flatten().tolist()) == possible


def test_logits_agree_with_the_loss_and_its_gradient():
    model = toys.model("tracking")
    batch = toys.tokenizer()(SOURCE, keyphrases=["heat zorb", "grid"], return_tensors="pt")
    output = model(**batch)
    from_logits = torch.nn.functional.nll_loss(output.logits[0], batch["labels"][0])
    torch.testing.assert_close(from_logits, output.loss)
    weight = model.decoder.attention.weight
    gradients = [
        torch.autograd.grad(x, weight, retain_graph=True) for x in (from_logits, output.loss)
    ]
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("kind", toys.MODELS)
@pytest.mark.parametrize("fault", ["open gate", "shut gate", "empty source", "no labels"])
def test_loss_and_gradients_stay_finite(kind, fault):
    model = toys.model(kind).train()
    text = "" if fault == "empty source" else SOURCE
    batch = toys.tokenizer()(text, keyphrases=["zorb grid", "vantrix"], return_tensors="pt")
    if fault.endswith("gate"):
        bias = (
            model.decoder.gate.bias if hasattr(model.decoder, "gate") else model.decoder.output_bias
        )
        torch.nn.init.constant_(bias, 1e4 if fault == "open gate" else -1e4)
    if fault == "no labels":
        batch["labels"][:] = -100
    loss = model(**batch).loss
    loss.backward()
    assert loss.isfinite()
    assert all(p.grad.isfinite().all() for p in model.parameters() if p.grad is not None)


@pytest.mark.parametrize("kind", ["tracking", "mixture"])
def test_mixed_precision_gives_about_the_same_loss(kind):
    model = toys.model(kind, spread=0.2)
    batch = toys.tokenizer()(SOURCE, keyphrases=["heat zorb", "grid"], return_tensors="pt")
    with torch.autocast("cpu", torch.bfloat16), torch.backends.mkldnn.flags(enabled=False):
        loss = model(**batch).loss
    assert loss.item() == pytest.approx(model(**batch).loss.item(), rel=0.02)
    assert all(g.isfinite().all() for g in torch.autograd.grad(loss, model.parameters()))


@pytest.mark.parametrize("documents", [[2, 0], [2, 0, 2]])
def test_a_recurrence_over_deferred_states_has_the_right_gradients(documents):
    def recur(vectors, states):
        states = defer_gradient(states)
        rows = DecoderRows(
            Memory(torch.ones(3, 4, dtype=torch.long), states), torch.tensor(documents)
        )
        for _ in range(2):
            vectors = rows.read(rows.score(vectors, states).softmax(-1), states)
        return vectors + states[0, 0]  # a plain use, beside the deferred ones

    inputs = [torch.randn(shape, dtype=torch.double) for shape in ((len(documents), 5), (3, 4, 5))]
    assert torch.autograd.gradcheck(recur, [tensor.requires_grad_() for tensor in inputs])


@pytest.mark.parametrize("mask", [[0, 1, 1], [0, 0, 0]])
def test_a_row_that_cannot_be_read_is_refused_by_number(mask):
    ids = torch.tensor([[8, 9, EOS]] * 2)
    with pytest.raises(ValueError, match="Row 1"):
        toys.model()(ids, torch.tensor([[1, 1, 1], mask]), labels=ids)


@pytest.mark.parametrize("kind", toys.MODELS)
def test_scoring_only_the_targets_gives_the_gradients_of_plain_autograd(kind):
    model, labels = toys.model(kind), [["heat pump", "vantrix"], ["wind", "unseen"], ["zorb heat"]]
    batch = toys.tokenizer()(toys.TEXTS, keyphrases=labels, padding=True, return_tensors="pt")
    fused, plain = (model(**batch, loss_only=only).loss for only in (True, False))
    torch.testing.assert_close(fused, plain)
    torch.testing.assert_close(
        *(torch.autograd.grad(x, model.parameters()) for x in (fused, plain))
    )


@pytest.mark.parametrize("kind", ["generate", "copy", "mixture"])
def test_deferring_gives_the_gradients_of_plain_autograd(kind, monkeypatch):
    def gradients():
        model = toys.model(kind)
        phrases = [["heat pump", "vantrix"], ["control"], ["wind power", "zorb", "grid"]]
        batch = toys.tokenizer()(toys.TEXTS, keyphrases=phrases, padding=True, return_tensors="pt")
        model(**batch).loss.backward()
        return {name: parameter.grad for name, parameter in model.named_parameters()}

    deferred = gradients()
    assert all(gradient.any() for gradient in deferred.values())
    monkeypatch.setattr("keyphrase_hf.models.modeling_copynet.defer_gradient", lambda x: x)
    torch.testing.assert_close(deferred, gradients())
