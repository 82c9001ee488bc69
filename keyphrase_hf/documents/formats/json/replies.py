"""What services answer in place of records: an error, or a page with no hits."""

import re
from typing import Any

_ERRORS = ("error", "errors", "errMsg", "service-error", "error-response")
_WORDS = ("message", "msg", "detail", "title", "statusText", "error-message", "reason", "status")
_REFUSAL = re.compile(  # Semantic Scholar's gateway gives nothing but these words
    r"Too Many Requests|Forbidden|Unauthorized|Internal [Ss]erver [Ee]rror|Endpoint request timed"
)
_LISTS = ("results", "items", "data", "result", "docs", "hits", "entry", "records", "collection")
_COUNTS = ("total", "hitCount", "total-results", "numFound", "totalHits")
ENVELOPES = ("message", "response", "result", "resultList", "search-results", "hits", "data")


def error_in(reply: dict[str, Any]) -> str | None:
    """The service's own words. `reply` is an object that has no title or abstract."""
    faults = [reply[name] for name in _ERRORS if reply.get(name)]
    status = str(reply.get("status") or reply.get("code"))
    message = reply.get("message")
    if (
        faults
        or re.fullmatch(r"[45]\d\d|failed|error", status)
        or _REFUSAL.match(str(message)[:40])
    ):
        return " ".join(filter(None, map(_words, [*faults, message]))) or status
    return None


def has_no_hits(reply: dict[str, Any]) -> bool:
    if any(reply.get(name) in (0, "0") for name in (*_COUNTS, "opensearch:totalResults")):
        return True
    inner = (reply.get(name) for name in ENVELOPES)
    is_empty = any(reply.get(name) == [] for name in _LISTS)
    return is_empty or any(has_no_hits(part) for part in inner if isinstance(part, dict))


def _words(fault: Any) -> str:
    if isinstance(fault, list):
        return " ".join(map(_words, fault))
    if isinstance(fault, dict):
        return _words(next(filter(None, map(fault.get, _WORDS)), None)) or str(fault)
    return str(fault or "")
