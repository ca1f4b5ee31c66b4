"""Testing any backend against the contract, by what its front ends rely on."""

import time
from collections.abc import Callable, Iterator
from typing import Any, Literal

import httpx2
from pydantic import BaseModel, HttpUrl, TypeAdapter, ValidationError

from beacon.air import contract, scales
from beacon.air.contract import BareChat, BareReport
from beacon.air.preferences import Preferences, Shown
from beacon.core.errors import InvalidInput, TooLarge, describe
from beacon.core.network import bounded, may_use_proxy
from beacon.core.web import Problem

NOWHERE = "Qzxwvutown"
MAX_REPLY_BYTES = 4 << 20

_UNREACHED = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.InvalidURL, httpx2.UnsupportedProtocol)


class Finding(BaseModel):
    check: str
    result: Literal["ok", "absent", "skipped", "failed"]
    """Only `/api/run` and `/api/health` are frozen, so another route may be absent."""
    detail: str = ""


class _Saved(BaseModel):
    ok: Literal[True]
    preferences: Preferences


class _Verdict(Exception):
    def __init__(self, result: Literal["absent", "skipped", "failed"], detail: str = "") -> None:
        self.result, self.detail = result, detail


def check(url: str, city: str, every_route: bool, timeout_s: float) -> Iterator[Finding]:
    """Each finding as it is made. The backend's settings are left as they were."""
    url = url if "://" in url else f"http://{url}"
    try:
        HttpUrl(url)  # The system would take port 99999 for another.
    except ValidationError as error:
        raise InvalidInput(f"{url} is no address: {describe(error.errors())}") from None
    try:
        with httpx2.Client(base_url=url, timeout=timeout_s, trust_env=may_use_proxy(url)) as http:
            for name, test in _Backend(http, city, every_route, timeout_s).tests():
                try:
                    test()
                    yield Finding(check=name, result="ok")
                except _Verdict as verdict:
                    yield Finding(check=name, result=verdict.result, detail=verdict.detail)
    except _UNREACHED:
        raise InvalidInput(f"cannot reach {url}: start the backend, or correct the address") from None


class _Backend:
    def __init__(self, http: httpx2.Client, city: str, every_route: bool, timeout_s: float) -> None:
        self._http = http
        self._city = city
        self._every_route = every_route
        self._timeout_s = timeout_s

    def tests(self) -> Iterator[tuple[str, Callable[[], object]]]:
        city, trial = {"city": self._city}, {"provider": "no-such-provider"}
        yield "GET /api/health", lambda: self._call("GET /api/health", contract.Health)
        yield "POST /api/run", lambda: _coherent(self._call("POST /api/run", BareReport, city))
        for fault, body in {
            "no city": {},
            "a blank city": {"city": " "},
            "a city of 81 letters": {"city": "x" * 81},
            "an unknown city": {"city": NOWHERE},
        }.items():
            yield self._refusal("POST /api/run", fault, body, 400)
        yield "POST /api/chat: a city", self._chat_about_a_city
        yield "POST /api/chat: small talk", lambda: self._chat_without_a_city("hello", "casual")
        yield "POST /api/chat: a blank message", lambda: self._chat_without_a_city(" ", "error")
        yield self._refusal("POST /api/chat", "401 letters", {"message": "x" * 401}, 400)
        yield "POST /api/nudge", lambda: _coherent(self._call("POST /api/nudge", BareReport | contract.Skipped))
        yield "GET /api/settings", self._settings
        yield "POST /api/settings", self._save_settings
        yield (
            "POST /api/test-llm",
            lambda: self._call("POST /api/test-llm", contract.ModelWorks | contract.ModelFails, trial),
        )
        yield "POST /api/geocode", lambda: self._call("POST /api/geocode", contract.Located, city)
        yield self._refusal("POST /api/geocode", "a blank city", {"city": " "}, 400)
        yield self._refusal("POST /api/geocode", "an unknown city", {"city": NOWHERE}, 404)
        yield "GET /api/personalities", lambda: self._call("GET /api/personalities", list[contract.Personality])
        yield "GET /", lambda: self._page("/", "text/html")
        yield "GET /sw.js", lambda: self._page("/sw.js", "application/javascript")

    def _refusal(self, route: str, fault: str, body: object, status: int) -> tuple[str, Callable[[], object]]:
        def test() -> None:
            if status == 404:  # Which an absent route would answer too.
                self._send(route, {})
            _parse(self._send(route, body, status), Problem, status)

        return f"{route}: {fault} is {status}", test

    def _chat_about_a_city(self) -> None:
        reply = self._call("POST /api/chat", BareChat, {"message": f"how is the air in {self._city}?"})
        _require(reply.city and reply.pollution and reply.weather, "the city was not looked up")
        _coherent(reply)

    def _chat_without_a_city(self, message: str, kind: str) -> None:
        reply = self._call("POST /api/chat", BareChat, {"message": message})
        _require(reply.kind == kind, f"kind is {reply.kind!r}, not {kind!r}")
        _require(reply.city is None and reply.pollution is None, "a city was looked up")

    def _settings(self) -> dict[str, Any]:
        response = self._send("GET /api/settings")
        _parse(response, Shown)
        shown: dict[str, Any] = response.json()
        missing = Preferences.model_fields.keys() - shown.keys()
        _require(not missing, f"the reply lacks {', '.join(sorted(missing))}")
        _require(not shown.get("api_key"), "the reply holds the API key")
        return shown

    def _save_settings(self) -> None:
        shown = self._settings()
        if shown["api_key_set"]:
            raise _Verdict("skipped", "saving could drop the key that is set")
        saved = self._call("POST /api/settings", _Saved, shown)
        _require(saved.preferences == Preferences(**shown), "the reply differs from what was saved")

    def _page(self, path: str, media_type: str) -> None:
        response = self._send(f"GET {path}")
        given = response.headers.get("content-type", "").partition(";")[0]
        _require(
            (response.status_code, given) == (200, media_type), f"{response.status_code} {given}, not {media_type}"
        )

    def _call(self, route: str, shape: Any, body: object = None) -> Any:
        return _parse(self._send(route, body), shape)

    def _send(self, route: str, body: object = None, status: int = 200) -> httpx2.Response:
        method, path = route.split()
        deadline = time.monotonic() + self._timeout_s
        try:
            with self._http.stream(method, path, json=body) as streamed:
                response = _whole(streamed, deadline)
        except _UNREACHED:
            raise
        except TooLarge:
            raise _Verdict("failed", f"the reply is over {MAX_REPLY_BYTES >> 20} MiB") from None
        except (httpx2.HTTPError, TimeoutError) as error:
            raise _Verdict("failed", f"no reply ({type(error).__name__})") from None
        optional = not self._every_route and path not in ("/api/run", "/api/health")
        if optional and response.status_code in (404, 405) and response.status_code != status:
            raise _Verdict("absent")
        return response


def _whole(streamed: httpx2.Response, deadline: float) -> httpx2.Response:
    content = b"".join(bounded(streamed.iter_bytes(), "the reply", MAX_REPLY_BYTES, deadline))
    headers = [pair for pair in streamed.headers.raw if pair[0].lower() == b"content-type"]
    return httpx2.Response(streamed.status_code, headers=headers, content=content)


def _parse(response: httpx2.Response, shape: Any, status: int = 200) -> Any:
    said = " ".join(response.text.split())[:160]
    _require(response.status_code == status, f"answered {response.status_code}, not {status}: {said}")
    try:
        return TypeAdapter(shape).validate_json(response.content, strict=True)
    except ValidationError as error:
        raise _Verdict("failed", describe(error.errors())[:300]) from None


def _coherent(reply: BareReport | BareChat | contract.Skipped) -> None:
    if isinstance(reply, contract.Skipped) or reply.pollution is None:
        return
    index = reply.pollution.european_aqi
    _require((reply.meme if isinstance(reply, BareReport) else reply.message).strip(), "the reply has no text")
    _require(reply.aqi_level == scales.level(index), f"aqi_level is {reply.aqi_level!r} for an index of {index}")
    if "kind" in reply.model_fields_set and (index or 0) >= scales.UNHEALTHY:
        _require(reply.kind == "safety", f"kind is {reply.kind!r} at an index of {index}, not 'safety'")


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise _Verdict("failed", fault)
