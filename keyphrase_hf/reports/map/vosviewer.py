"""A map in VOSviewer's JSON format: https://app.vosviewer.com/docs/file-types/json-file-type/."""

import html
import json
import re
from typing import IO, Any

from keyphrase_hf.collection.map.field_map import FieldMap

_UNIT = 500  # pixels; VOSviewer's own coordinates lie about between -1 and 1, with y upwards
# What VOSviewer reads as a number or as missing, and would not write back the same: "2.0", "NaN".
_RETYPED = re.compile(
    r"(?![1-9]\d{0,14}$)(null|nan|[-+]?[\d.]+(e[-+]?\d+)?|0[box][\da-f]+)", re.IGNORECASE
)


def write_vosviewer(found: FieldMap, stream: IO[bytes]) -> None:
    """It has no `description`, which VOSviewer would read as HTML."""
    clusters = {theme.number: theme.name for theme in found.themes}
    items: list[dict[str, Any]] = []
    for number, phrase in enumerate(found.phrases, start=1):
        if phrase.mark is None:
            break
        cluster = phrase.theme or len(found.themes) + 1
        clusters.setdefault(cluster, "No theme")
        year = phrase.trend.mean_year
        items.append(
            {
                "id": number,
                "label": _as_html(phrase.group.label),
                "x": round(phrase.mark.x / _UNIT, 4),
                "y": round(-phrase.mark.y / _UNIT, 4),
                "cluster": cluster,
                "weights": {"Documents": len(phrase.group.documents)},
            }
            | ({"scores": {"Avg. pub. year": year}} if year else {})
        )
    network = {
        "items": items,
        "links": [
            {"source_id": link.source + 1, "target_id": link.target + 1, "strength": link.documents}
            for link in found.links
        ],
        "clusters": [{"cluster": number, "label": name} for number, name in clusters.items()],
    }
    terms = {"item": "Phrase", "items": "Phrases", "cluster": "Theme", "clusters": "Themes"}
    text = json.dumps({"network": network, "config": {"terminology": terms}})
    stream.write(f"{text}\n".encode())


def _as_html(label: str) -> str:
    """VOSviewer parses an item's label as HTML to draw it, though not a cluster's.

    It searches and quotes the label unparsed, so one that needs no escape, as "R&D", gets none.
    """
    if _RETYPED.fullmatch(label):
        return f"&#{ord(label[0])};{label[1:]}"
    is_plain = "<" not in label and html.unescape(label) == label
    return label if is_plain else html.escape(label, quote=False)
