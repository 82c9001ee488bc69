"""The collections that are open. The least recently used are closed, which loses nothing."""

import threading

from starlette.exceptions import HTTPException

from keyphrase_hf.server.finding import Finder
from keyphrase_hf.server.projects import Project
from keyphrase_hf.server.workspace import Workspace

from .collection import Collection
from .review import Review
from .store import Store

_KEPT_OPEN, MAX_BUSY = 3, 8


class Desk:
    def __init__(self, workspace: Workspace, finder: Finder, projects: dict[str, Project]) -> None:
        self.workspace, self.finder, self.projects = workspace, finder, projects
        self._open: dict[int, Collection] = {}
        self._lock = threading.Lock()

    def collection(self, id: int) -> Collection:
        store = Store(self.workspace, id)
        if not store.about():
            raise HTTPException(404, "There is no such collection. It may have been deleted.")
        with self._lock:
            collection = self._open.pop(id, None) or Collection(store, self.projects)
            idle = [other for other, it in self._open.items() if not it.is_busy]
            if len(self._open) - len(idle) >= MAX_BUSY and not collection.is_busy:
                message = f"{MAX_BUSY} collections are at work already. Try again when one is done."
                raise HTTPException(429, message, {"Retry-After": "5"})
            for other in idle[: 1 - _KEPT_OPEN]:
                del self._open[other]
            self._open[id] = collection
            return collection

    def delete(self, id: int) -> None:
        self.collection(id).delete()
        with self._lock:
            self._open.pop(id, None)

    def review(self, collection: Collection) -> Review:
        return Review(collection, self.finder)
