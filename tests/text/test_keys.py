import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.text.keys import WordKeys

SAME = {
    "en": "fibres fiber; behaviours behavior; optimisation optimizations; anaemia anemia; men man;"
    "viruses virus; Sjögren Sjogren; TNFα TNFalpha; U.S. US; cafés cafe; studies study",
    "de": "Märkte Markt; Straße Strasse; Bücher Buch; Mueller Müller; digitaler digitale",
    "es": "naciones nación; niños niño; energia energía",
    "fr": "réseaux réseau; marchés marché; SECURITE sécurité; œuvres oeuvre",
    "it": "banche banca; mercati mercato",
    "nl": "bezwaren bezwaar; blikken blik",
    "sv": "skogarna skog; artiklar artikel",
    "fi": "metsäpalon metsäpalot",
    "ru": "инфляции инфляция; ёлка елки",
    "el": "ΤΟΥΡΙΣΜΟΣ τουρισμού",
    "tr": "IŞIK ışık; İKLİM iklim; Internet internet; adaları ada",
    "vi": "hoá hóa; thuỷ thủy",
    "fa": "شبکه‌های شبکه; كتاب کتاب",
    "ar": "الشبكات شبكة; إنتاج انتاج",
    "he": "המחשבים מחשב",
    "ko": "교량의 교량; 학생들은 학생",
}
APART = {
    "en": "communism communication; hospitality hospitals; severity several; organs organization;"
    "economics economic; wells well; housing house; 1990s 1990",
    "de": "Arbeiter Arbeit; Regierung regieren; Bär Bar; Fischer Fische; Ausländer Ausland;"
    "Rahmen Rahm",
    "es": "comunismo comunidad; año ano; cantó canto; política político",
    "fr": "communisme communication; marché marche; côte côté",
    "sv": "får far; frihet fri",
    "tr": "sınır sinir",
    "id": "kesejahteraan sejahtera",
    "vi": "sóng sông; ma má",
    "ko": "국가 국",
    "he": "מים ים",
}


def pairs(table):
    return [(code, *pair.split()) for code, text in table.items() for pair in text.split(";")]


def meet(language, known, other):
    keys = WordKeys(dict.fromkeys(known, language))
    return keys.phrase(known[:1], language) == keys.phrase([other], language)


@pytest.mark.parametrize(("language", "one", "other"), pairs(SAME))
def test_spellings_and_inflections_meet_whichever_is_known(language, one, other):
    assert meet(language, [one], other) and meet(language, [other], one)
    assert meet(language, [one, other], other)


@pytest.mark.parametrize(("language", "one", "other"), pairs(APART))
def test_other_words_stay_apart(language, one, other):
    assert not (meet(language, [one], other) or meet(language, [other], one))
    assert not meet(language, [one, other], other)


@pytest.mark.parametrize(
    ("language", "known", "written"),
    [
        ("ko", "드론", "드론이"),
        ("he", "השקיה", "ובהשקיה"),
        ("ar", "زراعة", "بالزراعة"),
        ("tr", "ışık", "ışığın"),
    ],
)
def test_a_particle_comes_off_unless_the_word_is_known_with_it(language, known, written):
    assert meet(language, [known], written) and not meet(language, [known, written], written)


@given(
    st.lists(st.text("abesiIİıéñα'.‌1를ה", min_size=1, max_size=7), min_size=1, unique=True),
    st.sampled_from([*SAME, "und", "zh"]),
)
def test_keys_do_not_depend_on_the_order_of_the_known_words(words, language):
    one, other = (WordKeys(dict.fromkeys(order, language)) for order in (words, words[::-1]))
    assert [one.word(w, language) for w in words] == [other.word(w, language) for w in words]
