"""Dictionary forms, fitted on made-up languages that borrow real ones' codes."""

import gzip
import random
import unicodedata
from importlib import import_module

import numpy as np
import piece_toys
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from processes import ROOT
from safetensors.numpy import load, save

from keyphrase_hf.text.forms import Forms
from keyphrase_hf.tokenization.lexicon import Lexicon
from keyphrase_hf.tokenization.piece_reader import PieceReader

LEXICON = Lexicon({"he": {"function": [], "common": []}}, {})
READER = PieceReader((toy := piece_toys.reader()).backend, LEXICON, toy.vocab_size)
# A language's letters, and what a text does to a phrase: the text around it, it, and its form.
GRAMMARS = {
    "ru": (
        ("бвгдклмнпрт", "аоу"),
        [
            ("рост {} замедлился", "{a}ой {n}ки", "{a}ая {n}ка"),
            ("эти {} выросли", "{n}ки", "{n}ки"),
            ("размер {} вырос", "{n}ки", "{n}ка"),
            ("это {} банка", "{a}ая {n}ка", "{a}ая {n}ка"),
            ("живёт в {} давно", "{N}ске", "{N}ск"),
        ],
    ),
    "tr": (("bkmprstz", "aou"), [("bu {} oldu", "{N}'daki", "{N}"), ("bu {} oldu", "{n}", "{n}")]),
    "ar": (("تجحدرسصطقمن", "اي"), [("قال {} أمس", "بال{n}", "ال{n}"), ("في {} أمس", "{n}", "{n}")]),
    "es": (("bdlmprt", "aeo"), [("los {} son", "{n}s", "{n}s")]),
}


def rows(code, size=120):
    chance, (letters, patterns) = random.Random(0), GRAMMARS[code]
    for around, phrase, form in patterns * size:
        a, n = ("".join(map(chance.choice, letters * 2)) for _ in range(2))
        phrase, form = (s.format(a=a + "н", n=n, N=n.title()) for s in (phrase, form))
        row = {"title": "", "abstract": around.format(phrase), "language": code}
        yield row | {"keyphrases": [phrase], "forms": [form]}


@pytest.fixture(scope="module")
def example():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "examples" / "compact")
        yield import_module


@pytest.fixture(scope="module")
def tables(example, tmp_path_factory):
    documents = [row for code in GRAMMARS for row in rows(code)]
    labelled = [{"title": "", "abstract": "у банки", "language": "ru", "keyphrases": ["банка"]}]
    folder = tmp_path_factory.mktemp("treebanks")
    return load(save(example("form_edits").fit_forms(documents, labelled, folder, READER)))


def form_of(tables, marked, language):
    """Of the phrase in brackets."""
    [text] = READER.read([marked.replace("[", "").replace("]", "")], language)
    start, end = text.word_at(marked.index("[")), text.word_at(marked.index("]") - 1)
    return Forms(tables).of(text, [start], end - start)


@pytest.mark.parametrize(
    ("language", "text", "form"),
    [
        ("ru", "рост [ключевной ставки] замедлился", "ключевная ставка"),
        ("ru", "это [ключевная ставка] банка", "ключевная ставка"),
        ("ru", "размер [ставки] вырос", "ставка"),
        ("ru", "эти [ставки] выросли", "ставки"),  # only the words around it tell
        ("ru", "живёт в [Мурманске] давно", "Мурманск"),
        ("ru", "рост [Ключевной\nставки] замедлился", "Ключевная ставка"),
        ("ru", "размер [став\xadки] вырос", "ставка"),
        ("ru", unicodedata.normalize("NFD", "размер [стройки] вырос"), "стройка"),
        ("ru", "размер [СТАВКИ] вырос", "СТАВКИ"),
        ("tr", "bu [İngiltere’deki] oldu", "İngiltere"),
        ("tr", "bu [FCC'nin] oldu", "FCC"),
        ("tr", "bu [O'Brien] oldu", "O'Brien"),
        ("ar", "قال [بالمدير] أمس", "المدير"),
        ("es", "los [datos] son", "datos"),
        ("en", "the [heat pumps] fail", "heat pumps"),
        ("uk", "размер [ставки] вырос", "ставки"),
    ],
)
def test_new_words_take_the_forms_that_were_shown(tables, language, text, form):
    assert form_of(tables, text, language) == form


def test_a_doubtful_form_keeps_the_texts_spelling(tables):
    never_sure = tables | {"least_probability": np.full(4, 1.01)}
    assert form_of(never_sure, "размер [ставки] вырос", "ru") == "ставки"


def test_only_languages_that_inflect_have_edits_and_all_is_small(tables):
    assert {name[6:] for name in tables if name.startswith("edits.")} == {"ru", "tr", "ar"}
    assert len(save(tables)) < 2_000_000


def test_fitting_is_seeded(example, tmp_path):
    documents = list(rows("ru", 8))
    first, second = (example("form_edits").fit_forms(documents, [], tmp_path, READER) for _ in "12")
    assert first["weights"].any() and save(first) == save(second)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text("кисеойАİﬁبال'’|-. \n1\u0301\xad", max_size=30), st.sampled_from(["ru", "tr", "ar"]))
def test_any_words_have_a_form_with_as_many(tables, string, language):
    [text] = READER.read([string], language)
    for size in range(1, min(len(text), 3) + 1):
        form = Forms(tables).of(text, [0], size)
        assert form and len(form.split()) == len(text.spelling(0, size).split())


def treebank_forms(example, folder, code, sentences):
    """A sentence's words are `form lemma tag features head relation`, with commas between."""
    lines = []
    for sentence in sentences:
        for i, word in enumerate(sentence.split(", "), 1):
            form, lemma, tag, *rest = word.split()
            lines.append("\t".join([str(i), form, lemma, tag, "_", *rest]))
        lines.append("")
    (path := folder / f"{code}.conllu.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    return {
        " ".join(text.words[starts[0] : starts[0] + len(form)]): " ".join(form)
        for text, examples, _ in example("form_examples").from_treebank(path, code, READER)
        for _, starts, form in examples
    }


def test_a_treebanks_adjectives_are_declined_by_analogy(example, tmp_path):
    plain, genitive = (f"Case={case}|Gender=Fem|Number=Sing" for case in ("Nom", "Gen"))
    sentences = [
        f"новая новый ADJ {plain} 2 amod, книга книга NOUN {plain} 0 root",
        f"первая первый ADJ {plain} 2 amod, глава глава NOUN {plain} 0 root",
        f"базовой базовый ADJ {genitive} 2 amod, ставки ставка NOUN {genitive} 0 root, "
        "банка банк NOUN Case=Gen|Gender=Masc|Number=Sing 2 nmod",
    ]
    forms = treebank_forms(example, tmp_path, "ru", sentences)
    assert forms["базовой ставки банка"] == "базовая ставка банка"
    assert forms["новая книга"] == "новая книга"


@pytest.mark.parametrize(
    ("code", "sentence", "forms"),
    [
        ("ko", "대궐문을 대궐+문+을 NOUN _ 0 obj", {"대궐문을": "대궐문"}),
        ("he", "ב ב ADP _ 2 case, גרמניה גרמניה PROPN _ 0 obl", {"בגרמניה": "גרמניה"}),
        ("ar", "ل ل ADP _ 2 case, لحشد حشد NOUN Definite=Def 0 obl", {"للحشد": "الحشد"}),
        ("pl", "wznowienia wznowić NOUN Case=Gen|Number=Sing 0 obj", {}),
    ],
)
def test_a_treebanks_particles_go(example, tmp_path, code, sentence, forms):
    assert treebank_forms(example, tmp_path, code, [sentence]) == forms


def test_articles_give_a_german_nouns_gender(example):
    known = "Wir wollen einen Lohn und das Modell für alle Modelle."
    texts = READER.read([known, "Wegen des gesetzlichen Lohns, mit digitalen Modellen."], "de")
    found = example("german_forms").GermanPhrases(texts).of(texts[1])
    assert list(found) == [(2, ["gesetzlicher", "lohn"]), (5, ["digitale", "modelle"])]


@pytest.mark.parametrize("code", ["el", "hu"])
def test_each_written_phrase_is_an_example(example, code):
    examples = example("form_examples")
    written = list(examples.written_rows(code))
    assert written
    for row in written:
        assert len(examples.given(row, READER).examples) == len(row["keyphrases"])
