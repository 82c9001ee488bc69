"""Everything under /v1, as an app of its own: its OpenAPI description has none of the page."""

from fastapi import FastAPI
from starlette.datastructures import State

from keyphrase_hf import __version__

from . import keyphrases
from .annif import routes as annif
from .problems import RESPONSES, answer_with_problems


def create_service(state: State) -> FastAPI:
    service = FastAPI(
        title="keyphrase-hf",
        summary="Keyphrases of documents, and subject indexing in Annif's protocol.",
        version=__version__,
        docs_url=None,  # these two pages load their scripts from another host
        redoc_url=None,
        responses=RESPONSES,
        generate_unique_id_function=lambda route: route.name,
    )
    service.state = state
    service.include_router(keyphrases.router)
    service.include_router(annif.router)
    answer_with_problems(service)
    if state.settings.token:  # the guard checks it
        description = service.openapi()
        description["security"] = [{"bearer": []}, {"basic": []}]
        description["components"]["securitySchemes"] = {
            scheme: {"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")
        }
    return service
