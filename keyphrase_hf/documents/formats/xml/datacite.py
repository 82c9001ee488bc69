"""DataCite's XML, and OpenAIRE's, which is built on it."""

from typing import Any
from xml.etree.ElementTree import Element

from keyphrase_hf.documents.formats import datacite

from .elements import first_text, language, text_of, texts

_HOST = {"title": "{*}titles/{*}title"}
_HOST |= {name: f"{{*}}{name}" for name in ("volume", "issue", "firstPage", "lastPage")}
_OPENAIRE_HOST = {
    name: f"{{*}}citation{own}"
    for name, own in zip(_HOST, ("Title", "Volume", "Issue", "StartPage", "EndPage"), strict=True)
}


def row(resource: Element) -> dict[str, Any]:
    def entries(name: str) -> list[dict[str, Any]]:
        found = resource.findall(f"{{*}}{name}s/{{*}}{name}") + resource.findall(f"{{*}}{name}")
        return [{**e.attrib, "lang": language(e), name: text_of(e, spaced={"br"})} for e in found]

    def identifier(*kinds: str) -> str:
        paths = (f"{{*}}identifier[@identifierType='{kind}']" for kind in kinds)
        others = (f"*/{{*}}alternateIdentifier[@alternateIdentifierType='{k}']" for k in kinds)
        return first_text(resource, *paths, *others)

    host = resource.find("*/{*}relatedItem[@relationType='IsPublishedIn']")
    host, paths = (resource, _OPENAIRE_HOST) if host is None else (host, _HOST)
    kind = resource.find("{*}resourceType")
    creators = texts(resource, "{*}creators/{*}creator/{*}creatorName")
    return datacite.row(
        {
            **{f"{name}s": entries(name) for name in ("title", "description", "subject", "date")},
            "creators": [{"name": name} for name in creators],
            "doi": identifier("DOI"),
            "url": identifier("URL", "Handle", "HANDLE"),
            "publicationYear": first_text(resource, "{*}publicationYear"),
            "publisher": first_text(resource, "{*}publisher"),
            "container": {name: first_text(host, path) for name, path in paths.items()},
            "types": {} if kind is None else {**kind.attrib, "resourceType": text_of(kind)},
        }
    )
