import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyphrase_hf.documents.citation import citation_of
from keyphrase_hf.documents.record import Record


def citation(columns, id="1"):
    return citation_of(Record({"id": id, "title": "T", "abstract": "", "keyphrases": []}, columns))


def names(cell):
    return [str(name) for name in citation({"Authors": cell}).authors]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("Roe J.A.; de la Cruz M.; Kim S.-H.", "Roe, J.A.|de la Cruz, M.|Kim, S.-H."),
        ("Roe J.A., Poe B.", "Roe, J.A.|Poe, B."),
        ("Roe JA, van der Berg B, Poe CD Jr.", "Roe, J.A.|van der Berg, B.|Poe, C.D., Jr."),
        ("Roe JA, Poe B; Tide Study Group.", "Roe, J.A.|Poe, B.|Tide Study Group"),
        ("Roe JA, Poe B, Tide Study Group, et al.", "Roe, J.A.|Poe, B.|Tide Study Group"),
        ("Roe, Jo A. (57190000001); Poe, Al (7000000002)", "Roe, Jo A.|Poe, Al"),
        ("Roe, J. A., Poe, B., & Li, C.", "Roe, J. A.|Poe, B.|Li, C."),
        ("Roe, Jo, Poe, Al", "Roe, Jo|Poe, Al"),
        ("Roe, JA; LI, WEI; DE SOUZA, MC", "Roe, J.A.|LI, WEI|DE SOUZA, M.C."),
        ("ROE JA; J POE; A. B. LEE", "ROE, J.A.|POE, J|LEE, A. B."),
        ("J. Roe; A. B. Poe; JA Li", "Roe, J.|Poe, A. B.|Li, JA"),
        ("JA Roe, B Poe", "Roe, JA|Poe, B"),
        ("Jo Roe, Al B. Poe, and Ludwig van Dam", "Roe, Jo|Poe, Al B.|van Dam, Ludwig"),
        ("Jo Roe|Al Poe Jr.", "Roe, Jo|Poe, Al, Jr."),
        ("García López, María José", "García López, María José"),
        ("St. Clair, J. and Roe, Jr., Jo and others", "St. Clair, J.|Roe, Jo, Jr."),
        ("Roe K.O'Neil G. F.de Wit A.Li Y.", "Roe, K.|O'Neil, G. F.|de Wit, A.|Li, Y."),
        ("Roe, K.Poe, G. F.", "Roe, K.|Poe, G. F."),
        ("Roe, Jo\r\nM&uuml;ller, Éva", "Roe, Jo|Müller, Éva"),
        ("Food and Drug Administration and Roe, J.", "Food and Drug Administration|Roe, J."),
        ("Institute for Tides and Coastal Care", "Institute for Tides and Coastal Care"),
        ("Jo Roe and Tide Study Group", "Roe, Jo|Tide Study Group"),
        ("Roe, Jo; Red Cross; Poe A", "Roe, Jo|Red Cross|Poe, A."),
        ("Bank, J.; Bureau M; O Brien, P.", "Bank, J.|Bureau, M.|O Brien, P."),
        ("Tidewater, Inc", "Tidewater, Inc"),
        ("Médecins Sans Frontières,", "Médecins Sans Frontières"),
        ("Иванов И.И., Петрова А.", "Иванов, И.И.|Петрова, А."),
        ("Иванов Иван Ильич; Петрова Анна Олеговна", "Иванов, Иван Ильич|Петрова, Анна Олеговна"),
        ("张一[1];李二，王三;", "张一|李二|王三"),
        ("张一,李二", "张一|李二"),
        ("张, 一; 山田, 太郎", "张, 一|山田, 太郎"),
        ("[No author name available]", ""),
        ([{"family": "Roe", "given": "Jo"}, {"name": "Red Cross", "sequence": "additional"}],
         "Roe, Jo|Red Cross"),
        ([{"authorId": "1", "name": "Jo Roe"}, {"author": {"display_name": "Al Poe"}}],
         "Roe, Jo|Poe, Al"),
        ({"author": [{"fullName": "Roe J", "firstName": "Jo", "lastName": "Roe"}]}, "Roe, Jo"),
    ],
    ids=lambda value: str(value)[:20],
)  # fmt: skip
def test_names_in_any_style(cell, expected):
    assert "|".join(names(cell)) == expected


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from([*",;. {}-", " and ", "Roe", "JA", "Jr", "van", "Group", "张"])))
def test_no_family_name_is_lost(pieces):
    text = "".join(pieces)
    assert "".join(names(text)).count("Roe") == text.count("Roe")


def test_full_names_are_preferred():
    found = citation({"Authors": "Roe J.", "Author full names": "Roe, Jo (57190000001)"})
    assert found.authors == [("Roe", "Jo", "")]


PLACE = {"venue": "Ward Care", "volume": "8", "issue": "2", "pages": "155", "last_page": "161"}


@pytest.mark.parametrize(
    "columns",
    [
        {"Source title": "Ward Care", "Volume": 8.0, "Issue": 2, "Pages": "pp. 155–161"},
        {"PT": "J", "UT": "", "SO": "Ward Care", "VL": "8", "IS": "2", "BP": "155", "EP": "161"},
        {"PMID": "", "PT": "", "JT": "Ward Care", "VI": "8", "IP": "2", "IS": "1", "PG": "155-61"},
        {"Journal/Book": "Ward Care", "Citation": "Ward C. 2015 May 3;8(2):155-161. doi: 10.1/a"},
        {"SO": "Ward Care. 8(2):155-61, 2015 May."},
    ],
)
def test_where_a_paper_stands(columns):
    assert citation(columns).details.items() >= PLACE.items()


def test_an_id_that_is_a_link():
    assert citation({}, "http://arxiv.org/abs/1").details["url"] == "http://arxiv.org/abs/1"
