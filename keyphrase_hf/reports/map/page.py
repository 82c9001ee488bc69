"""A map as one HTML page that needs no network. Users' text reaches it only as JSON."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template
from typing import IO, Any

from keyphrase_hf.collection.map.field_map import FieldMap, Phrase
from keyphrase_hf.collection.map.notes import counted, map_notes
from keyphrase_hf.collection.map.trends import Trend
from keyphrase_hf.collection.variants.groups import VariantGroup

_STYLES = "page.css years/charts.css print.css"
_SCRIPTS = """
data.js elements.js
network/labels.js network/viewport.js network/network.js network/gestures.js network/saving.js
years/bars.js years/charts.js
search/folding.js search/patterns.js search/search.js search/boolean.js search/next-search.js
overview.js panel.js address.js page.js
"""  # they share one scope, in this order


def write_page(found: FieldMap, stream: IO[bytes]) -> None:
    shown = [p for p in found.phrases if p.mark or p.group.is_general]
    undrawn = [p.group for p in found.phrases if not (p.mark or p.group.is_general)]
    drawn = sum(phrase.mark is not None for phrase in shown)
    merged, likely = (
        [_pair(row) for row in found.merges if row["status"] == status]
        for status in ("merged", "likely")
    )
    data = {
        "papers": [[paper.title, paper.year, paper.doi] for paper in found.papers],
        "phrases": list(map(_phrase, shown)),
        "themes": [
            {
                "theme": theme.number,
                "label": theme.name,
                "phrases": [number for number in theme.phrases if number < drawn],
                "papers": theme.documents,
                "visitors": theme.visitors,
                **_trend(theme.trend),
            }
            for theme in found.themes
        ],
        "themeless": [number for number, theme in enumerate(found.main_themes) if not theme],
        "links": [link[:3] for link in found.links if link.is_strong],
        "recentFrom": found.timeline.recent_from,
        "strayYears": found.timeline.stray_years,
        "merged": merged,
        "likely": likely,
    }
    script = f'"use strict";\n{_assets(_SCRIPTS)}'
    page = Template(_assets("page.html")).substitute(
        style=_assets(_STYLES),
        summary=escape(_summary(found, drawn, len(merged))),
        notes="".join(f"<li>{escape(note)}</li>" for note in map_notes(found)),
        data=_json(data),
        rare=_json(list(map(_rare_phrase, [*undrawn, *found.rare]))),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    stream.write(page.encode("utf-8", "replace"))


def _assets(names: str) -> str:
    folder = files(__package__) / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names.split())


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c")


def _summary(found: FieldMap, drawn: int, merged: int) -> str:
    parts = [
        counted(len(found.papers), "document"),
        "–".join(map(str, dict.fromkeys(found.timeline.span or ()))),
        merged and f"{counted(merged, 'duplicate')} merged",
        counted(drawn, "phrase")
        + f" in {found.min_documents:,} or more documents" * (found.min_documents > 1),
        counted(len(found.themes), "theme"),
    ]
    return " · ".join(str(part) for part in parts if part)


def _pair(row: dict[str, Any]) -> list[Any]:
    """What is the same and what differs; then each record's title, and where it is from."""
    pair = [row["same"], row["differs"]]
    for side in ("", "kept_"):
        facts = (row[side + part] for part in ("year", "source", "doi", "file"))
        pair += [row[f"{side}title"], " · ".join(str(fact) for fact in facts if fact)]
    return pair


def _rare_phrase(group: VariantGroup) -> tuple[Any, ...]:
    """As short as can be, for there are several to each paper."""
    label, documents, terms = group.label, group.documents, group.search_terms
    return (label, documents) if terms == [label] else (label, documents, terms)


def _phrase(phrase: Phrase) -> dict[str, Any]:
    group, mark = phrase.group, phrase.mark
    return {
        "label": group.label,
        "terms": group.search_terms,
        "papers": group.documents,
        "theme": phrase.theme,
        "mark": mark and [mark.x, mark.y, mark.radius, mark.font, mark.lines, mark.has_room],
        **_trend(phrase.trend),
    }


def _trend(trend: Trend) -> dict[str, Any]:
    rise = [round(value, 4) for value in (trend.rise, trend.earlier, trend.recent)]
    return {"meanYear": trend.mean_year, "rise": rise if trend.rise else None}
