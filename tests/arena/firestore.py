"""A stand-in for Firestore on loopback, for the real client library: the three calls that the adapter makes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import grpc
from google.cloud.firestore_v1 import types

MAX_DOCUMENT_BYTES = 1 << 20


class Firestore:
    def __init__(self):
        self.documents = {}
        self._now = datetime(2026, 1, 1, tzinfo=UTC)
        self._lock = threading.Lock()

    def get(self, request, context):
        for name in request.documents:
            answer = {"found": self.documents[name]} if name in self.documents else {"missing": name}
            yield types.BatchGetDocumentsResponse(**answer, read_time=self._now)

    def list(self, request, context):
        folder = f"{request.parent}/{request.collection_id}"
        found = [document for name, document in self.documents.items() if name.rpartition("/")[0] == folder]
        return types.ListDocumentsResponse(documents=found)

    def commit(self, request, context):
        with self._lock:
            self._now += timedelta(seconds=1)
            documents = dict(self.documents)
            for write in request.writes:
                name, condition = write.delete or write.update.name, write.current_document
                held = documents.pop(name, None)
                if "exists" in condition and not condition.exists and held:
                    context.abort(grpc.StatusCode.ALREADY_EXISTS, name)
                if "update_time" in condition and not (held and held.update_time == condition.update_time):
                    context.abort(grpc.StatusCode.FAILED_PRECONDITION, name)
                if types.Document.pb(write.update).ByteSize() > MAX_DOCUMENT_BYTES:
                    context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the document is too large")
                if not write.delete:
                    documents[name] = types.Document(name=name, fields=write.update.fields, update_time=self._now)
            self.documents = documents
            return types.CommitResponse(write_results=[{"update_time": self._now}] * len(request.writes))


@contextmanager
def firestore():
    """The stand-in and its address."""
    store = Firestore()
    calls = {
        "BatchGetDocuments": (grpc.unary_stream_rpc_method_handler, store.get),
        "ListDocuments": (grpc.unary_unary_rpc_method_handler, store.list),
        "Commit": (grpc.unary_unary_rpc_method_handler, store.commit),
    }
    handlers = {
        name: handler(call, getattr(types, f"{name}Request").deserialize, getattr(types, f"{name}Response").serialize)
        for name, (handler, call) in calls.items()
    }
    server = grpc.server(
        ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler("google.firestore.v1.Firestore", handlers)]
    )
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield store, f"127.0.0.1:{port}"
    finally:
        server.stop(None).wait()
