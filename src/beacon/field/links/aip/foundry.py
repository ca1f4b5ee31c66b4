"""Calls to Foundry through its SDK, each of which ends as a result, a `Refused` or an `Outage`."""

import warnings
from collections.abc import Callable
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from beacon.core.errors import InvalidInput
from beacon.core.extras import require
from beacon.field.forms.base import phrase
from beacon.field.links.link import Outage, Refused
from beacon.field.settings import Settings

SCOPES = ["api:ontologies-read", "api:ontologies-write"]
PAGE_SIZE = 1000
LONGEST_WAIT_S = 300

Json = dict[str, Any]


class Fault(Outage):
    """Foundry failed on one call, which may be the fault of what was sent."""


class Throttled(Outage):
    """Foundry is there, and asks for a pause."""


class Astray(Outage):
    """Something other than Foundry's API turned the call away."""


class Foundry:
    """One thread's client. It repeats nothing but a call whose token had expired: the link does the waiting."""

    def __init__(self, settings: Settings) -> None:
        from beacon.core.web import is_loopback  # It brings in FastAPI, which no plain command needs.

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
        reply = self._call(
            lambda api: api.Action.with_raw_response.apply(self._ontology, action, parameters=parameters)
        )
        validation = reply.get("validation") or {}
        if validation.get("result", "VALID") != "VALID":
            raise Refused(phrase(f"{action} was INVALID", "; ".join(_objections(validation)), separator=": "))

    def page(self, object_type: str, token: str | None) -> tuple[list[Json], str | None]:
        """One page of objects, and the token of the next. Without a snapshot, rows could go missing between pages."""
        reply = self._call(
            lambda api: api.OntologyObject.with_raw_response.list(
                self._ontology, object_type, page_size=PAGE_SIZE, page_token=token, snapshot=True
            )
        )
        return [row for row in reply.get("data") or [] if isinstance(row, dict)], reply.get("nextPageToken")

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
        # The SDK's errors tell neither the status nor `Retry-After`, so the answer itself is kept.
        for client in (api.Action, api.OntologyObject):
            client._api_client._session.event_hooks["response"].append(self._keep)
        return api

    def _keep(self, answer: Any) -> None:
        self._answer = answer

    def _call(self, call: Callable[[Any], Any], renewed: bool = False) -> Json:
        api, self._answer = self._api, None
        try:
            reply = call(api).json()
        except Exception as error:  # noqa: BLE001 - the SDK wraps some of httpx's errors, and not others
            if self._answer is None or not self._answer.is_closed:
                raise self._unanswered(error) from None
            if self._answer.status_code == 401 and self._settings.aip_client_id and not renewed:
                del self._api  # The SDK fetches a new token only when the old one's time is up.
                return self._call(call, renewed=True)
            raise self._failure(self._answer, error) from None
        if not isinstance(reply, dict):
            raise Outage(f"{self.address} does not answer as Foundry does")
        return reply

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
        return (Outage if kind.startswith("Connect") else Fault)(f"{self.address}: {said or kind}")

    def _failure(self, answer: Any, error: Exception) -> Outage | Refused:
        status, name = answer.status_code, getattr(error, "name", None)
        details = getattr(error, "error_description", None) or getattr(error, "parameters", None)
        said = phrase(f"Foundry answered {status}", name, details and f"({details})")
        if status == 401:
            return Outage(f"{said}: its token is wrong or has expired")
        if status in (429, 503):
            wait = answer.headers.get("retry-after", "")
            return Throttled(said, min(int(wait), LONGEST_WAIT_S) if wait.isdecimal() else 0)
        if status >= 500 or status == 408:
            return Fault(said)
        # A 403 or 404 that Foundry has not named is a proxy's, or a wrong address: no record is to blame.
        if status < 400 or (status in (403, 404, 405, 407) and name in (None, "OntologyNotFound")):
            return Astray(f"{said}: check AIP_BASE_URL and AIP_ONTOLOGY")
        return Refused(said)


def _objections(validation: Json) -> list[str]:
    criteria = [
        each.get("configuredFailureMessage") or "a submission criterion is not met"
        for each in validation.get("submissionCriteria") or []
        if each.get("result") == "INVALID"
    ]
    parameters = [
        phrase(
            f"parameter {name}",
            each.get("required") and "(required)",
            "fails",
            ", ".join(str(constraint.get("type")) for constraint in each.get("evaluatedConstraints") or []),
        )
        for name, each in (validation.get("parameters") or {}).items()
        if each.get("result") == "INVALID"
    ]
    return criteria + parameters
