"""The tags of each export."""

import re

from .parser import TaggedFormat


def _names(pairs: str) -> dict[str, str]:
    return dict(pair.strip().split(" ", 1) for pair in pairs.split(","))


RIS = TaggedFormat(
    "RIS",
    re.compile(
        r"([A-Z][A-Z0-9]{1,4}(?=  -)|(?:[A-Z][A-Z0-9]|DOI|PMID)(?=\s{1,2}[-–](?:\s|$)))\s+[-–] ?"
    ),
    *("TY", "ER"),
    titles=("TI", "T1", "CT", "BT"),
    translated_titles=("TT",),
    abstracts=("AB", "N2"),
    names={"CT": "Title"},
)
WEB_OF_SCIENCE = TaggedFormat(
    "Web of Science text",
    re.compile(r"([A-Z][A-Z0-9])(?:\s|$)"),
    *("PT", "ER"),
    translated_titles=("X1", "Y1", "Z1"),  # in the SciELO, Korean and Chinese indexes
    translated_abstracts=("X4", "Y4", "Z4"),
)
_MEDLINE_LINE = re.compile(r"(?=.{4}[-–]|ISSN |ISBN )([A-Z]{2,4})\s{0,2}[-–]")
MEDLINE = TaggedFormat(
    "MEDLINE", _MEDLINE_LINE, "PMID", titles=("TI", "BTI"), translated_titles=("TT",)
)
ERIC = TaggedFormat("ERIC", _MEDLINE_LINE, "OWN", names={"OID": "Document ID"})
OVID_NUMBER = r"<\d+\.? ?>"
OVID = TaggedFormat(  # its "Reprint/Medlars" export
    "Ovid text",
    re.compile(rf"((?={OVID_NUMBER}\s*$)<|[A-Z][A-Z0-9](?=  [-–]))(?:  [-–])?"),
    "<",
    names=_names("< Record, ID Keywords, UI Document ID, DE Descriptors, FA Authors, JN Journal"),
    source="SO",
)
OVID_LABELLED = TaggedFormat(  # a label has a line to itself, and its value is indented below
    "Ovid text",
    re.compile(
        rf"((?={OVID_NUMBER}\s*$)<|[A-Z][\w ()/&'-]{{1,60}}?(?=\s*$)|Link to [\w ]{{1,60}}(?=:)):?"
    ),
    "<",
    titles=("Title",),
    translated_titles=("Original Title",),
    abstracts=("Abstract",),
    names={
        "<": "Record",
        "Unique Identifier": "Document ID",
        "Authors Full Name": "Authors",
        "Authors": "Author",
        "Journal Name": "Journal",
        "Issue/Part": "Issue",
        "Keyword Heading": "Author Keywords",
        "Key Concepts": "Keywords",
        "Link to the Ovid Full Text or citation": "URL",
    },
    source="Source",
    dotted=("Author Keywords", "Keyword", "Keywords", "Key Concepts", "Accession Number"),
)
EBSCO = TaggedFormat(  # its "generic bibliographic management format"
    "EBSCO text",
    re.compile(r"(Record(?=: \d+\s*$)|[A-Z][A-Z0-9]{1,3}(?=[-–](?:\s|$)))[:–-]"),
    "TI",
    any_order=True,
    names=_names(
        "KP Keywords, JN Journal, PD Date, IS ISSN, IP Issue, VI Volume, SP Start page, "
        "AF Affiliation, DE Descriptors, ID Identifier, DT Document type, "
        "AN Accession number"
    ),
    source="SO",
)
EBSCO_LABELLED = TaggedFormat(  # as it saves and mails records
    "EBSCO text",
    re.compile(
        r"(Record(?=: \d+\s*$)|(?!(?:Background|Objectives?|Purpose|Aims?|Methods?|Design|Results?"
        r"|Findings|Discussion|Conclusions?):)[A-Z][\w ()/&-]{1,40}(?=:(?:\s|$))):"
    ),
    "Record",
    titles=("Title",),
    abstracts=("Abstract",),
    names={"Author-Supplied Keywords": "Author Keywords", "Author(s)": "Authors"},
    source="Source",
)
NOTEEXPRESS = TaggedFormat(
    "NoteExpress text",
    re.compile(r"\{([^{}]{1,40})\} ?[:：]"),
    "Reference Type",
    titles=("Title", "题名", "标题"),
    translated_titles=("Translated Title",),
    abstracts=("Abstract", "摘要"),
    names={"ISBN/ISSN": "ISSN", "作者": "Author", "来源": "Journal", "Source": "Venue"},
)
CNKI = TaggedFormat(  # its custom format, with tags such as "Title-题名:"
    "CNKI text",
    re.compile(r"([A-Z][A-Za-z]{1,20})-(?:[\u4e00-\u9fff]{1,9}|\1)[:：]"),
    "SrcDatabase",
    any_order=True,
    titles=("Title",),
    abstracts=("Summary",),
    names=_names("Source Journal, PubTime Date, Period Issue, PageCount Pages"),
)
COCHRANE = TaggedFormat(
    "Cochrane Library text",
    re.compile(r"(Record(?= #\d)|[A-Z]{2,3}(?=:(?:\s|$))):?"),
    "Record",
    names={"ID": "Document ID", "NO": "Issue", "US": "URL"},
)
REFWORKS = TaggedFormat(
    "RefWorks text",
    re.compile(r"([A-Z][A-Z0-9]|vo)(?: |$)"),
    "RT",
    titles=("T1",),
    translated_titles=("OT",),
    names={"OT": "Original title", "vo": "VO", "RT": "Reference type", "LK": "URL", "OP": "EP"},
)
ENDNOTE = TaggedFormat(
    "EndNote text",
    re.compile(r"(%[!-~])(?: |$)"),
    "%0",
    any_order=True,
    titles=("%T",),
    translated_titles=("%Q",),
    abstracts=("%X",),
    names=_names(
        "%0 Reference type, %A Authors, %T Title, %X Abstract, %K Keywords, %D Year, %8 Date, "
        "%R DOI, %J Journal, %B Secondary title, %V Volume, %N Issue, %P Pages, %I Publisher, "
        "%C Place, %U URL, %@ ISSN, %E Editors, %G Language, %M Accession number, %Z Notes"
    ),
)
