"""A stand-in for Foundry on loopback, as far as its Ontology API is documented."""

import json
from urllib.parse import parse_qs

from tests.loopback import Loopback

TOKEN = "token-0"
PREFIX = "/api/v2/ontologies/field/"


def error(status, name, **parameters):
    return status, {"errorCode": "X", "errorName": name, "errorInstanceId": "1", "parameters": parameters}


def invalid(message):
    criteria = [{"result": "INVALID", "configuredFailureMessage": message}]
    parameters = {"unit": {"result": "INVALID", "evaluatedConstraints": [{"type": "oneOf"}], "required": True}}
    return 200, {"validation": {"result": "INVALID", "submissionCriteria": criteria, "parameters": parameters}}


class StandIn(Loopback):
    """`judge` may answer an action in place of applying it, and `trouble` any call of the API."""

    def __init__(self, port=0):
        self.token = TOKEN
        self.grants = []
        self.attempts = []
        self.objects = {}
        self.listed = {"Unit": [], "Order": [], "Base": []}
        self.judge = lambda parameters: None
        self.trouble = lambda path: None
        super().__init__(port)
        self.settings = {"aip_base_url": self.url, "aip_token": TOKEN, "aip_ontology": "field"}

    def answer(self, request):
        status, reply, *headers = self._reply(
            request.route, request.query, request.headers["authorization"], request.data
        )
        return status, reply.encode() if isinstance(reply, str) else reply, dict(headers)

    def _reply(self, path, query, token, body):
        if path == "/multipass/api/oauth2/token":
            self.grants.append(parse_qs(body.decode()))
            if self.grants[-1]["client_secret"] != ["secret"]:
                return 401, {"error": "invalid_client"}
            return 200, {"access_token": self.token, "token_type": "bearer", "expires_in": 3600}
        if token != f"Bearer {self.token}":
            return 401, ""
        if trouble := self.trouble(path):
            return trouble
        match path.removeprefix(PREFIX).split("/"):
            case ["actions", action, "apply"]:
                parameters = json.loads(body)["parameters"]
                self.attempts.append(parameters)
                if verdict := self.judge(parameters):
                    return verdict
                self.objects[next(iter(parameters.values()))] = parameters | {"action": action}
                return 200, {"validation": {"result": "VALID", "submissionCriteria": [], "parameters": {}}}
            case ["objects", name] if name in self.listed:
                rows, start = self.listed[name], int(query.get("pageToken", 0))
                # Pages are shorter than was asked, and overlap.
                following = {"nextPageToken": str(start + 2)} if start + 3 < len(rows) else {}
                return 200, {"data": rows[start : start + 3], "totalCount": str(len(rows))} | following
            case ["objects", name]:
                return error(404, "ObjectTypeNotFound", objectType=name)
        return error(404, "OntologyNotFound")
