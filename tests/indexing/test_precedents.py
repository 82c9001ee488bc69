"""Learning from indexed documents, in Annif's formats and others."""

import json

import pytest

from keyphrase_hf import find_keyphrases
from keyphrase_hf.cli.main import main
from keyphrase_hf.documents.vocabularies.corpora import read_indexed

TERMS = ["Flat tax", "Housing market", "Rent", "Tenant protection", "Income tax"]
HOUSING = [
    "Rents for a flat in the city rose again, and a new tax on landlords did not help tenants.",
    "The housing market is tight: tenants compete for every flat, and landlords raise the rent.",
    "A tax on each empty flat may ease the housing market and lower rents for young tenants.",
]
LIKE = "Tenants pay more rent for a small flat, as a property tax squeezes the housing market."
UNLIKE = "Estonia replaced its progressive income tax by a flat tax, and revenue held up well."


def found(text, train=None):
    return {k["phrase"] for k in find_keyphrases(text, vocabulary=TERMS, train=train)}


@pytest.mark.parametrize("more", [{}, {"keyphrases": ["Rent"]}])
def test_a_rejected_concept_drops_out_for_like_texts_alone(more):
    train = [{"abstract": text, "rejected": ["flat taxes"], **more} for text in HOUSING]
    assert found(LIKE) - found(LIKE, train) == {"Flat tax"}
    assert "Flat tax" in found(UNLIKE, train)


def test_a_closer_document_that_took_it_outweighs_a_refusal():
    train = [{"title": HOUSING[0], "rejected": ["Rent"]}, {"title": LIKE, "keyphrases": ["Rent"]}]
    assert "Rent" in found(LIKE, train) and "Rent" not in found(HOUSING[0], train)


def test_an_added_concept_carries_over_to_like_texts_alone():
    terms = [*TERMS, "Gentrification"]
    train = [{"text": text, "keyphrases": ["Gentrification"]} for text in HOUSING]
    other = "Estonia lowered its income tax, and the revenue of the state held up well."
    lists = find_keyphrases([LIKE, other], vocabulary=terms, train=train)
    assert ["Gentrification" in {k["phrase"] for k in of} for of in lists] == [True, False]


A, B = "http://example.org/a", "http://example.org/b"
SUBJECTS = {"text": "Rents, rising", "subjects": [{"uri": A, "label": "Rent"}, {"uri": B}]}
CORPORA = {
    "tsv": {"a.tsv": f"Rents, rising\t<{A}> <{B}>\r\n\r\n"},
    "bare tsv": {"a.tsv": f"\ufeffRents, rising\t{A} {B}"},
    "quoted tsv": {"a.tsv": f'"Rents, rising"\t"{A} {B}"\n'},
    "csv": {"a.csv": f'document_id,text,subject_uris\n1,"Rents, rising",<{A}> {B}\n'},
    "json lines": {"a.jsonl": json.dumps(SUBJECTS)},
    "json files": {"a.json": json.dumps(SUBJECTS, indent=2)},
    "texts": {"a.txt": "Rents, rising", "a.tsv": f"<{A}>\tRent\n<{B}>\tTax\n", "a.key": "x\n"},
    "keys": {"a.txt": "Rents, rising", "a.key": f"{A}\n\n{B}\n", "unindexed.txt": "Tax"},
}


@pytest.mark.parametrize("corpus", CORPORA)
def test_annifs_formats(tmp_path, corpus):
    for name, content in CORPORA[corpus].items():
        (tmp_path / name).write_bytes(content.encode())
    (row,) = read_indexed(tmp_path)
    assert row["abstract"] == "Rents, rising"
    assert [name.strip("<>") for name in row["keyphrases"]] == [A, B]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tsv", f"Rents\t<{A}>\nTax <{B}>\n", "line 2: expected a text, a tab"),
        ("a.jsonl", '{"text": "Rents", "subjects": [{"id": 1}]}', "should be a label or a URI"),
    ],
)
def test_a_bad_corpus_is_refused_by_name(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(ValueError, match=f"{name}.*{cause}"):
        list(read_indexed(tmp_path / name))


def test_a_folder_is_read_again_when_a_file_in_it_changes(tmp_path):
    (tmp_path / "a.txt").write_text(LIKE, encoding="utf-8")
    for term in ("Income tax", "Tenant protection"):
        (tmp_path / "a.key").write_text(term, encoding="utf-8")
        assert term in found(LIKE, tmp_path)


def test_the_command_reads_a_rejected_column(tmp_path, capsys):
    terms, train = tmp_path / "terms.txt", tmp_path / "train.csv"
    terms.write_text("\n".join(TERMS), encoding="utf-8")
    rows = "".join(f'"{text}",Rent,Flat tax; Income tax\n' for text in HOUSING)
    train.write_text(f"abstract,keywords,Rejected\n{rows}", encoding="utf-8")
    assert main(["generate", "--text", LIKE, f"--vocabulary={terms}", f"--train={train}"]) == 0
    assert "Rent" in (printed := capsys.readouterr().out) and "Flat tax" not in printed


def test_a_table_with_no_labels_is_said_to_have_none(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("title,abstract,Themen\nRents,They rise,x\n", encoding="utf-8")
    assert [row["keyphrases"] for row in read_indexed(tmp_path / "a.csv")] == [[]]
    assert "a.csv: no keyphrases" in caplog.text and "Themen" in caplog.text
