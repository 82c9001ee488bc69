"""How much a request may ask. docs/service.md lists these."""

MAX_BODY = 8_000_000  # bytes
MAX_UPLOAD = 500_000_000  # bytes of a body under /api/, which goes to the disk
MAX_HELD = 64_000_000  # bytes in the bodies of all open requests, uploads apart
MAX_SILENCE = 60  # seconds between the parts of a body

MAX_DOCUMENTS = 1000  # in a request
MAX_BATCH = 32  # documents for Annif's suggest-batch, as there
MAX_FIELDS = 200  # of a document, a form or a request
MAX_NAME = 1000  # characters of a phrase, an id or a field's name
MAX_PHRASES = 1000  # that are banned, or assigned to a document
MAX_BANNED = 20_000  # characters of all banned phrases
MAX_BEAMS = 100
MAX_LANGUAGES = 100  # to detect among

MAX_WAITING = 12_000_000  # characters that wait for a finder, at 200 more for each document
MAX_REQUESTS = 256  # that wait for a finder
MAX_LEARNT = 50_000_000  # characters of text and subjects that a project keeps
