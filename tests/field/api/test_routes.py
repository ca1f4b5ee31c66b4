import pytest

from tests.support import GRID, REPORT


def run(client, text=REPORT, **extra):
    response = client.post("/agent/run", json={"text": text, **extra})
    assert response.status_code == 200, response.text
    return response.json()


def enter(client, kind="event", **fields):
    return client.post("/records", json={"kind": kind, "fields": fields}).json()


def test_a_report_goes_in_and_a_person_confirms_it(client):
    reply = run(client, at="2026-03-09T11:50:00Z")
    assert reply.keys() == {"response", "report_uuid", "engine", "records", "answers", "unread", "warnings"}
    (record,) = reply["records"]
    assert (record["kind"], record["status"], record["due_at"]) == ("medevac", "pending", "2026-03-09T12:50:00Z")
    assert REPORT[slice(*record["evidence"]["grid"][0])] == record["fields"]["grid"] == GRID
    assert client.get("/state").json()["counts"] == dict.fromkeys(
        ("medevacs", "fires", "reroutes", "consumption", "events"), 0
    ) | {"pending": 1}
    confirmed = client.post(f"/agent/confirm/{record['event_uuid']}", json={"version": record["version"]}).json()
    assert client.get("/state").json()["medevacs"] == [confirmed]
    detail = client.get(f"/records/{record['event_uuid']}").json()
    assert detail["message"] == REPORT
    assert [entry["type"] for entry in detail["history"]] == ["record.created", "record.decided"]
    assert "2B (2 urgent surgical)" in detail["printed"]


def test_the_statuses_of_decisions(client):
    uuid = enter(client, "medevac", grid=GRID)["event_uuid"]
    assert client.post("/agent/confirm/ffffffff-0000").status_code == 404
    assert client.patch(f"/records/{uuid}", json={"fields": {"patients": 1}, "version": 1}).json()["version"] == 2
    assert client.patch(f"/records/{uuid}", json={"fields": {"patients": 2}, "version": 1}).status_code == 409
    assert client.post(f"/agent/confirm/{uuid}", json={"version": 1}).status_code == 409
    assert [client.post(f"/agent/confirm/{uuid}").status_code for _ in range(2)] == [200, 200]
    assert client.post(f"/agent/reject/{uuid}").status_code == 409
    assert client.post(f"/records/{uuid}/stage", json={"stage": "flying"}).status_code == 422
    assert client.post(f"/records/{uuid}/stage", json={"stage": "dispatched"}).json()["stage"] == "dispatched"
    assert client.post(f"/records/{uuid}/retract").json()["status"] == "retracted"


def test_the_same_id_sender_and_text_add_nothing(client, node):
    first = run(client, id="m1", sender="Viper 6")
    head = node.log.head()
    assert run(client, id="m1", sender="Viper 6") == first
    assert client.post("/agent/run", json={"text": "other", "id": "m1", "sender": "Viper 6"}).status_code == 409
    assert node.log.head() == head
    assert run(client, id="m1", sender="Cobra 6")["report_uuid"] != first["report_uuid"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b'{"text": " "}', 422, "empty"),
        (b'{"text": "\\u0000\\u0001\\u0002PNG"}', 422, "binary"),
        (b'{"text": "' + b"x" * 20_001 + b'"}', 413, "20,000"),
        (b'{"text": "' + b"x" * 2_000_000 + b'"}', 413, "1 MiB"),
        (b'{"text": 5}', 422, "text"),
        (b'{"text": "hi", "at": "noon"}', 422, "at"),
        (b'{"text": "hi", "at": "0001-01-01T00:00:00+14:00"}', 422, "ISO time"),
        (b'{"text": "hi", "sender": "' + b"x" * 201 + b'"}', 422, "sender"),
        (b'{"text": ', 422, "JSON"),
        (b"\xff\xfe\x00\xd8\x01", 422, "body"),
        (b"[" * 100_000, 422, "body"),
        (b"", 422, "body"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_refused_and_nothing_is_written(client, node, body, status, cause):
    response = client.post("/agent/run", content=body, headers={"content-type": "application/json"})
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert node.log.head() == 0


def test_a_body_of_unstated_length_is_capped_too(client):
    chunks = (b" " * 100_000 for _ in range(20))
    assert client.post("/agent/run", content=chunks, headers={"content-type": "application/json"}).status_code == 413


def test_a_lone_surrogate_becomes_a_replacement_character(client):
    body = b'{"text": "radio check from the ridge \\ud83d over", "sender": "\\udc00"}'
    reply = client.post("/agent/run", content=body, headers={"content-type": "application/json"}).json()
    assert client.get(f"/reports/{reply['report_uuid']}").json()["text"] == "radio check from the ridge \ufffd over"


def test_a_message_with_no_record_is_kept_until_someone_deals_with_it(client):
    reply = run(client, "Any station, radio check, over.")
    assert (reply["records"], "kept in the inbox" in reply["response"]) == ([], True)
    assert [item["report_uuid"] for item in client.get("/inbox").json()["items"]] == [reply["report_uuid"]]
    assert client.post(f"/inbox/{reply['report_uuid']}/done", json={"note": "answered"}).json()["note"] == "answered"
    assert client.get("/inbox").json() == {"items": [], "count": 0}


def test_a_preview_stores_nothing(client, node):
    assert client.post("/agent/read", json={"text": REPORT}).json()["records"][0]["fields"]["patients"] == 2
    assert node.log.head() == 0


def test_records_are_filtered_searched_and_paged(client):
    run(client)
    ids = {enter(client, unit=f"OP {n}", type="drone", remarks="über 'the' ridge")["event_uuid"] for n in range(5)}

    def found(**params):
        return client.get("/records", params=params).json()

    pages = [found(kind="event", limit=2)]
    while pages[-1]["next"]:
        pages.append(found(kind="event", limit=2, after=pages[-1]["next"]))
    assert sorted(item["event_uuid"] for page in pages for item in page["items"]) == sorted(ids)
    counts = [
        len(found(**params)["items"])
        for params in ({"status": "pending"}, {"unit": "b company"}, {"q": "wound"}, {"q": "5678"}, {"q": "uber RIDGE"})
    ]
    assert counts == [1, 1, 1, 1, 5]
    for hostile in ('" OR *', "NEAR(a b) text:x", "'; DROP TABLE records; --", "%", "\0"):
        assert found(q=hostile)["items"] == []
    assert client.get("/records", params={"after": "nonsense"}).status_code == 422


@pytest.mark.parametrize(
    "entry",
    [
        {"kind": "query", "fields": {}},
        {"kind": "event", "fields": {}},
        {"kind": "event", "fields": {"grid": "38SAB4467"}},
    ],
)
def test_a_bad_form_is_refused(client, node, entry):
    assert (client.post("/records", json=entry).status_code, node.log.head()) == (422, 0)


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:9999"},
        {"host": "evil.example", "origin": "http://evil.example"},
        {"host": "localhost.evil.example"},
        {"host": "evil.example@localhost"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_a_foreign_page_cannot_confirm(client, node, headers):
    uuid = enter(client, "medevac", grid=GRID)["event_uuid"]
    assert client.post(f"/agent/confirm/{uuid}", headers=headers).status_code == 403
    assert node.record(uuid).status == "pending"
    assert client.post(f"/agent/confirm/{uuid}", headers={"origin": "http://127.0.0.1"}).status_code == 200


def test_the_roster_is_editable(client):
    client.put("/roster", json={"name": "1/A Co", "aliases": ["Anvil 6"]})
    assert enter(client, unit="anvil six", type="drone")["fields"]["unit"] == "1/A Co"
    assert client.delete("/roster/1/A Co").status_code == 200
    assert client.get("/roster").json() == []


def test_health_says_which_kind_of_database_this_is(client):
    health = client.get("/health").json()
    assert (health["status"], health["mode"], health["model"]["state"]) == ("ok", "real", "not_configured")


def test_every_json_reply_has_a_schema(client):
    paths = client.get("/openapi.json").json()["paths"]
    replies = {
        f"{method} {path}": operation["responses"].get("200", {}).get("content", {}).get("application/json")
        for path, methods in paths.items()
        for method, operation in methods.items()
    }
    assert [route for route, reply in replies.items() if reply is not None and not reply["schema"]] == []
    assert client.get("/forms").json()["reroute"]["properties"].keys() >= {"from", "to", "avoid"}


def test_blank_parameters_ask_for_nothing(client):
    client.post("/agent/run", json={"text": REPORT})
    assert client.get("/state?limit=200&at=").json()["counts"]["pending"] == 1
    assert len(client.get("/records?kind=&status=&unit=&q=&after=&limit=").json()["items"]) == 1


def test_a_body_of_another_type_is_told_the_header(client):
    reply = client.post("/agent/run", content='{"text": "hello"}', headers={"content-type": "text/plain"})
    assert (reply.status_code, "Content-Type: application/json" in reply.json()["detail"]) == (422, True)
