import csv
import gzip
import io
import json
import re
import unicodedata
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyphrase_hf.documents.vocabularies import read_concepts
from keyphrase_hf.schema.concept import MAX_LABEL, Concept, Label

PREFIXES = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix : <http://example.org/> .
"""
TURTLE = f"""# A thesaurus
{PREFIXES}
:scheme a skos:ConceptScheme ; skos:prefLabel "Crops"@en .
:1 a skos:Concept ; skos:prefLabel "Maize"@en-GB, "Maíz"@es ; skos:altLabel "Corn"@en ;
    skos:broader :2 ; skos:notation "1.1" .
:2 a skos:Concept ; xl:prefLabel [ xl:literalForm "Cereals"@en ] ; owl:deprecated false .
:3 a skos:Concept ; skos:prefLabel "Indian corn"@en ; owl:deprecated true .
"""
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:skos="http://www.w3.org/2004/02/skos/core#" xmlns:owl="http://www.w3.org/2002/07/owl#">
{}
</rdf:RDF>"""
XML = (
    '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/">]>\n'
    + RDF.format("""
<skos:Concept rdf:about="&ex;1">
  <skos:prefLabel xml:lang="en">Maize</skos:prefLabel>
  <skos:prefLabel xml:lang="es">Maíz</skos:prefLabel>
  <skos:notation>1.1</skos:notation>
  <skos:hiddenLabel xml:lang="en">Corn</skos:hiddenLabel>
  <skos:broader><skos:Concept rdf:about="&ex;2">
    <skos:prefLabel xml:lang="en">Cereals</skos:prefLabel>
  </skos:Concept></skos:broader>
</skos:Concept>
<rdf:Description rdf:about="&ex;3">
  <skos:prefLabel>Indian corn</skos:prefLabel><owl:deprecated>true</owl:deprecated>
</rdf:Description>""")
)
TABLE = """Crops of the world

URI;Notation;label_en;label_es;Synonyms (en);Broader;Obsolete
http://example.org/1;1.1;Maize;Maíz;Corn;Cereals;
http://example.org/2;;Cereals;;;;false
;;;;;;
http://example.org/3;1.2;Indian corn;;;;TRUE
"""
CROPS = [
    Concept(
        "http://example.org/1",
        (Label("Maize", "en"), Label("Maíz", "es")),
        (Label("Corn", "en"),),
        ("http://example.org/2",),
        "1.1",
    ),
    Concept("http://example.org/2", (Label("Cereals", "en"),)),
]
MESH_TEXT = """*NEWRECORD
RECTYPE = D
MH = Maize
PRINT ENTRY = Corn|T002|NON|EQV|NLM (1994)|930101|abcdef
ENTRY = Mealies
MN = B01.5
FX = Flour
MS = A tall grass, with y = 2 ears.
UI = D1

*NEWRECORD
MH = Cereals
MN = B01
UI = D2

*NEWRECORD
RECTYPE = C
NM = Flour
SY = meal|EN|NRW|abc
HM = *Cereals/chemistry
UI = C3
"""
MESH_XML = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "records.dtd">
<DescriptorRecordSet LanguageCode = "eng">
<DescriptorRecord><DescriptorUI>D1</DescriptorUI>
 <DescriptorName><String>Maize</String></DescriptorName>
 <AllowableQualifiersList><AllowableQualifier><QualifierReferredTo><QualifierUI>Q1</QualifierUI>
  <QualifierName><String>genetics</String></QualifierName>
 </QualifierReferredTo></AllowableQualifier></AllowableQualifiersList>
 <SeeRelatedList><SeeRelatedDescriptor><DescriptorReferredTo><DescriptorUI>C3</DescriptorUI>
 </DescriptorReferredTo></SeeRelatedDescriptor></SeeRelatedList>
 <TreeNumberList><TreeNumber>B01.5</TreeNumber></TreeNumberList>
 <ConceptList><Concept><TermList>
  <Term><String>Maize</String></Term><Term><String>Corn</String></Term>
  <Term IsPermutedTermYN="Y"><String>Corns</String></Term>
 </TermList></Concept><Concept><TermList><Term><String>Mealies</String></Term></TermList></Concept>
 </ConceptList></DescriptorRecord>
<DescriptorRecord><DescriptorUI>D2</DescriptorUI>
 <DescriptorName><String>Cereals</String></DescriptorName>
 <TreeNumberList><TreeNumber>B01</TreeNumber></TreeNumberList></DescriptorRecord>
<SupplementalRecord><SupplementalRecordUI>C3</SupplementalRecordUI>
 <SupplementalRecordName><String>Flour</String></SupplementalRecordName>
 <HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D2</DescriptorUI>
 </DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>
 <ConceptList><Concept><TermList><Term><String>meal</String></Term></TermList></Concept>
 </ConceptList></SupplementalRecord>
</DescriptorRecordSet>
"""
OBO = r"""format-version: 1.2
ontology: crops

[Term]
id: X:1
name: maize {source="a"} ! a comment
def: "A tall grass." [url:https\://example.org]
synonym: "\"Indian\" corn" EXACT []
synonym: "grain" BROAD []
narrow_synonym: "popcorn" []
is_a: X:2 ! cereal
relationship: part_of X:4 {source="a"} ! field

! Those below are not crops.
[Term]
id: X:3
name: obsolete corn
is_obsolete: true

[Typedef]
id: part_of
name: part of

[Term]
id: X:2
name: cereal
"""
RDFS = PREFIXES + "@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"
SAVED = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocabularies")

    def read(name, content):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_concepts(folder / name)

    return read


def pairs(concepts):
    return [(concept.id, concept.preferred[0].text) for concept in concepts]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("name", "text"),
    [("a.ttl", TURTLE), ("a.txt", TURTLE), ("a.rdf", XML), ("a", XML), ("a.csv", TABLE)],
    ids=["turtle", "unnamed turtle", "xml", "unnamed xml", "table"],
)
def test_every_format_gives_the_same_concepts(read, name, text, saved):
    assert read(name, SAVED[saved](text)) == CROPS


def english(*texts):
    return tuple(Label(text, "en") for text in texts)


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("text", [MESH_TEXT, MESH_XML], ids=["text", "xml"])
def test_mesh(read, text, saved):
    assert read("d2025.bin", SAVED[saved](text)) == [
        Concept("D1", english("Maize"), english("Corn", "Mealies"), ("D2", "C3"), "B01.5"),
        Concept("D2", english("Cereals"), notation="B01"),
        Concept("C3", english("Flour"), english("meal"), ("D2",)),
    ]


@pytest.mark.parametrize("saved", SAVED)
def test_obo(read, saved):
    assert read("crops.txt", SAVED[saved](OBO)) == [
        Concept("X:1", english("maize"), english('"Indian" corn', "popcorn"), ("X:2", "X:4")),
        Concept("X:2", english("cereal")),
    ]


def test_an_endless_chemical_name_is_reported(read, caplog):
    assert len(read("a.obo", OBO + f'synonym: "{"yl" * MAX_LABEL}" EXACT []')) == 2
    assert "left out 1 name(s) of over 1000 characters" in caplog.text


@pytest.mark.parametrize(
    "statements",
    [
        ':1 a skos:Concept ; rdfs:label "Maize" . :FAO rdfs:label "A publisher" .',
        ':1 a owl:Class ; rdfs:label "Maize" . :p a owl:ObjectProperty ; rdfs:label "part of" .',
        ':1 a :Crop ; rdfs:label "Maize" . :Crop rdfs:label "Crop"; rdfs:subClassOf skos:Concept .',
        ':1 skos:prefLabel "Maize" ; rdfs:label "Corn" .',
        ':1 skos:prefLabel "Maize" ; skos:inScheme :s . :s skos:prefLabel "Crops" .',
        ':1 skos:prefLabel "Maize" . :g a skos:Collection ; skos:prefLabel "Crops" .',
        ':1 skos:prefLabel "Maize" . :g skos:member :1 ; skos:prefLabel "Crops" .',
        ':1 skos:prefLabel "Maize" . :g a :G ; skos:prefLabel "Crops" .'
        ":G rdfs:subClassOf skos:Collection .",
    ],
)
def test_what_is_a_concept_in_rdf(read, statements):
    assert pairs(read("a.ttl", RDFS + statements)) == [("http://example.org/1", "Maize")]


@pytest.mark.parametrize(
    ("tag", "code"),
    [("deu", "de"), ("ger", "de"), ("pt-BR", "pt"), ("zh-Hans", "zh"), ("nob", "no"), ("sma",) * 2],
)
def test_language_tags(read, tag, code):
    for name, text in [
        ("a.ttl", f'{PREFIXES}:1 skos:prefLabel "Maize"@eng, "Mais"@{tag} .'),
        ("a.csv", f"uri,label_en,label_{tag},Term (old)\nurn:a,Maize,Mais,Corn\n"),
        ("a.csv", f"id,term,language\n1,Maize,EN\n1,Mais,{tag}\n"),
    ]:
        assert read(name, text)[0].preferred == (Label("Maize", "en"), Label("Mais", code))


@pytest.mark.parametrize("text", ["<urn:a>\tMaize\t1.1\n", "Notation\tTerm\n1.1\tMaize\n"])
def test_a_table_keeps_its_notation(read, text):
    assert read("a.tsv", text)[0].notation == "1.1"


def test_a_list_may_have_colons(read):
    assert len(read("a.txt", "Art: history\nArt: theory\nLaw: history\nLaw: theory\nUSA\n")) == 5


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("annif.tsv", "<urn:a>\tMaize\t1.1\n<urn:b>\tStress, physiological\n"),
        ("annif.txt", "<urn:a>\tMaize\n\n<urn:b>\tStress, physiological"),
        ("annif.csv", 'uri,notation,label_en\nurn:a,1,Maize\nurn:b,,"Stress, physiological"\n'),
        ("bare.csv", 'urn:a,Maize\nurn:b,"Stress, physiological"\n'),
        ("turned.tsv", "Term\tID\tNote\nMaize\turn:a\tx\nStress, physiological\turn:b\n"),
        ("excel.csv", "sep=;\nid;term\nurn:a;Maize\nurn:b;Stress, physiological\n"),
    ],
)
def test_tables_of_ids_and_terms(read, name, text):
    assert pairs(read(name, text)) == [("urn:a", "Maize"), ("urn:b", "Stress, physiological")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# mine\nMaize\n\n  Stress,  physiological \nMaize\n"),
        ("a.csv", 'Term\nMaize\n"Stress, physiological"\n'),
        ("a.csv", 'Maize\n"Stress, physiological"\n'),
        ("a.tsv", "Maize\nStress, physiological\n"),
        ("a.tsv", "label\nMaize\nStress, physiological\n"),
    ],
)
def test_a_term_with_no_id_is_its_own(read, name, text):
    assert pairs(read(name, text)) == [("Maize",) * 2, ("Stress, physiological",) * 2]


def test_annif_quotes_nothing(read):
    text = '<urn:a>\t"Lost" generation\n<urn:b>\t"The\t""Beats"""\n'
    assert pairs(read("a.tsv", text)) == [("urn:a", '"Lost" generation'), ("urn:b", 'The "Beats"')]


def test_no_term_is_taken_for_a_header(read):
    assert len(read("a.txt", "Label\nName\nTerm\n2,4-D\n")) == 4
    assert len(read("a.tsv", "<urn:a>\tlabel\n<urn:b>\tname\n")) == 2


def test_rows_with_one_id_are_one_concept(read):
    text = "id,term,lang,alt\n1,Maize,en,Corn|Mealies\n1,Maíz,es,\n2,Maize,en,\n"
    first, second = read("a.csv", text)
    assert first.labels_in("es") == ["Maíz"]
    assert first.labels_in("en") == first.labels_in("fr") == ["Maize", "Corn", "Mealies"]
    assert (second.id, second.labels_in("en")) == ("2", ["Maize"])


def test_a_concept_with_no_label_is_reported(read, caplog):
    assert read("a.ttl", TURTLE + ":4 a skos:Concept .") == CROPS
    assert "1 concept(s) with no preferred label, such as http://example.org/4" in caplog.text
    assert len(read("a.tsv", "<urn:a>\tMaize\n<urn:b>\t\t\n<urn:c>\tRice\n")) == 2
    assert "1 concept(s) with no preferred label, such as urn:b" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", "\n \n", "no concept"),
        ("empty.csv", "id,label\n", "no concept"),
        ("empty.ttl", PREFIXES, "no concept"),
        ("cut.ttl", TURTLE[:-20], "not valid Turtle"),
        ("prose.ttl", "Maize and cereals", "not valid Turtle"),
        ("cut.rdf", XML[: XML.index("<rdf:Description")], "not well-formed"),
        ("cut.rdf.gz", gzip.compress(XML.encode())[:-20], "cut short"),
        ("page.rdf", "<!DOCTYPE html><html><p>Not found</p></html>", "XML with the root <html>"),
        ("marc.txt", '<?xml version="1.0"?><!-- <a> --><m:collection/>', "root <collection>"),
        ("zthes.txt", "<Zthes>\n<term>Maize</term></Zthes>", "root <Zthes>"),
        ("marc.dat", "=LDR  00000nz  a2200000n  4500\n=150  $aMaize\n", "this is MARC"),
        ("owl.ofn", "Prefix(:=<urn:a>)\nOntology(\n)\n", "functional"),
        ("refs.txt", "TY  - JOUR\nTI  - Maize\nER  - \n", "fields such as 'TY  -'"),
        ("print.txt", "Corn\n  USE Maize\nMaize\n  UF Corn\n  BT Cereals\n", "fields such"),
        ("terms.txt", "- id: 1\n  name: Maize\n- id: 2\n  name: Rice\n", "fields such"),
        ("terms.yml", "- Maize\n- Rice\n", "unknown kind of .yml"),
        ("cut.bin", MESH_TEXT[:-9], "'Flour' has no UI"),
        ("cut.xml", MESH_XML[:-30], "not well-formed"),
        ("bad.obo", OBO + "synonym: corn", "line 27: the synonym"),
        ("file.rdf", '<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]><RDF>&e;</RDF>', "entity 'e'"),
        ("laughs.rdf", '<!DOCTYPE a [<!ENTITY e "x"><!ENTITY f "&e;&e;">]><RDF/>', "entity 'f'"),
        ("deep.rdf", RDF.format("<a>" * 200 + "</a>" * 200), "nested"),
        ("terms.json", '["Maize"]', "save it as"),
        ("terms.xlsx", b"PK\3\4" + bytes(200), "save it as"),
        ("columns.csv", "colour,size\nred,big\n", "no column of terms"),
        ("wide.csv", "id,label\n1,Maize\n2,Stress, physiological\n", "line 3: .* more than 2"),
        ("quote.csv", 'id,label\n1,"Maize\n2,Rice\n', "line 2: a quotation mark"),
        ("blank.csv", "term,note\nMaize,\n,tall\n", "line 3: the row has no term"),
        ("long.txt", "Maize\n" + "x" * (MAX_LABEL + 1), "line 2: .* limit"),
    ],
    ids=lambda value: value if "." in str(value)[-5:-2] else "",
)
def test_a_bad_file_is_refused_by_name(read, name, content, cause):
    with pytest.raises(ValueError, match=f"{re.escape(name)}: .*{cause}"):
        read(name, content)


TERMS = st.lists(st.from_regex(r"[a-zé中][a-z,;|'\"< ()-]{0,12}[a-z]", fullmatch=True), min_size=1)


@given(TERMS, st.sampled_from(["\t", ",", ";", "ttl", "rdf", "annif"]))
def test_any_terms_come_back(read, terms, form):
    rows = [(f"urn:{i}", " ".join(term.split())) for i, term in enumerate(terms)]
    if form == "ttl":
        text = PREFIXES + "".join(f"<{u}> skos:prefLabel {json.dumps(t)} .\n" for u, t in rows)
    elif form == "rdf":
        one = '<skos:Concept rdf:about="{}"><skos:prefLabel>{}</skos:prefLabel></skos:Concept>'
        text = RDF.format("".join(one.format(uri, escape(term)) for uri, term in rows))
    elif form == "annif":
        text = "".join(f"<{uri}>\t{term}\n" for uri, term in rows)
    else:
        csv.writer(table := io.StringIO(), delimiter=form).writerows([("id", "label"), *rows])
        text = table.getvalue()
    assert pairs(read("a.csv" if len(form) == 1 else "a", text)) == rows


@given(st.sampled_from([TURTLE, XML, TABLE, MESH_TEXT, MESH_XML, OBO]), st.data())
def test_damage_gives_concepts_or_a_message(read, text, data):
    at = data.draw(st.integers(0, len(text)))
    damaged = text[:at] + data.draw(st.text('<>"\t;,\n&@ \0=:[!', max_size=3)) + text[at + 2 :]
    try:
        assert all(concept.id and concept.preferred for concept in read("a.csv", damaged))
    except ValueError as error:
        assert "a.csv: " in str(error)


def test_a_real_thesaurus(shared):
    concepts = {c.id: c for c in read_concepts(shared / "data/vocabularies/stw.ttl.gz")}
    electronics = concepts["http://zbw.eu/stw/descriptor/10455-2"]
    assert electronics.labels_in("de") == ["Elektronik", "Mikroelektronik"]
    assert "http://zbw.eu/stw/descriptor/10454-4" not in concepts  # deprecated
    assert not any("thsys" in id for id in concepts)  # its groups
