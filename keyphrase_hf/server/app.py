"""Puts the server together.

Routes find `settings`, `finder` and `projects` in `request.app.state`.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from keyphrase_hf.schema.vocabulary import open_indexed

from .finding import Finder
from .guard import Guard
from .projects import open_projects
from .review.routes import add_page
from .service import create_service
from .settings import Settings


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.settings = settings
    train = open_indexed(settings.train) if settings.train and not settings.vocabularies else None
    app.state.finder = Finder(settings.model, settings.processes, train)
    app.state.projects = open_projects(settings)
    app.mount("/v1", create_service(app.state))
    add_page(app)
    app.add_middleware(Guard, token=settings.token)
    return app


def stop_finding(app: FastAPI) -> None:
    """Whoever still waits gets a 503."""
    for owner in (app.state, *app.state.projects.values()):
        owner.finder.close()


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    stop_finding(app)
