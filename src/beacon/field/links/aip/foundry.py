"""Calls to Foundry through its SDK, each of which ends as a result, a `Refused` or an `Outage`."""

import warnings
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlsplit

from beacon.core.errors import InvalidInput
from beacon.core.extras import require
from beacon.core.network import is_loopback
from beacon.core.text import without_surrogates
from beacon.field.forms.base import phrase
from beacon.field.links.aip import replies
from beacon.field.links.aip.replies import Json
from beacon.field.links.link import Outage, Refused
from beacon.field.settings import Settings

SCOPES = ["api:ontologies-read", "api:ontologies-write"]
PAGE_SIZE = 1000
MAX_SAID = 500


class Fault(Outage):
    """Foundry failed on one call, which may be the fault of what was sent."""


class Throttled(Outage):
    """Foundry is there, and asks for a pause."""


class Astray(Outage):
    """Something other than Foundry's API turned the call away."""


class Foundry:
    """One thread's client. It repeats nothing but a call whose token had expired: the link does the waiting."""

    def __init__(self, settings: Settings) -> None:
        url = (settings.aip_base_url or "").strip()
        try:
            self._url = urlsplit(url if "://" in url else f"https://{url}")
            host, _ = self._url.hostname or "", self._url.port
        except ValueError:
            host = ""
        if not (host and (self._url.scheme == "https" or (self._url.scheme == "http" and is_loopback(host)))):
            raise InvalidInput("AIP_BASE_URL must be https://HOST; http:// would expose the token, unless on loopback")
        if not settings.aip_ontology:
            raise InvalidInput("set AIP_ONTOLOGY to the API name or RID of the ontology")
        if not (settings.aip_token or (settings.aip_client_id and settings.aip_client_secret)):
            raise InvalidInput("set AIP_TOKEN, or AIP_CLIENT_ID and AIP_CLIENT_SECRET")
        self.address = f"{self._url.scheme}://{self._url.netloc.rpartition('@')[2]}"
        self._settings = settings
        self._ontology = settings.aip_ontology
        self._answer: Any = None

    def apply(self, action: str, parameters: Json) -> None:
        """Run an action. A 200 says only that Foundry has looked at it."""
        reply = self._call(lambda api: _raw(api.Action, "apply")(self._ontology, action, parameters=parameters))
        if not isinstance(validation := reply.get("validation") or {}, dict):
            raise self._strange()
        if validation.get("result", "VALID") != "VALID":
            raise Refused(phrase(f"{action} was INVALID", "; ".join(replies.objections(validation)), separator=": "))

    def page(self, object_type: str, token: str | None) -> tuple[list[Json], str | None]:
        """One page of objects, and the token of the next. Without a snapshot, rows could go missing between pages."""
        reply = self._call(
            lambda api: _raw(api.OntologyObject, "list")(
                self._ontology, object_type, page_size=PAGE_SIZE, page_token=token, snapshot=True
            )
        )
        rows, following = reply.get("data") or [], reply.get("nextPageToken") or None
        if not (isinstance(rows, list) and isinstance(following, str | None)):
            raise self._strange()
        return replies.objects(rows), following

    @cached_property
    def _api(self) -> Any:
        require("aip", "Foundry", "foundry_sdk")
        import foundry_sdk

        # It warns at length of each error that a proxy gives, which the link reports in a line.
        warnings.filterwarnings("ignore", module="foundry_sdk")
        settings = self._settings
        auth: foundry_sdk.Auth
        if settings.aip_client_id and settings.aip_client_secret:
            secret = settings.aip_client_secret.get_secret_value().strip()
            auth = foundry_sdk.ConfidentialClientAuth(
                settings.aip_client_id, secret, scopes=SCOPES, should_refresh=False
            )
        elif settings.aip_token:
            auth = foundry_sdk.UserTokenAuth(settings.aip_token.get_secret_value().strip())
        config = foundry_sdk.Config(
            scheme="http" if self._url.scheme == "http" else "https",
            timeout=settings.aip_timeout_s,
            propagate_qos="PROPAGATE_429_AND_503_TO_CALLER",
        )
        hostname = self.address.partition("://")[2] + self._url.path
        api = foundry_sdk.FoundryClient(auth=auth, hostname=hostname, config=config).ontologies
        for client in (api.Action, api.OntologyObject):
            # The SDK's errors tell neither the status nor `Retry-After`, so the answer itself is kept.
            self._guard(client._api_client._session, self._keep)
        if isinstance(auth, foundry_sdk.ConfidentialClientAuth):
            self._guard(auth._get_client())
        return api

    def _guard(self, session: Any, *hooks: Callable[[Any], None]) -> None:
        session.follow_redirects = False  # A redirect would take a record, or the client's secret, to another address.
        session.headers["accept-encoding"] = "gzip"
        session.event_hooks["response"] += [*hooks, partial(replies.bound, timeout_s=self._settings.aip_timeout_s)]

    def _keep(self, answer: Any) -> None:
        self._answer = answer

    def _call(self, call: Callable[[Any], Any], renewed: bool = False) -> Json:
        api, self._answer = self._api, None
        try:
            call(api)
        except Exception as error:  # noqa: BLE001 - the SDK wraps some of httpx's errors, and not others
            if isinstance(cause := error.__cause__ or error, replies.Unreadable):
                raise Fault(f"{self.address}: {cause}") from None
            if self._answer is None or not self._answer.is_closed:
                raise self._unanswered(error) from None
            if self._answer.status_code == 401 and self._settings.aip_client_id and not renewed:
                del self._api  # The SDK fetches a new token only when the old one's time is up.
                return self._call(call, renewed=True)
            raise self._failure(self._answer, error) from None
        if (reply := replies.as_object(self._answer.content)) is None:
            raise self._strange()
        return reply

    def _strange(self) -> Outage:
        return Astray(
            f"{self.address} answered {self._answer.status_code}, but not as Foundry does: check AIP_BASE_URL"
        )

    def _unanswered(self, error: Exception) -> Outage:
        cause = error.__cause__ or error
        if (answer := getattr(cause, "response", None)) is not None:
            remedy = "check AIP_CLIENT_ID and AIP_CLIENT_SECRET" if answer.status_code in (400, 401, 403) else None
            return Outage(phrase(f"Foundry gave no token ({answer.status_code})", remedy, separator=": "))
        kind = type(cause).__name__
        if kind == "LocalProtocolError":  # Its text would quote the header.
            return Outage("the token cannot be sent: check AIP_TOKEN for stray characters")
        said = (
            f"no answer in {self._settings.aip_timeout_s:g} s" if "Timeout" in kind else str(cause).partition("\n")[0]
        )
        return (Outage if kind.startswith("Connect") else Fault)(f"{self.address}: {said[:MAX_SAID] or kind}")

    def _failure(self, answer: Any, error: Exception) -> Outage | Refused:
        status, name = answer.status_code, getattr(error, "name", None)
        details = getattr(error, "error_description", None) or getattr(error, "parameters", None)
        said = without_surrogates(phrase(f"Foundry answered {status}", name, details and f"({details})")[:MAX_SAID])
        if status == 401:
            return Outage(f"{said}: its token is wrong or has expired")
        if status in (429, 503):
            return Throttled(said, replies.retry_after_s(answer.headers))
        if status >= 500 or status == 408:
            return Fault(said)
        # A 403 or 404 that Foundry has not named is a proxy's, or a wrong address: no record is to blame.
        if status < 400 or (status in (403, 404, 405, 407) and name in (None, "OntologyNotFound")):
            return Astray(f"{said}: check AIP_BASE_URL and AIP_ONTOLOGY")
        return Refused(said)


def _raw(client: Any, name: str) -> Callable[..., Any]:
    """A method's `with_raw_response` form, without Pydantic's check of its arguments.

    That check makes the call from Rust, and a hung call that returns there while Python exits aborts the process.
    """
    checked = getattr(client.with_raw_response, name)
    return partial(checked.func.raw_function, client, **checked.keywords)
