"""The word reader."""

import unicodedata

import piece_toys
import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.checkpoints import DEFAULT_MODEL
from keyphrase_hf.hub.checkpoint import Checkpoint
from keyphrase_hf.hub.numpy_loading import open_search
from keyphrase_hf.schema.document import join_source
from keyphrase_hf.text.languages import Languages
from keyphrase_hf.text.masking import clean
from keyphrase_hf.text.stemmers import stemmer
from keyphrase_hf.text.words import Text, normalise
from keyphrase_hf.tokenization.chunk import Chunk

READER = piece_toys.reader()
AWKWARD = st.lists(
    st.sampled_from(
        [
            *"ab İß'’.-\n\r@&#+1\u0301\xad学กั(),れのא\"",
            "(VI)",
            ".com",
            "can't",
            " 's ",
            "www.",
            "<i>",
            "\ud800",
        ]
    )
    | st.characters()
).map("".join)


def read(source, language="en"):
    return READER.read([source], language)[0]


def candidates(source, language="en"):
    text = read(source, language)
    spans = zip(*Chunk([text]).spans(), strict=True)
    return {text.spelling(start, size) for start, size in spans}


@pytest.fixture(scope="module")
def bundled():
    return open_search(Checkpoint(DEFAULT_MODEL)).reader


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("From Java to .NET and C#, C++ or Node.js.", "from java to .net and c# c++ or node.js"),
        ("802.11 R&D in the U.S. ended.Then", "802.11 r&d in the u.s. ended then"),
        ("Parkinson’s can’t; O'Brien's l'eau", "parkinson can't o'brien l eau"),
        ("मशीन लर्निंग से", "मशीन लर्निंग से"),
        ("深度BERT模型", "深 度 bert 模 型"),
        ("ニューラルネットを用いた", "ニューラルネット を 用い た"),
        ("25(OH)D, Cr(VI), benzo[a]pyrene", "25(oh)d cr(vi) benzo[a]pyrene"),
        ("lipoprotein(a) in the cell(s) or rats(n)", "lipoprotein(a) in the cell s or rats n"),
        ("N,N-dimethylformamide, a,b and c", "n,n dimethylformamide a b and c"),
        ("Booking.com's fee", "booking.com fee"),
        ('ארה"ב אמר "כן"', 'ארה"ב אמר כן'),
        ("ﬁnite ｆｕｌｌ soft\xadware", "finite full software"),
        ("photo-\nsynthesis, chloro-\r\n  phyll", "photosynthesis chlorophyll"),
        ("anti-\nPD-1, state-of-\nthe-art", "anti pd 1 state of the art"),
        ("low-\nrank and low-rank", "low rank and low rank"),
        ("Ask help@example.org, 555-0142 or +44 20 7946 0958 now", "ask or now"),
        ("See https://a.example/b?c=d or example.org/x and 10.1000/xyz", "see or and"),
        ("<i>Homo</i> &amp; \\emph{sapiens} <digit>", "homo sapiens <digit>"),
        ("The years 1990-2000", "the years 1990 2000"),
    ],
)
def test_words(source, words):
    assert read(source).words == words.split()


@pytest.mark.parametrize(
    ("source", "offered", "not_offered"),
    [
        ("Winter wheat--unlike maize", "Winter wheat", "wheat--unlike"),
        ("The heat of a pump", "heat of a pump", "heat of"),
        ("WHO advises those who ask", "WHO", "who"),
        ("THE HEAT OF THE PUMP", "HEAT", "THE HEAT"),
        ("Take vitamin A on a day", "vitamin A", "a day"),
        ("It is on-line in vitro", "in vitro", "is on-line"),
        ("Tests of E. coli. Then more", "E. coli", "coli. Then"),
        ("The ferry can't dock", "dock", "ferry can't dock"),
        ("In 2020, 3 models", "3 models", "2020"),
        ("A smart\ngrid\n\nworks", "smart grid", "grid works"),
        ("Methods\nWind power", "Wind power", "Methods Wind"),
        ("橋梁の検出\n本研究では、ドローンで撮影した画像から検出する。", "検出", "検出本研究"),
        ("橋梁のひび割れを検出", "ひび割れ", "ひび割"),
        ({"title": "heat", "abstract": "pump"}, "pump", "heat pump"),
        ("本文提出了一种新的基于深度\n学习，模型", "深度学习", "学习，模型"),
        (f"pump {'x' * 100_000}", "pump", "x" * 100_000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_could_be_a_keyphrase(source, offered, not_offered):
    assert offered in candidates(source) and not_offered not in candidates(source)


def test_stems_and_stop_words_follow_the_language():
    assert read("enfermeras", "es").stems == read("enfermera", "es").stems
    assert read("нейронные сети", "ru").stems == read("нейронных сетей", "ru").stems
    assert "la fatiga" in candidates("la fatiga") - candidates("la fatiga", "es")
    assert len({read(name).stems for name in ("C", "C++", "C#")}) == 3


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [("ko", "균열을", "균열"), ("uk", "ставки", "ставка"), ("sl", "vode", "voda")],
)
def test_languages_that_snowball_lacks_have_stems_from_format_3(code, one, other):
    assert stemmer(code, 3)(one) == stemmer(code, 3)(other)
    assert stemmer(code, 2)(one) == one


def test_format_2_keeps_its_words():
    text = Text("Cr(VI) at Booking.com", Languages(piece_toys.STOP_LISTS, {}, 2), "en")
    assert text.words == ["cr", "vi", "at"]


def test_composed_and_decomposed_letters_are_one_word():
    assert read(unicodedata.normalize("NFD", "Réseau việt")).words == ["réseau", "việt"]


@given(AWKWARD, AWKWARD)
def test_words_are_where_their_spans_say(title, abstract):
    source = {"title": title, "abstract": abstract}
    text, (string, abstract_start) = read(source, None), join_source(source)
    assert len(clean(abstract)) == len(abstract) and len(text.cleaned) == len(string)
    spans = [text.span(i, 1) for i in range(len(text))]
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges) and len(text.gaps) == len(text.kinds) + 1 == len(text) + 1
    assert text.title_length == sum(start < abstract_start for start, _ in spans)
    for word, (start, end) in zip(text.words, spans, strict=True):
        assert normalise(text.cleaned[start:end])[:64].replace(" ", "") == word
    (window,) = READER.windows(text, None)
    assert len(window.input_ids) == len(window.token_type_ids) == len(text) + 1


@pytest.mark.parametrize(
    ("code", "source"),
    [
        ("en", "mRNA delivery with CRISPR-Cas9"),
        ("en", "De novo protein design"),
        ("es", "Se evaluó la calidad del sueño y la fatiga de las enfermeras."),
        ("pt", "Avaliou-se a qualidade do sono e a fadiga dos enfermeiros em um hospital."),
        ("fr", "Nous étudions la qualité du sommeil chez les infirmières."),
        ("de", "Der Kessel im Keller ist defekt und muss repariert werden."),
        ("it", "La qualità del sonno negli infermieri è stata valutata con un questionario."),
        ("nl", "De invloed van slaap op het geheugen van kinderen"),
        ("pl", "Wpływ snu na pamięć u dzieci w wieku szkolnym"),
        ("ru", "Влияние сна на память у детей и подростков"),
        ("uk", "Вплив сну на пам'ять у дітей шкільного віку"),
        ("ar", "تأثير النوم على الذاكرة عند الأطفال في المدارس"),
        ("hi", "मशीन लर्निंग से फसल रोग की पहचान"),
        ("zh", "基于深度学习的图像识别"),
        ("ja", "深層学習を用いた画像の認識"),
        ("ko", "딥러닝을 이용한 이미지 인식"),
        ("th", "การเรียนรู้ของเครื่อง"),
        ("und", "ძილის გავლენა მეხსიერებაზე"),
    ],
)
def test_the_language_is_found(bundled, code, source):
    assert bundled.read([source])[0].language.code == code


def test_thai_is_cut_into_words_that_keep_their_marks(bundled):
    words = bundled.read(["การเรียนรู้ของเครื่องสำหรับโรคพืช"])[0].words
    assert len(words) > 3 and "โรค" in words
    assert not any(unicodedata.category(word[0]).startswith("M") for word in words)


def test_pieces_are_those_of_the_stock_tokenizer():
    for word in ("heat", "heatpump", "grids", "naïve"):
        stock = [token.id for token in READER.backend.model.tokenize(word)]
        assert list(filter(None, READER.pieces(word))) == stock


def test_an_unknown_language_is_refused_with_the_known_ones():
    assert read("", "pt-BR").language.code == "pt"
    with pytest.raises(ValueError, match=r"'xx'.*de, el, en, eo, es"):
        read("", "xx")
