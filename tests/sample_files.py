"""One made-up study, as each export and manuscript format would hold it."""

# ruff: noqa: E501

import io
import json
import textwrap
import zlib

TITLE = "Moss cover on slate roofs"
ABSTRACT = "We surveyed 64 slate roofs over three winters. Moss cover doubled on the north slopes."
KEYWORDS = ["moss cover", "slate roofs"]
YEAR, DOI = 2011, "10.5555/moss.1"
BODY = "Copper flashing was fitted to half of the roofs, and the moss fell back beneath it."
CITED = "Weaver A. Lichens of the quarry. 1999."


def _json(value):
    return json.dumps(value, indent=1)


def _positions(text):
    words = text.split()
    return {word: [at for at, other in enumerate(words) if other == word] for word in words}


def xls(rows):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("savedrecs")
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell)
    book.save(content := io.BytesIO())
    return content.getvalue()


JATS_FRONT = f"""<front><article-meta><article-id pub-id-type="doi">{DOI}</article-id>
<title-group><article-title>Moss cover on <italic>slate</italic>&nbsp;roofs<xref>*</xref>
</article-title></title-group><pub-date><year>{YEAR}</year></pub-date>
<abstract abstract-type="teaser"><p>Moss!</p></abstract>
<abstract><title>Abstract</title><p>{ABSTRACT}</p></abstract>
<kwd-group kwd-group-type="abbreviations"><kwd>N north</kwd></kwd-group>
<kwd-group><kwd>moss cover</kwd><kwd>slate roofs</kwd></kwd-group></article-meta></front>"""
_TABLE = [
    ["Article Title", "Abstract", "Author Keywords", "Publication Year", "DOI"],
    [TITLE, ABSTRACT, "; ".join(KEYWORDS), YEAR, DOI],
]
_CELLS = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in _TABLE)

_RULE = "_" * 60
_DATACITE = f"""<resource xmlns="http://datacite.org/schema/kernel-4">
<identifier identifierType="DOI">{DOI}</identifier><creators><creator><creatorName>Roe, Jo
</creatorName></creator><creator><creatorName>Poe, Al</creatorName></creator></creators>
<titles><title titleType="AlternativeTitle">MCSR</title><title xml:lang="en">{TITLE}</title></titles>
<publicationYear>{YEAR}</publicationYear><resourceType resourceTypeGeneral="JournalArticle"/>
<subjects><subject>moss cover</subject><subject xml:lang="en">slate roofs</subject>
<subject xml:lang="de">Moos</subject><subject subjectScheme="DDC">580 Plants</subject></subjects>
<descriptions><description descriptionType="SeriesInformation">Roofs 9</description>
<description descriptionType="Abstract" xml:lang="de">Moos wächst.</description>
<description descriptionType="Abstract" xml:lang="en">{ABSTRACT.replace(". ", ".<br/>")}</description>
</descriptions><relatedItems><relatedItem relationType="IsPublishedIn"><titles><title>Roof Science
</title></titles><volume>9</volume><issue>2</issue><firstPage>20</firstPage><lastPage>31</lastPage>
</relatedItem></relatedItems></resource>"""


def _marc(tag, indicators="  ", **codes):
    parts = "".join(f'<m:subfield code="{c[-1]}">{text}</m:subfield>' for c, text in codes.items())
    return f'<m:datafield tag="{tag}" ind1="{indicators[0]}" ind2="{indicators[1]}">{parts}</m:datafield>\n'


def oai(*records):
    """A harvest, which also has a withdrawn record."""
    header = "<header><identifier>oai:x:1</identifier><datestamp>2024-05-06</datestamp></header>"
    body = "".join(f"<record>{header}<metadata>{record}</metadata></record>" for record in records)
    return (
        '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>'
        f'<record><header status="deleted"/></record>{body}'
        "<resumptionToken>next</resumptionToken></ListRecords></OAI-PMH>"
    )


def _wrapped(text, indent=""):
    return textwrap.fill(text, 50, subsequent_indent=indent)


MARC = (
    '<m:record xmlns:m="http://www.loc.gov/MARC21/slim"><m:leader>00000nab a22</m:leader>'
    '<m:controlfield tag="008">240506s2011    xx</m:controlfield>'
    + _marc("024", "7 ", a=DOI, _2="doi")
    + _marc("100", "1 ", a="Roe, Jo,", e="author.")
    + _marc("245", "10", a=TITLE, h="[electronic resource] /", c="Jo Roe.")
    + _marc("520", "3 ", a=ABSTRACT)
    + _marc("650", " 0", a="Bryophytes.")
    + _marc("653", a="moss cover", _a="slate roofs.")
    + _marc("700", "1 ", a="Poe, Al.")
    + _marc("700", "1 ", a="Doe, Di,", e="degree supervisor.")
    + _marc("773", "0 ", t="Roof Science.", g="Vol. 9, no. 2 (2011), p. 20-31")
    + "</m:record>"
)
MODS = f"""<mods xmlns="http://www.loc.gov/mods/v3"><titleInfo type="abbreviated"><title>Moss</title>
</titleInfo><titleInfo><nonSort>Moss </nonSort><title>{TITLE[5:]}</title></titleInfo>
<name><namePart type="given">Jo</namePart><namePart type="family">Roe</namePart></name>
<name><namePart>Poe, Al</namePart><namePart type="date">1970-</namePart><role><roleTerm>aut</roleTerm>
</role></name><name><namePart>Doe, Di</namePart><role><roleTerm>advisor</roleTerm></role></name>
<originInfo><dateIssued>{YEAR}-05</dateIssued></originInfo><genre>article</genre>
<abstract>{ABSTRACT}</abstract><subject authority="lcsh"><topic>Bryophytes</topic></subject>
<subject><topic>moss cover</topic><topic>slate roofs</topic></subject>
<relatedItem type="host"><titleInfo><title>Roof Science</title></titleInfo><part>
<detail type="volume"><number>9</number></detail><detail type="issue"><number>2</number></detail>
<extent><start>20</start><end>31</end></extent></part></relatedItem>
<identifier type="doi">{DOI}</identifier></mods>"""

# These also say: by Jo Roe and Al Poe, in Roof Science 9(2), pages 20 to 31.
CITED_EXPORTS = {
    "proquest.txt": f"{_RULE}\n\nReport Information from ProQuest\nMay 06 2024\n{_RULE}\n\n"
    f"Table of contents\n\n1. {TITLE}\n\n{_RULE}\n\nDocument 1 of 1\n\n{TITLE}\n\n"
    f"Author: Roe, Jo; Poe, Al\n\nhttp://example.org/docview/7\n\nAbstract: {_wrapped(ABSTRACT)}\n\n"
    "Links: http://example.org/find\n\nFull text: Not available.\n\nSubject: Bryophytes\n\n"
    "Identifier / keyword: moss cover; slate roofs\n\nPublication title: Roof Science\n\n"
    f"Volume: 9\n\nIssue: 2\n\nPages: 20-31\n\nPublication year: {YEAR}\n\nDOI: {DOI}\n\n"
    f"{_RULE}\n\nBibliography\nCitation style: APA\n\nRoe, J. (2011). Moss.\n\n{_RULE}\n"
    "Contact ProQuest\nCopyright 2024 ProQuest LLC.\n\n",
    "ebsco.txt": f"TI- {TITLE}\nAU- Roe, Jo\nAF- Slate College\nAU- Poe, Al\nJN- Roof Science\n"
    f"SO- Roof Science; May{YEAR}, Vol. 9 Issue 2, p20-31, 12p\nIS- 0000-0000\nDE- Bryophytes\n"
    f"KW- moss cover\nKW- slate roofs\nDO- {DOI}\nAB- {_wrapped(ABSTRACT)} [ABSTRACT FROM AUTHOR]\n\n",
    "ebsco-saved.txt": f"Record: 1\nTitle:\n\t{TITLE}\nAuthors:\n\tRoe, Jo\n\tPoe, Al\n"
    f"Source:\n\tRoof Science. May{YEAR}, Vol. 9 Issue 2, p20-31. 12p.\n"
    "Subject Terms:\n\t*BRYOPHYTES\nAuthor-Supplied Keywords:\n\tmoss cover\n\tslate roofs\n"
    f"Abstract:\n\t{ABSTRACT}\nDOI:\n\t{DOI}\n\n",
    "ovid-labelled.txt": "Database: Ovid MEDLINE(R) <1946 to 2024>\nSearch Strategy:\n1 moss (1)\n\n"
    f"<1>\nUnique Identifier\n  7\nTitle\n  {TITLE}\nSource\n  Roof Science. 9(2):20-31, {YEAR} May.\n"
    "Authors\n  Roe J; Poe A\nAuthors Full Name\n  Roe, Jo; Poe, Al\nMeSH Subject Headings\n"
    f"    *Bryophyta\nKeyword Heading\n    moss cover\n    slate roofs\nAbstract\n  {_wrapped(ABSTRACT, '  ')}\n"
    f"Digital Object Identifier\n  https://dx.doi.org/{DOI}\n"
    "Link to the Ovid Full Text or citation: \nhttps://example.org/7\n\n",
    "noteexpress.txt": f"{{Reference Type}}: Journal Article\n{{Title}}:{TITLE}\n"
    f"{{Author}}: Roe, Jo;Poe, Al;\n{{Journal}}: Roof Science\n{{Year}}: {YEAR}\n{{Volume}}: 9\n"
    "{Issue}: 2\n{Pages}: 20-31\n{Keywords}: moss cover;;slate roofs\n"
    f"{{Abstract}}: {_wrapped(ABSTRACT)}\n{{DOI}}: {DOI}\n\n",
    "cnki.txt": f"SrcDatabase-来源库: 期刊\nTitle-题名: {TITLE}\nAuthor-作者: Roe, Jo;Poe, Al;\n"
    f"Source-文献来源: Roof Science\nKeyword-关键词: moss cover;;slate roofs\nSummary-摘要: {ABSTRACT}\n"
    f"PubTime-发表时间: {YEAR}-05-01\nVolume-卷: 9\nPeriod-期: 2\nPageCount-页码: 20-31\nDOI-DOI: {DOI}\n\n",
    "marc.xml": f'<collection xmlns="http://www.loc.gov/MARC21/slim">{MARC}</collection>',
    "marc-harvest.xml": oai(MARC),
    "mods.xml": f"<modsCollection>{MODS}</modsCollection>",
    "mods-sru.xml": "<s:searchRetrieveResponse xmlns:s='urn:sru'><s:records><s:record>"
    f"<s:recordData>{MODS}</s:recordData></s:record></s:records></s:searchRetrieveResponse>",
    "datacite.xml": _DATACITE,
    "datacite-harvest.xml": oai(f"<oai_datacite><payload>{_DATACITE}</payload></oai_datacite>"),
    "datacite.json": _json(
        {
            "data": [
                {
                    "id": DOI,
                    "attributes": {
                        "doi": DOI,
                        "creators": [{"name": "Roe, Jo"}, {"name": "Poe, Al"}],
                        "titles": [{"title": TITLE, "titleType": None}],
                        "publicationYear": YEAR,
                        "subjects": [{"subject": s} for s in (*KEYWORDS, "FOS: Biology")],
                        "descriptions": [{"description": ABSTRACT, "descriptionType": "Abstract"}],
                        "container": {"title": "Roof Science", "volume": "9", "issue": "2"}
                        | {"firstPage": "20", "lastPage": "31"},
                    },
                }
            ],
            "meta": {"total": 1},
        }
    ),
    "journal-harvest.xml": oai(
        f"<dc><title xml:lang='en-US'>{TITLE}</title><title xml:lang='fi-FI'>Sammal</title>"
        "<creator>Roe, Jo</creator><creator>Poe, Al</creator><subject xml:lang='fi-FI'>sammal</subject>"
        "<subject xml:lang='en-US'>moss cover; slate roofs</subject>"
        "<description xml:lang='fi-FI'>Tutkimme liuskekattojen sammalta kolmen talven ajan.</description>"
        f"<description xml:lang='en-US'>{ABSTRACT}</description><date>{YEAR}-05-01</date>"
        f"<identifier>https://example.org/7</identifier><identifier>{DOI}</identifier>"
        f"<source>Roof Science; Vol. 9 No. 2 ({YEAR}); 20-31</source><source>0000-0000</source></dc>"
    ),
    "europe-pmc.json": _json(
        {
            "hitCount": 1,
            "resultList": {
                "result": [
                    {
                        "id": "7",
                        "source": "MED",
                        "doi": DOI,
                        "title": TITLE,
                        "authorString": "Roe J, Poe A.",
                        "authorList": {
                            "author": [
                                {"fullName": "Roe J", "firstName": "Jo", "lastName": "Roe"},
                                {"fullName": "Poe A", "firstName": "Al", "lastName": "Poe"},
                            ]
                        },
                        "journalInfo": {"volume": "9", "issue": "2"}
                        | {"journal": {"title": "Roof Science"}},
                        "pubYear": str(YEAR),
                        "pageInfo": "20-31",
                        "abstractText": ABSTRACT,
                        "keywordList": {"keyword": KEYWORDS},
                    }
                ]
            },
        }
    ),
}
SUBTITLES = {
    "talk.srt": "1\n00:00:01,000 --> 00:00:04,000\n{\\an8}<i>We surveyed</i>\n64\n\n"
    "2\n00:00:04,000 --> 00:00:05,000\n[wind howling]\n\n"
    "3\n00:00:05,000 --> 00:00:09,000 X1:9\nslate roofs over three winters.\n"
    "- Moss cover doubled on the north slopes.\n",
    "meeting.vtt": "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:04.000\n"
    "Jo Roe: We surveyed 64 slate roofs\n\nNOTE a remark\non two lines\n\nf3a/9-0\n"
    "00:04.000 --> 00:06.000 align:start\nJo Roe: over three winters.\n\n"
    "00:07.000 --> 00:09.000\n<v Al Poe>Moss cover&nbsp;doubled on the north slopes.</v>\n",
    "rolling.vtt": "WEBVTT\nKind: captions\nLanguage: en\n\n00:00:00.000 --> 00:00:02.000\n \n"
    "We<00:00:00.500><c> surveyed</c><c> 64 slate roofs</c>\n\n00:00:02.000 --> 00:00:02.010\n"
    "We surveyed 64 slate roofs\n \n\n00:00:02.010 --> 00:00:04.000\nWe surveyed 64 slate roofs\n"
    "over<c> three</c>\n\n00:00:04.000 --> 00:00:05.000\nover three winters.\n\n"
    "00:00:05.000 --> 00:00:07.000\nover three winters.\nMoss cover doubled on the north slopes.\n",
}

# Each name with its content. In those named "bare", the authors' keywords have no place.
EXPORTS = {
    "endnote.enw": f"%0 Journal Article\n%A Roe, J.\n%T {TITLE}\n%D {YEAR}\n%R {DOI}\n"
    f"%K moss cover\nslate roofs\n%X {ABSTRACT}\n\n",
    "refer.txt": f"%T {TITLE}\n%0 Journal Article\n%D {YEAR}\n%R {DOI}\n%K moss cover\n"
    f"%K slate roofs\n%X {ABSTRACT}\n\n\n",
    "refworks.txt": f"RT Journal Article\nSR 1\nT1 {TITLE}\nYR {YEAR}\nvo \n"
    f"K1 moss cover;slate roofs\nAB {ABSTRACT}\nDO {DOI}\n\n",
    "bare-cochrane.txt": f"Record #1 of 2\nID: CD1\nTI: {TITLE}\nYR: {YEAR}\n"
    f"KY: Humans[checkword]\nDOI: {DOI}\nAB: {ABSTRACT}\n\n",
    "eric.nbib": f"\nOWN - ERIC\nTI  - {TITLE}\nOT  - moss cover\nOT  - slate roofs\n"
    f"AID - http://dx.doi.org/{DOI}\nDP  - {YEAR}\nAB  - {ABSTRACT}\nISSN - ISSN-0000-0000\n",
    "ovid.ris": f"1. \nTY  - JOUR\nT1  - {TITLE}\nY1  - {YEAR}//\nN2  - {ABSTRACT}\n"
    f"KW  - *moss cover\nKW  - slate roofs\nDO  - https://dx.doi.org/{DOI}\nER  -\nNL  - J\n\n"
    "Link to the Ovid Full Text or citation: https://example.org\n\n",
    "ovid.txt": f"Database: Embase\nSearch Strategy:\n1 moss (2)\n\n<1>\nUI  - 7\nTI  - {TITLE}\n"
    f"AB  - {ABSTRACT}\nKW  - moss cover\nKW  - slate roofs\nDO  - {DOI}\nYR  - {YEAR}\n\n",
    "ebsco.ris": f"ID  - 1\nTY  - JOUR\nT1  - {TITLE}\nY1  - {YEAR}/08//\n"
    f"AB  - ABSTRACT {ABSTRACT} [ABSTRACT FROM AUTHOR]\nAB  - Copyright of Roofs is the property "
    f"of Example Press and its content may not be copied. {'Nor may it be sent on. ' * 20}\n"
    f"KW  - moss cover\nKW  - slate roofs\nDO  - {DOI}\nER  - \n\n",
    "biblatex.bib": f"@set{{s, entryset={{a}}}}\n@xdata{{x, publisher={{P}}}}\n@article{{a,\n"
    f"title={{{TITLE}}}, date={{{YEAR}-05}}, doi={{{DOI}}}, abstract={{{ABSTRACT}}},\n"
    "keywords={moss cover, slate roofs}}\n",
    "endnote.xml": "<xml><records><record><titles><title><style>Moss cover on </style>"
    f"<style face='italic'>slate roofs</style></title></titles><dates><year>{YEAR}</year></dates>"
    "<keywords><keyword>moss cover</keyword><keyword>slate roofs</keyword></keywords>"
    f"<electronic-resource-num>{DOI}</electronic-resource-num><abstract>{ABSTRACT}</abstract>"
    "</record></records></xml>",
    "bare-arxiv.xml": '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:a="urn:arxiv">'
    f"<title>Query</title><entry><title>{TITLE}</title><updated>2025-01-01</updated>"
    f"<published>{YEAR}-03-26T22:06:08Z</published><summary>{ABSTRACT}</summary>"
    f"<category term='cs.DS'/><a:doi>{DOI}</a:doi></entry></feed>",
    "oai.xml": '<OAI-PMH xmlns="urn:oai"><ListRecords><record><metadata><dc xmlns="urn:dc">'
    f"<title>{TITLE}</title><description>{ABSTRACT}</description><date>{YEAR}</date>"
    f"<subject>moss cover</subject><subject>slate roofs</subject><identifier>doi:{DOI}</identifier>"
    "</dc></metadata></record></ListRecords></OAI-PMH>",
    "pmc.xml": f"<pmc-articleset><article>{JATS_FRONT}<body><p>{BODY}</p></body></article>"
    "</pmc-articleset>",
    "bare-openalex.json": _json(
        {
            "meta": {"count": 1},
            "results": [
                {
                    "doi": f"https://doi.org/{DOI}",
                    "display_name": TITLE,
                    "publication_year": YEAR,
                    "keywords": [{"display_name": "Biology"}],
                    "abstract_inverted_index": _positions(ABSTRACT),
                }
            ],
        }
    ),
    "bare-crossref.json": _json(
        {
            "status": "ok",
            "message": {
                "DOI": DOI,
                "type": "journal-article",
                "title": [TITLE],
                "abstract": f"<jats:title>Abstract</jats:title><jats:p>{ABSTRACT}</jats:p>",
                "issued": {"date-parts": [[YEAR, 6]]},
                "reference": [{"article-title": CITED}],
            },
        }
    ),
    "zotero.json": _json(
        [
            {"key": "B", "data": {"itemType": "attachment", "title": "PDF"}},
            {
                "key": "A",
                "data": {
                    "itemType": "journalArticle",
                    "title": TITLE,
                    "abstractNote": ABSTRACT,
                    "date": f"{YEAR}-07-14",
                    "DOI": DOI,
                    "tags": [*({"tag": tag} for tag in KEYWORDS), {"tag": "Auto", "type": 1}],
                },
            },
        ]
    ),
    **CITED_EXPORTS,
    "dspace.csv": "id,dc.contributor.author,dc.date.accessioned,dc.date.issued[],dc.description[en],"
    "dc.description.abstract[],dc.description.abstract[en_US],dc.identifier.uri,dc.subject[en_US],"
    "dc.subject[es],dc.title,dc.title[en_US]\n"
    f"7,Roe||Poe,2024-05-06T10:11:12Z,{YEAR},Thesis,,{ABSTRACT},"
    f"http://example.org/7||https://doi.org/{DOI},moss cover||slate roofs,musgo,,{TITLE}\n",
    "ebsco.xml": f"<records><rec><header><controlInfo><pubinfo><dt year='{YEAR}'/></pubinfo><artinfo>"
    f"<ui type='doi'>{DOI}</ui><tig><atl>{TITLE}</atl></tig><keyword>moss cover</keyword>"
    f"<keyword>slate roofs</keyword><ab>{ABSTRACT}</ab></artinfo></controlInfo></header></rec></records>",
    "bare-arxiv-harvest.xml": oai(
        f"<arXiv><id>1105.1</id><created>{YEAR}-05-01</created><updated>2024-01-01</updated>"
        f"<title>{TITLE}</title><comments>12 pages</comments><doi>{DOI}</doi>"
        f"<abstract>{ABSTRACT}</abstract></arXiv>"
    ),
    "savedrecs.xls": xls(_TABLE),
    "web-table.xls": f"<html><body><table>{_CELLS}</table></body></html>",
}


def pdf(*pages, stream=None, trailer=""):
    """Each page is a list of (x, y, size, text), drawn in that order."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1"]
    objects[2] += b"/BaseFont/Helvetica/Encoding<</Differences[1/fi]>>>>"
    for page in pages:
        lines = (f"BT/F {size} Tf {x} {y} Td({text})Tj ET" for x, y, size, text in page)
        content = stream or zlib.compress("\n".join(lines).replace("ﬁ", "\1").encode())
        objects += [
            b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(content), content),
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 1),
        ]
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    objects[1] = b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages))
    content, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    end = f"trailer<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{len(content)}\n%%EOF"
    return content + b"xref\n0 %d\n%s%s" % (size, table, end.encode())


def column(x, y, text, width=45, size=10):
    lines = text.split("\n") if "\n" in text else textwrap.wrap(text, width)
    return [(x, y - 12 * number, size, line) for number, line in enumerate(lines)]


def docx(*paragraphs):
    """Each is a text and its style."""
    from docx import Document

    document = Document()
    for text, style in paragraphs:
        document.add_paragraph(text, style)
    document.save(content := io.BytesIO())
    return content.getvalue()


MANUSCRIPTS = {
    "paper.pdf": pdf(
        [
            (50, 770, 20, "Journal of Roofs"),
            (50, 730, 16, TITLE),
            (50, 710, 11, "Jo Roe1 and Al Poe2"),
            (50, 680, 10, "Abstract"),
            *column(50, 668, ABSTRACT, 60),
            (50, 640, 10, "Keywords: moss cover, slate roofs"),
            (50, 610, 12, "Introduction"),
            *column(50, 590, BODY.replace("fi", "ﬁ")),
            (50, 60, 8, "* Corresponding author: jo@example.org"),
            (50, 30, 8, "Roe and Poe, page 1"),
        ],
        [(50, 730, 12, "References"), (50, 710, 9, CITED), (50, 30, 8, "Roe and Poe, page 2")],
    ),
    "paper.docx": docx(
        (TITLE, "Title"),
        ("Jo Roe and Al Poe", None),
        (f"Abstract: {ABSTRACT}", None),
        ("Key words: moss cover; slate roofs.", None),
        ("Introduction", "Heading 1"),
        (BODY, None),
        ("Figure 1. A roof.", "Caption"),
        ("References", None),
        (CITED, None),
    ),
    "paper.html": f"""<!DOCTYPE html><html><head><title>{TITLE} | Roofs Weekly</title>
<script>var moss;</script></head><body class="has-sidebar"><nav><a href="/">Home</a></nav>
<div class="cookie-note">We use cookies.</div><article><h1>{TITLE}</h1><p>Jo Roe and Al Poe</p>
<div class="abstract"><p>{ABSTRACT}</p></div><h3>Keywords</h3><ul><li>moss cover<li>slate roofs</ul>
<h2>Introduction</h2><p>{BODY}<sup><a href="#r1">1</a></sup></p><img src="http://127.0.0.1:9/a">
<h2>References</h2><ol><li>{CITED}</ol></article><footer>All about us</footer></body></html>""",
    "paper.xml": f"""<?xml version="1.0"?><!DOCTYPE article SYSTEM "JATS.dtd"><article>{JATS_FRONT}
<body><sec><title>Introduction</title><p>{BODY} [<xref ref-type="bibr">1</xref>]<fig><caption><p>A
roof.</p></caption></fig></p></sec></body><back><ref-list><ref>{CITED}</ref></ref-list></back>
</article>""",
    "paper.tex": rf"""% A comment
\documentclass[12pt]{{elsarticle}}\usepackage{{url}}
\newcommand{{\on}}[2][Moss]{{#1 cover on #2}}
\def\be{{\begin{{equation}}}}\def\ee{{\end{{equation}}}}
\begin{{document}}\begin{{frontmatter}}\title{{\on{{\emph{{slate}}~roofs}}\thanks{{Funded.}}}}
\author{{Jo Roe}}\received{{May}}\begin{{abstract}}{ABSTRACT}\end{{abstract}}
\begin{{keyword}}moss cover \sep slate roofs \PACS 1.2 \end{{keyword}}\end{{frontmatter}}
\section*{{Introduction}}\label{{intro}} {BODY[:-1]}~\citep[p.~2]{{weaver}}. % not this
\begin{{figure}}\be x \ee\caption{{A roof.}}\end{{figure}}\iffalse Nor this. \fi
\begin{{thebibliography}}{{9}}\bibitem{{weaver}}{CITED}\end{{thebibliography}}\end{{document}}""",
    "paper.md": f"""# {TITLE}\n\nJo Roe and Al Poe\n\n## Abstract\n\n{ABSTRACT}
**Keywords:** moss cover, *slate roofs*\n\n## Introduction {{#intro}}\n\n{BODY} [@weaver]\n
```r\nplot(moss)\n```\n\n## References\n\n1. {CITED}\n""",
    "paper.qmd": f"""---\ntitle: "{TITLE}"\nabstract: |\n  {ABSTRACT}
keywords: [moss cover, slate roofs]\n---\n\n# Introduction\n\n{BODY}\n\n$$\\frac{{a}}{{b}}$$\n""",
}
