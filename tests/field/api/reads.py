"""Every way to read a node over HTTP."""

READS = """
    /health /state /state?at=1000-01-02T00:00Z /state?at=9000-01-01T00:00Z /records /records?q=a /inbox /roster
    /forecast /forecast/history /forecast/matrix /supply/requests /supply/sizes /thresholds /insights?dismissed=1
    /export?format=csv&status=any /export?format=jsonl /export?format=geojson /handover /handover?format=text
    /roads/hazards /agent/status /agent/reasoning /mesh/conflicts /mesh/messages /imports /demo/status
""".split()
QUESTIONS = "How many casualties so far? How long will the diesel last? What is pending?"


def assert_readable(http):
    """All of them answer, and so do the questions that look at many records."""
    replies = [http.get(path) for path in READS]
    replies += [http.get(f"/records/{record['event_uuid']}") for record in http.get("/records").json()["items"]]
    replies.append(http.post("/whatif", json={"use_factor": 0.01, "resupply_in_hours": 10_000}))
    replies.append(http.post("/agent/run", json={"text": QUESTIONS}))
    assert [(str(reply.url), reply.text) for reply in replies if reply.status_code != 200] == []
