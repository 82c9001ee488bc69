"""MODS, the Library of Congress's Metadata Object Description Schema."""

from typing import Any
from xml.etree.ElementTree import Element

from keyphrase_hf.documents.formats.placed_rows import text_cells

from .elements import first_text, language, tagged_texts, texts

_HOST = "relatedItem[@type='host']"
_DETAILS = {  # each column with the paths of its value
    "Year": "originInfo/dateIssued originInfo/copyrightDate part/date HOST/part/date "
    "HOST/originInfo/dateIssued originInfo/dateCreated",
    "DOI": "identifier[@type='doi'] identifier[@type='DOI']",
    "Journal": "HOST/titleInfo/title",
    "Volume": "part/detail[@type='volume']/number HOST/part/detail[@type='volume']/number",
    "Issue": "part/detail[@type='issue']/number HOST/part/detail[@type='issue']/number",
    "Start page": "part/extent/start HOST/part/extent/start part/detail[@type='page']/number",
    "End page": "part/extent/end HOST/part/extent/end",
    "Publisher": "originInfo/publisher HOST/originInfo/publisher",
    "ISSN": "identifier[@type='issn'] HOST/identifier[@type='issn']",
    "Type": "genre HOST/genre",
    "URL": "location/url identifier[@type='uri'] identifier[@type='hdl']",
}
_FREE = {"", "local", "keyword", "keywords", "author", "none"}  # as a subject's authority


def row(record: Element) -> dict[str, Any]:
    infos = record.findall("{*}titleInfo")
    infos.sort(key=lambda info: (info.get("usage") != "primary", "type" in info.attrib))
    infos[1:] = [
        info for info in infos[1:] if info.get("type") in {None, "translated"} or language(info)
    ]
    keywords, subjects = [], []
    for subject in record.iterfind("{*}subject"):
        for topic in subject.iterfind("{*}topic"):
            terms = tagged_texts(topic, ".")
            if topic.get("authority", subject.get("authority", "")).lower() in _FREE:
                keywords += [(tag or language(subject), term) for tag, term in terms]
            else:
                subjects += [term for _, term in terms]
    titles = [(language(info), _title(info)) for info in infos]
    return {
        **text_cells(titles, tagged_texts(record, "{*}abstract"), keywords),
        "Subjects": "; ".join(subjects),
        "Authors": [_name(name) for name in record.iterfind("{*}name") if _is_author(name)],
        **{
            name: first_text(record, *map(_path, paths.split())) for name, paths in _DETAILS.items()
        },
    }


def _path(steps: str) -> str:
    return "{*}" + steps.replace("HOST", _HOST).replace("/", "/{*}")


def _title(info: Element) -> str:
    article = first_text(info, "{*}nonSort")
    parts = texts(info, "{*}title", "{*}subTitle", "{*}partNumber", "{*}partName")
    title = ": ".join(part.rstrip(" :/") for part in parts).replace("?: ", "? ")
    return (
        f"{article}{title}" if article.endswith(("'", "’", "-")) else f"{article} {title}".strip()
    )


def _name(name: Element) -> str:
    family, given = (texts(name, f"{{*}}namePart[@type='{kind}']") for kind in ("family", "given"))
    whole = [part.text or "" for part in name.iterfind("{*}namePart") if not part.get("type")]
    parts = (
        [" ".join(family), " ".join(given)] if family else whole or texts(name, "{*}displayForm")
    )
    return ", ".join(filter(None, (part.strip(" ,\n") for part in parts)))


def _is_author(name: Element) -> bool:
    roles = [role.lower() for role in texts(name, "{*}role/{*}roleTerm")]
    if not roles:
        return name.get("type") != "conference"
    return any(role.startswith(("aut", "cre", "dissertant")) or role == "dis" for role in roles)
