"""A map as one HTML page that needs no network. Users' text reaches it only as JSON."""

import base64
import hashlib
import json
from html import escape
from importlib.resources import files
from string import Template
from typing import IO, Any

from keyphrase_hf.collection.map.field_map import FieldMap, Phrase
from keyphrase_hf.collection.map.trends import Trend

_SCRIPTS = ("elements", "network", "charts", "panel", "page")


def write_page(found: FieldMap, stream: IO[bytes]) -> None:
    shown = [p for p in found.phrases if p.mark or p.group.is_general]
    drawn = sum(phrase.mark is not None for phrase in shown)
    data = {
        "papers": [[paper.title, paper.year, paper.doi] for paper in found.papers],
        "phrases": list(map(_phrase, shown)),
        "themes": [
            {
                "number": theme.number,
                "label": theme.name,
                "phrases": [number for number in theme.phrases if number < drawn],
                "papers": theme.documents,
                **_trend(theme.trend),
            }
            for theme in found.themes
        ],
        "links": [link[:3] for link in found.links if link.is_strong],
        "recentFrom": found.recent_from,
        "merges": [
            [merge[name] for name in ("title", "file", "same", "kept_title", "kept_file")]
            for merge in found.merges
        ],
    }
    script = '"use strict";\n' + "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        summary=escape(_summary(found, drawn)),
        notes="".join(f"<li>{escape(note)}</li>" for note in found.notes),
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c"),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    stream.write(page.encode("utf-8", "replace"))


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _summary(found: FieldMap, drawn: int) -> str:
    years = sorted({paper.year for paper in found.papers if paper.year})
    parts = [
        _count(len(found.papers), "document"),
        years and "–".join(map(str, dict.fromkeys([years[0], years[-1]]))),
        found.merges and f"{_count(len(found.merges), 'duplicate')} merged",
        f"{_count(drawn, 'phrase')} in {found.min_documents:,} or more documents",
        _count(len(found.themes), "theme"),
    ]
    return " · ".join(str(part) for part in parts if part)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _phrase(phrase: Phrase) -> dict[str, Any]:
    group, mark = phrase.group, phrase.mark
    return {
        "label": group.label,
        "variants": group.variants,
        "papers": group.documents,
        "theme": phrase.theme,
        "mark": mark and [mark.x, mark.y, mark.radius, mark.font, mark.lines, mark.has_room],
        **_trend(phrase.trend),
    }


def _trend(trend: Trend) -> dict[str, Any]:
    rise = [round(value, 4) for value in (trend.rise, trend.earlier, trend.recent)]
    return {"meanYear": trend.mean_year, "rise": rise if trend.rise else None}
