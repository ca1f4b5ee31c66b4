"""Trying the model set-up as a message would, and saying what to do about each fault."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from typing import Literal

from beacon.core.models.model import Chat, Model
from beacon.core.models.servers import HOW_TO_WIDEN, Offer, Server
from beacon.core.models.settings import Endpoint
from beacon.core.models.turns import ModelError
from beacon.core.text import listed
from beacon.field.agent.clerk import instructions
from beacon.field.agent.tools import tools
from beacon.field.log.records import View
from beacon.field.settings import Settings

# The prompt and tools, a long message, what is looked up, and the reply.
ENOUGH_CONTEXT = 8192
MOST_NAMED = 5
OFFER_TIMEOUT_S = 15.0
TRIAL = "<message>\nKestrel 4 has 120 gallons of diesel on hand.\n</message>"


class Check(View):
    """One finding. Only `failed` keeps something that was asked for from working."""

    name: str
    state: Literal["ok", "note", "warning", "failed"]
    detail: str
    remedy: str | None = None


def check_model(settings: Settings) -> Iterator[Check]:
    """Send one fictional report with the real prompt and tools, and ask the server what it gives."""
    if settings.chosen_engine == "builtin":
        why = "BEACON_ENGINE is builtin" if settings.names_a_model else "none is set"
        yield Check(name="model", state="note", detail=f"not used, as {why}; the built-in reader needs none")
        return
    endpoint = settings.endpoint
    trial = _trial(settings)
    yield trial
    # After the trial, because a server tells the context only of a model that it has loaded.
    offer = asyncio.run(_offer(endpoint)) if endpoint.provider == "openai" else None
    if offer is None:
        return
    yield _context(offer)
    if trial.state == "failed" and offer.models and endpoint.model not in offer.models:
        detail = f"the server does not list {endpoint.model}"
        yield Check(name="name", state="warning", detail=detail, remedy=f"set BEACON_MODEL to {_some(offer)}")


def find_servers(settings: Settings, urls: Sequence[str]) -> Iterator[Check]:
    """The model servers at these addresses, apart from the one in use. No key is sent to them."""

    async def look() -> list[Offer | None]:
        return await asyncio.gather(*(_offer(Endpoint("openai", "", url)) for url in urls if url != in_use))

    in_use = settings.endpoint.url if settings.chosen_engine != "builtin" else None
    offers = [offer for offer in asyncio.run(look()) if offer and (offer.models or offer.kind != "other")]
    for offer in offers:
        program = "a server" if offer.kind == "other" else offer.kind
        model = offer.models[0] if offer.models else "NAME"
        yield Check(
            name="found",
            state="note",
            detail=f"{program} at {offer.url}, with {_some(offer) or 'no model yet'}",
            remedy=f"to use it, set BEACON_BASE_URL={offer.url} BEACON_MODEL={model}",
        )
    if not offers and not in_use:
        remedy = "to add a model, start Lemonade, Ollama or llama-server, and run beacon doctor again"
        yield Check(name="found", state="note", detail="no model server on this machine", remedy=remedy)


def _trial(settings: Settings) -> Check:
    with Model(settings) as model:
        try:
            model.connect(settings.agent_timeout_s)
            model.build()
            started = time.monotonic()
            turn = Chat(model, instructions(settings.lettering), tools(), settings.agent_timeout_s).send(TRIAL)
        except ModelError as error:
            cause, _, remedy = str(error).rpartition(": ")
            remedy = remedy.removesuffix("; `beacon doctor` checks the set-up")
            return Check(name="model", state="failed", detail=cause or remedy, remedy=remedy if cause else None)
    detail = f"{model.endpoint} answered in {time.monotonic() - started:.1f} s ({turn.usage.input_tokens:,} tokens in)"
    if not any(call.name == "report_consumption" and call.arguments for call in turn.calls):
        remedy = "choose a model that can call tools; older llama-server builds also need --jinja"
        return Check(name="model", state="warning", detail=f"{detail}, but made no usable tool call", remedy=remedy)
    if turn.thinking and not settings.thinking:
        remedy = "choose a model that does not think, which is faster"
        return Check(name="model", state="warning", detail=f"{detail}, and thinks though told not to", remedy=remedy)
    return Check(name="model", state="ok", detail=f"{detail}, and called the right tool")


def _context(offer: Offer) -> Check:
    if offer.context is None:
        return Check(name="context", state="note", detail=f"the server does not tell; {ENOUGH_CONTEXT:,} are needed")
    detail = f"the server gives {offer.context:,} tokens"
    if offer.context >= ENOUGH_CONTEXT:
        return Check(name="context", state="ok", detail=detail)
    detail += f", and {ENOUGH_CONTEXT:,} are needed"
    return Check(name="context", state="warning", detail=detail, remedy=HOW_TO_WIDEN[offer.kind])


async def _offer(endpoint: Endpoint) -> Offer | None:
    try:
        async with asyncio.timeout(OFFER_TIMEOUT_S), Server(endpoint) as server:
            return await server.offer()
    except (ModelError, TimeoutError):
        return None


def _some(offer: Offer) -> str:
    return listed(offer.models[:MOST_NAMED], "or")
