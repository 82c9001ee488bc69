"""Puts the server together. Routes find `settings` and `finder` in `request.app.state`."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from fastapi import FastAPI

from keyphrase_hf import __version__

from .finding import Finder
from .guard import Guard
from .settings import Settings


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(
        title="keyphrase-hf",
        version=__version__,
        openapi_url="/v1/openapi.json",
        docs_url=None,  # these two pages load their scripts from another host
        redoc_url=None,
        lifespan=_lifespan,
    )
    app.state.settings = settings
    app.state.finder = Finder(settings.model)
    app.add_middleware(Guard, token=settings.token)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with closing(app.state.finder):
        yield
