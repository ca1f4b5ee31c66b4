"""The field app's server."""

from fastapi import FastAPI

from beacon.core.web import new_app
from beacon.field.api import (
    agent,
    demo,
    files,
    health,
    insights,
    library,
    mesh,
    pages,
    picture,
    records,
    reports,
    roster,
    routes,
    supply,
    voice,
)
from beacon.field.node import Node

ROUTERS = (
    health.router,
    reports.router,
    agent.router,
    records.router,
    picture.router,
    roster.router,
    mesh.router,
    supply.router,
    routes.router,
    insights.router,
    demo.router,
    files.router,
    library.router,
    voice.router,
    pages.router,
)


def create_app(node: Node) -> FastAPI:
    """The routes of one node. The caller starts and closes the node."""
    app = new_app(title="Beacon", version=health.VERSION, summary="Free-form field reports in, checked records out.")
    app.state.node = node
    for router in ROUTERS:
        app.include_router(router)
    return app
