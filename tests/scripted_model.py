"""A model server on loopback that says what a test tells it to: what no real model does on demand."""

import json
import threading
from dataclasses import dataclass, field

from tests.loopback import Loopback, drops


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    gate: threading.Event | None = None


def completion(finish="stop", prompt_tokens=1000, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": None, **message}}
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 20, "total_tokens": prompt_tokens + 20}
    body = {"id": "c", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage}
    return Reply(body)


def says(text, **more):
    return completion(content=text if isinstance(text, str) else json.dumps(text), **more)


def calls(*wanted, **more):
    """Each is a tool's name and its arguments. Arguments that are a string are sent as they are."""
    tool_calls = [
        {
            "id": f"call_{number}",
            "type": "function",
            "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
        }
        for number, (name, given) in enumerate(wanted)
    ]
    return completion("tool_calls", tool_calls=tool_calls, **more)


def fails(status, message="no"):
    return Reply({"error": {"message": message}}, status, {"retry-after-ms": "1"})


def held(reply=None):
    """A reply that waits until its `gate` is set: a hang, if it never is."""
    reply = reply or says("Too late.")
    reply.gate = threading.Event()
    return reply


def dripping():
    """A reply that never ends, and is never silent for long enough to time a read out."""
    return Reply(drops(every_s=0.2))


class ScriptedModel(Loopback):
    """Gives the replies of its script in order, and then "Done.". `routes` are its other JSON routes."""

    def __init__(self, port=0):
        self.replies, self.routes = [], {}
        self.requests, self.posts, self.headers = [], [], []
        self._gates = []
        super().__init__(port)
        self.root, self.url = self.url, f"{self.url}/v1"

    def __exit__(self, *exception):
        for gate in self._gates:
            gate.set()
        super().__exit__(*exception)

    def script(self, *replies):
        self.replies += replies
        self._gates += [reply.gate for reply in replies if reply.gate]

    def results(self):
        """What the model was told of its calls."""
        return [message["content"] for message in self.requests[-1]["messages"] if message["role"] == "tool"]

    def answer(self, request):
        self.headers.append(request.headers)
        reply = self.reply_to(request.route, request.data)
        if reply.gate:
            reply.gate.wait()
        return reply.status, reply.body, reply.headers

    def reply_to(self, path, body):
        if path.endswith(("/chat/completions", "/messages")):
            reply = self.replies.pop(0) if self.replies else says("Done.")
            self.requests.append(json.loads(body))
            return reply
        if body:
            self.posts.append((path, body))
        return Reply(self.routes[path]) if path in self.routes else fails(404)
