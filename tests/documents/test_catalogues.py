"""What libraries, repositories and the databases' text exports hold beyond one plain record."""

import pytest
from sample_files import ABSTRACT, CITED_EXPORTS, EXPORTS, MARC, MODS, TITLE, oai

from keyphrase_hf.documents.citation import citation_of
from keyphrase_hf.documents.formats.source_line import source_parts
from keyphrase_hf.documents.reading import RecordReader


@pytest.mark.parametrize("name", CITED_EXPORTS)
def test_a_record_keeps_its_citation(tmp_path, name):
    (tmp_path / name).write_text(CITED_EXPORTS[name], "utf-8")
    [citation] = map(citation_of, RecordReader().read(tmp_path / name))
    parts = [citation.details[part] for part in ("venue", "volume", "issue", "pages", "last_page")]
    assert parts == ["Roof Science", "9", "2", "20", "31"]
    assert list(map(str, citation.authors)) == ["Roe, Jo", "Poe, Al"]


@pytest.mark.parametrize("name", CITED_EXPORTS)
def test_the_content_tells_the_format(read, name):
    assert read(EXPORTS[name]) == read(EXPORTS[name], name)


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("Roofs. 9(2):1998-2003, 2011 May.", "Roofs|9|2|1998-2003|2011"),
        (
            "Roofs. 9 (2) (pp 20-31), 2011. Date of Publication: 01 May 2011.",
            "Roofs|9|2|20-31|2011",
        ),
        ("Roofs. Vol.9(2), 2011, pp. 20-31.", "Roofs|9|2|20-31|2011"),
        ("Roofs & Walls; Spring2011, Vol. 9 Issue 2, p20-31, 12p", "Roofs & Walls|9|2|20-31|2011"),
        ("Telhados; v. 9 n. 2 (2011): Musgo; 20-31", "Telhados|9|2|20-31|2011"),
        ("Roofs. 2011 May;9(2):e17.", "Roofs|9|2|e17|2011"),
        ("Roof.Rev.D76:013009,2007", "Roof.Rev.D|76|013009|2007"),
        ("J. Roofs 9 (2011) 20-31", "J. Roofs|9|20-31|2011"),
        ("Roofs of the 21st Century", "Roofs of the 21st Century"),
    ],
)
def test_a_source_line_is_taken_apart(line, parts):
    assert "|".join(source_parts(line).values()) == parts


def dublin_core(**fields):
    parts = (f"<{name}>{text}</{name}>" for name, texts in fields.items() for text in texts)
    return oai(f"<dc><title>{TITLE}</title>{''.join(parts)}</dc>")


@pytest.mark.parametrize(
    ("dates", "year"),
    [
        (["2024-05-06T10:11:12Z", "2024-05-06T10:11:12Z", "1998"], 1998),
        (["2023-12-30T10:00:00Z", "2024-01"], 2024),
        (["2009-02-01", "2007-04-02"], 2007),
        (["info:eu-repo/date/embargoEnd/2030-01-01", "2024-05-06T10:11:12Z"], None),
        (["1998-01-01T08:00:00Z"], 1998),
    ],
)
def test_the_year_is_the_work_s_and_not_its_deposit_s(read, dates, year):
    assert read(dublin_core(date=dates))[0].get("year") == year


@pytest.mark.parametrize(
    "note",
    [
        "Comment: 12 pages, 3 figures. To appear in the proceedings of a meeting on the roofs.",
        "Thesis (M.S.)--Slate College, 2011.",
        "Includes bibliographical references (p. 60-64).",
        "Published version",
    ],
)
def test_a_remark_is_no_part_of_the_abstract(read, note):
    assert read(dublin_core(description=[note, ABSTRACT, note]))[0]["abstract"] == ABSTRACT


def test_a_harvest_of_many_records(read):
    assert [d["title"] for d in read(oai(*[MARC, MODS] * 200))] == [TITLE] * 400
    with pytest.raises(ValueError, match=r"record 1: this kind of <didl> is not known.*oai_dc"):
        read(oai("<didl/>"))


@pytest.mark.parametrize(
    ("subfields", "title"),
    [
        ("aMoss :|ba survey /|cby J. Roe.", "Moss: a survey"),
        ("aMoss =|bMousse /", "Moss"),
        ("aWhy moss?|bA survey.", "Why moss? A survey"),
        ("a&lt;&lt;The&gt;&gt; roofs of the U.S.A.", "The roofs of the U.S.A."),
    ],
)
def test_a_catalogue_s_punctuation_is_no_part_of_a_title(read, subfields, title):
    parts = "".join(f"<subfield code='{p[0]}'>{p[1:]}</subfield>" for p in subfields.split("|"))
    assert read(f"<record><datafield tag='245'>{parts}</datafield></record>")[0]["title"] == title


def test_dspace_spreads_a_part_over_columns_and_values(read):
    spanish = "Estudiamos los tejados de pizarra y el musgo. La cubierta del norte fue la mayor."
    found = read(
        "id,DC.TITLE[EN],Dc Title [es],dc.description.abstract[en],dc.description.abstract[es],"
        "dc.subject.keyword[en],dc.subject[es]\n"
        f"1,,Musgo,{ABSTRACT},{spanish},moss,musgo||tejados\n"
        f'2,{TITLE},,{spanish}||{ABSTRACT},,"roofs, slate||moss; lichen",\n',
        "a.csv",
    )
    assert [(d["title"], d["abstract"], d["keyphrases"]) for d in found] == [
        ("Musgo", spanish, ["musgo", "tejados"]),
        (TITLE, ABSTRACT, ["roofs, slate", "moss", "lichen"]),
    ]


def test_korean_headings(read):
    found = read(
        "제목,발행연도,주제어,국문 초록 (Abstract),다국어 초록 (Multilingual Abstract)\n"
        f'지붕의 이끼,2011,"이끼,지붕",지붕의 이끼를 조사하였다.,{ABSTRACT}\n'
        f"{TITLE},2012,,,{ABSTRACT}\n",
        "a.csv",
    )
    assert [(d["abstract"], d["keyphrases"], d["year"]) for d in found] == [
        ("지붕의 이끼를 조사하였다.", ["이끼", "지붕"], 2011),
        (ABSTRACT, [], 2012),
    ]


def test_proquest_s_running_text_has_no_labels(read):
    rule = "_" * 60
    found = read(
        f"{rule}\n\nMoss: A survey\n\nhttps://www.proquest.com/docview/1\n\nAbstract (English): "
        f"Aim: To count.\n\nResults: Many.\n\nSubject: Plants\n\n"
        f"{rule}\n\nRoofs\n\nAbstract: None available.\n\n"
        "Full text: They leak.\nReporter: Why?\n\nProQuest document ID: 8\n"
    )
    assert [(d["id"], d["title"], d["abstract"]) for d in found] == [
        ("1", "Moss: A survey", "Aim: To count. Results: Many."),
        ("8", "Roofs", "They leak.\nReporter: Why?"),
    ]
