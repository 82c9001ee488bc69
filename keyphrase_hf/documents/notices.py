"""Drops what publishers and databases add around a title or an abstract."""

import re

from .cleaning import clean_text

_NO_ABSTRACT = re.compile(
    r"[\[(]?(?:no abstract(?: is)?(?: available| provided| found)?|abstract (?:not |un)available"
    r"|not available|n/a|none)\.?[\])]?\.?"
)
_LANGUAGES = (
    "Arabic|Bulgarian|Chinese|Croatian|Czech|Danish|Dutch|English|Finnish|French|German|Greek"
    "|Hebrew|Hungarian|Italian|Japanese|Korean|Norwegian|Persian|Polish|Portuguese|Romanian|Russian"
    "|Serbian|Slovak|Slovene|Spanish|Swedish|Thai|Turkish|Ukrainian"
)
_TITLE_NOTES = re.compile(  # Ovid's and Embase's, which would pass for keyphrases
    rf"(?: \[(?:(?:Article )?[Ii]n )?(?:(?:{_LANGUAGES})(?:, )?|Review|\d{{1,4}} refs){{1,3}}\]\.?)"
    "{1,3}$"
)
_NOTICE_LENGTH = 400  # Springer's and Wiley's come close
_YEAR = r"(?:19|20)\d\d"
# A year and then its holder, where "(c) 2020, with no rain" goes on as a sentence.
_HELD = rf"{_YEAR}(?:[-–]\d+)?[,.]?(?:\ ?$|\ ?(?:by\b|the\ (?:author|[A-Z])|[^a-z\s\d,.]))"
_NOTICE = re.compile(
    rf"""[.!?…)\]"”。]\s*+(?=[©Ⓒⓒ(CPTA12])(
        (?:(?:Crown\ )?(?:Copyright|COPYRIGHT):?\ ?)?
            (?: [©Ⓒⓒ](?![,)]|\ (?!by\ |the\ )[a-z])  # not a product's name in mid-sentence
              | \([Cc]\),?\ ?{_HELD} )
      | (?<=[.!?]\ )(?:Crown\ )?Copyright:?\ (?:{_HELD}|\([Cc]\)|(?:is\ )?held\ by)
      | {_YEAR},?\ (?:Published\ by|Elsevier|IEEE\.|ACM\.|Springer|John\ Wiley|Wiley|The\ Author)
      | Published\ by\ Elsevier
      | (?:This\ article\ is\ protected\ by\ copyright\.\ )?All\ rights\ reserved\.?$
    )""",
    re.VERBOSE,
)
_ENUMERATED = re.compile(rf"\(b\),? ?{_YEAR}")
_OPENING_NOTICE = re.compile(r"(?:Copyright )?©")  # where it ends cannot be told
_BARE_NOTICE = re.compile(rf"(?<!Copyright) ((?:Copyright )?© ?{_YEAR})")  # after no full stop
# EBSCO's, ProQuest's and the APA's, which may be long and need no full stop before them.
_DATABASE_NOTICE_LENGTH = 1200
_DATABASE_NOTICE = re.compile(
    r"Copyright of .{1,300}? is the property of "
    r"|\[(?:ABSTRACT FROM [A-Z]+|PUBLICATION ABSTRACT|Copyright[ :&][^\]]{1,200})\]"
    r"|\(Psyc(?:INFO|Info|EXTRA|ARTICLES) Database Record"
    r"|Reprinted by permission of the publisher|Adapted from the source document\.$"
)
_HEADING = re.compile(
    r"(?:ABSTRACT|Abstract|RESUMO|Resumo|RESUMEN|Resumen|RÉSUMÉ|Résumé|Zusammenfassung)"
    r"(?P<mark> ?[:.—–](?!\.)| -(?= )|\n)?\s{0,9}+(?P<next>[^\sa-z]\S{0,40})(?: (?P<after>\S))?"
)
_OPENER = re.compile(
    r"(?:The|This|These|We|In|An?|Our|It|To|Background|Introduction|Objectives?|Purpose|Aims?)\b"
    r"|.*:",
    re.IGNORECASE,
)


def clean_title(text: str) -> str:
    title = clean_text(text)
    return _TITLE_NOTES.sub("", title) if "[" in title else title


def clean_abstract(text: str, title: str = "") -> str:
    """Plain text without its heading, a closing notice, or a placeholder for no abstract."""
    text = _without_heading(clean_text(text), title)
    if notice := _DATABASE_NOTICE.search(text, max(len(text) - _DATABASE_NOTICE_LENGTH, 0)):
        text = text[: notice.start()].rstrip()
    start = max(len(text) - _NOTICE_LENGTH, 0)
    if not _OPENING_NOTICE.match(text):
        for notice in _NOTICE.finditer(text, start):
            if not (notice[1].startswith("(c)") and _ENUMERATED.search(text, 0, notice.end())):
                text = text[: notice.start(1)].rstrip()
                break
    if "©" in text and (notice := _BARE_NOTICE.search(text, start)):
        text = text[: notice.start(1)].rstrip()
    return "" if len(text) < 40 and _NO_ABSTRACT.fullmatch(text.lower()) else text


def _without_heading(text: str, title: str) -> str:
    """The first word of "Abstract State Machines are" or "Abstract shapes held" is no heading."""
    if not (found := _HEADING.match(text)):
        return text
    word, rest = text[: found.start("next")].strip(), text[found.start("next") :]
    if found["mark"] or _OPENER.match(found["next"]):
        return rest
    if word.isupper():
        return text if rest[:60].isupper() else rest
    is_term = f"{word} {found['next']}".lower().rstrip(",.") in f"{title} {rest}".lower()
    return text if is_term or (found["after"] or "").isupper() or rest[0].islower() else rest
