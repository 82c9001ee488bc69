import pytest

from keyphrase_hf.collection.variants.groups import group_variants
from keyphrase_hf.collection.variants.thesaurus import read_thesaurus

SPANISH = "El efecto de los cambios en la salud y en el trabajo."
ICU = "We ran a trial in an intensive care unit (ICU) of a town."


def counts(*documents, rules=None):
    """Each document is a phrase, or a text and then its phrases."""
    rows = [("", d) if isinstance(d, str) else d for d in documents]
    found = group_variants([row[0] for row in rows], [row[1:] for row in rows], rules or {})
    assert len({group.label for group in found}) == len(found)
    return {group.label: len(group.documents) for group in found}


@pytest.mark.parametrize(
    "forms",
    [
        "neural network;Neural Networks;NEURAL NETWORKS;neural-network",
        "health care;healthcare;health‐care",
        "COVID-19;Covid 19;covid19",
        "data set;datasets",
        "estrés;estres",
        "case study;case studies",
        "virus;viruses",
        "bias;biases",
        "meta-analysis;Meta-Analyses",
        "child;children",
        "mouse;Mice",
        "calorie;calories",
        "antibiotic;antibiotics",
        "microRNA;microRNAs;micrornas",
        "SARS;sars",
        "HIV;hiv",
        "cancer;CANCER",
        "HIV/AIDS;hiv/aids",
        "Parkinson's disease;Parkinson’s Disease;Parkinson disease;parkinsons disease",
        "TNF-α;TNF alpha",
        "Sjögren syndrome;Sjogren's syndrome",
        "tumor;tumours",
        "behavioral therapy;behavioural therapies",
        "pediatric anemia;paediatric anaemia",
        "hemorrhage;haemorrhage",
        "esophageal edema;oesophageal oedema",
        "diarrhea;diarrhoea",
        "randomized trial;randomised trials",
        "patient-centered modeling;patient centred modelling",
        "optical fiber;optical fibres",
        "aging;ageing",
        "sulfur;sulphur",
        "τουρισμός;ΤΟΥΡΙΣΜΟΣ",
        "ışık kirliliği;Işık kirliliği",
        "văn hóa;văn hoá",
        "São Paulo;Sao Paulo",
        "therapy;therapies",
        "chronic kidney disease;Chronic kidney disease (CKD);CKD (chronic kidney disease);CKD",
    ],
)
def test_variants_are_one_under_the_commonest_form(forms):
    first, *others = forms.split(";")
    assert counts(*others, first, first) == {first: len(others) + 2}


@pytest.mark.parametrize(
    "forms",
    [
        "hospital;hospitalization;hospitality",
        "universe;university;universal",
        "organ;organization;organic",
        "learn;learning;learner",
        "AIDS;aids",
        "WHO;who",
        "SARS;SAR",
        "CNS;CN",
        "Mg;MG",
        "news;new",
        "economics;economic",
        "rates;rat",
        "C;C++;C#",
        ".NET;net",
        "1990s;1990",
        "IL-1-2;IL-12",
        "four;for",
        "poet;pet",
        "año;ano",
        "años;ano",
        "marché;marche",
        "мой;мои",
        "sóng;sông",
    ],
)
def test_different_words_stay_apart(forms):
    assert counts(*forms.split(";")) == dict.fromkeys(forms.split(";"), 1)


@pytest.mark.parametrize(
    ("text", "one", "several"),
    [
        (SPANISH, "red social", "redes sociales"),
        (SPANISH, "infección", "infecciones"),
        (SPANISH, "niño", "Niños"),
        (SPANISH, "señal", "señales"),
        (SPANISH, "riñón", "riñones"),
        (SPANISH, "bebé", "bebés"),
        (SPANISH, "interés", "intereses"),
        ("Les effets et les causes du mal.", "marché", "marchés"),
        ("Les effets et les causes du mal.", "réseau social", "réseaux sociaux"),
        ("O papel da escola em uma cidade.", "organização social", "organizações sociais"),
        ("Die Rolle der Schule und der Stadt.", "Bibliothek", "Bibliotheken"),
    ],
)
def test_plurals_of_other_languages(text, one, several):
    assert counts((text, one), (text, one), (text, several)) == {one: 3}


def test_an_acronym_joins_the_long_form_that_the_collection_gives_it():
    long = "intensive care unit"
    assert counts("ICU", long) == {"ICU": 1, long: 1}
    assert counts((ICU, "ICU", long), "ICUs", "icu", long) == {long: 4}
    assert counts((ICU, "ICU stay"), f"{long} stay") == {f"{long} stay": 2}


def test_an_acronym_with_two_meanings_follows_its_document():
    brain, kidney = "Gait in Parkinson's disease (PD).", "Peritoneal dialysis (PD) at home."
    assert counts(
        *[(brain, "PD")] * 3,
        "Parkinson disease",
        *[(kidney, "PD")] * 2,
        "peritoneal dialysis",
        "PD",
    ) == {"PD": 4, "peritoneal dialysis": 3, "PD (other uses)": 1}


def test_a_word_of_two_senses_follows_its_document():
    assert counts(
        ("Deaths from AIDS fell.", "AIDS"),
        ("Deaths from AIDS fell.", "aids"),
        ("Such aids help.", "aids"),
        ("Such aids help.", "AIDS", "DEAFNESS"),
    ) == {"AIDS": 2, "aids": 2, "DEAFNESS": 1}


def test_general_phrases_come_last():
    lists = [["study", "Results", "sepsis", f"drug {n % 2}", "present study"] for n in range(20)]
    found = group_variants([""] * 20, lists, {})
    assert [c.label for c in found if not c.is_general] == ["drug 0", "drug 1"]
    assert [c.label for c in found[:2]] == ["drug 0", "drug 1"]
    kept = group_variants([""] * 20, lists, {"sepsis": "sepsis"})[0]
    assert (kept.label, kept.is_general) == ("sepsis", False)


def test_a_thesaurus_replaces_and_removes_every_variant(caplog):
    rules = {"icu": "critical care", "heart attack": "infarction", "rat": "", "dodo": ""}
    assert counts(
        (ICU, "intensive care units"), "ICU", "Heart Attacks", "Infarctions", "rats", rules=rules
    ) == {"critical care": 2, "infarction": 2}
    assert "1 of the thesaurus's 4 labels match no phrase, such as 'dodo'" in caplog.text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("label\treplace by\ncafé\ttea\ntea\tdrink, hot\nrat\t\n", "utf-8"),
        ("Label\tReplace By\r\n café \ttea\r\n\r\ntea\tdrink, hot\r\nrat\r\n", "utf-16"),
        ('label,replace by\ncafé,tea\ntea,"drink,\nhot"\nrat,\n,\n', "utf-8-sig"),
        ("My list;;\nid;replace by;label\n1;tea;café\n2;drink, hot;tea\n3;;rat", "cp1252"),
    ],
)
def test_a_thesaurus_as_people_save_it(tmp_path, text, encoding):
    (path := tmp_path / "thesaurus.txt").write_bytes(text.encode(encoding))
    assert read_thesaurus(path) == {"café": "drink, hot", "tea": "drink, hot", "rat": ""}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\n", "no header"),
        ("label,replace by\na,b\na,c\n", "line 3 replaces 'a' by 'c'"),
        ("label,replace by\na,b\nb,c\nc,a\n", "circle"),
        ("label,replace by\na,b,c\n", "line 2 has too many fields"),
        ("label,replace by\na\tb\n", "line 2 has a tab"),
        ("label,replace by\n,b\n", "line 2 .* no label"),
        ('label,replace by\n"a,b\n', "line 2 has a stray quotation mark"),
        ("PK\3\4" + "\0" * 50, "text file"),
    ],
)
def test_a_bad_thesaurus_is_refused_with_its_cause(tmp_path, text, message):
    (path := tmp_path / "thesaurus.txt").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=f"thesaurus.txt: .*{message}"):
        read_thesaurus(path)
