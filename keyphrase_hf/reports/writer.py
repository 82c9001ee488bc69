"""What every output format provides."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO

from keyphrase_hf.documents.record import Record
from keyphrase_hf.schema.document import Keyphrase

Write = Callable[[Record, list[Keyphrase]], None]
Writer = Callable[[IO[bytes]], AbstractContextManager[Write]]
