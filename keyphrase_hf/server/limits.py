"""How much a request may ask. docs/service.md lists these."""

MAX_BODY = 8_000_000  # bytes; the longest document fits, even as JSON's escapes
MAX_UPLOAD = 500_000_000  # bytes of a body under /api/
MAX_WAITING = 8_000_000  # characters that wait for the finder, at 200 more for each document
