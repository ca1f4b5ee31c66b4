"""The field app's server."""

from collections.abc import Collection

from fastapi import FastAPI

from beacon.field.api import (
    agent,
    demo,
    files,
    health,
    insights,
    library,
    links,
    mesh,
    pages,
    picture,
    records,
    reports,
    roster,
    routes,
    session,
    supply,
    voice,
)
from beacon.field.api.gate import gated_app
from beacon.field.node import Node

ROUTERS = (
    health.router,
    session.router,
    reports.router,
    agent.router,
    records.router,
    picture.router,
    roster.router,
    mesh.router,
    links.router,
    supply.router,
    routes.router,
    insights.router,
    demo.router,
    files.router,
    library.router,
    voice.router,
    pages.router,
)
UPLOADS = ("/imports", "/roads", "/rag/index", "/voice/transcribe")


def create_app(node: Node, hosts: Collection[str] = ()) -> FastAPI:
    """The routes of one node, under loopback names and `hosts`. The caller starts and closes the node."""
    summary = "Free-form field reports in, checked records out."
    app = gated_app(node, hosts, uploads=UPLOADS, title="Beacon", version=health.VERSION, summary=summary)
    for router in ROUTERS:
        app.include_router(router)
    return app
