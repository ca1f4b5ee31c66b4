import pytest

from tests.pdfs import pdf


def upload(client, name, data):
    return client.post("/rag/index", files={"file": (name, data)})


def names(client):
    return [document["name"] for document in client.get("/rag/list").json()["documents"]]


def test_a_manual_is_added_searched_and_removed(client):
    added = upload(client, "field aid.pdf", pdf("Pad a splint.", "Tighten the tourniquet until the bleeding stops."))
    assert (added.status_code, added.json()["pages"]) == (200, 2)
    status = client.get("/rag/status").json()
    assert (status["method"], status["documents"], status["embedding_model"]) == ("words", 2, None)

    query = {"query": "How do I stop bleeding?", "k": 1}
    (result,) = client.post("/rag/query", json=query).json()["results"]
    assert (result["document"], result["page"]) == ("field aid.pdf", 2)
    assert "tourniquet" in result["text"]
    assert 0 < result["score"] <= 1

    assert client.delete("/rag/index/field aid.pdf").status_code == 200
    assert client.delete("/rag/index/field aid.pdf").status_code == 404
    assert client.post("/rag/query", json=query).json()["results"] == []


UNUSABLE = {
    "locked.pdf": (pdf("Secret.", user_password="key"), "encrypted"),
    "scan.pdf": (pdf(None), "only images"),
    "cut.pdf": (pdf("Text.")[:200], "damaged"),
    "sop.docx": (b"PK\x03\x04", "not a PDF, text or Markdown"),
    "photo.txt": (bytes(range(256)), "not a text file"),
    "empty.md": (b" \n", "no text"),
}


@pytest.mark.parametrize("name", UNUSABLE)
def test_an_unusable_file_is_415_with_the_reason(client, name):
    data, reason = UNUSABLE[name]
    response = upload(client, name, data)
    assert response.status_code == 415
    assert reason in response.json()["detail"]
    assert names(client) == ["beacon-forms.md"]


def test_a_name_reaches_no_file(client, tmp_path):
    kept = tmp_path / "kept.md"
    kept.write_text("mine")
    assert upload(client, str(kept), b"Theirs.").json()["name"] == "kept.md"
    assert client.delete("/rag/index/..%2Fkept.md").status_code == 404
    assert client.delete("/rag/index/kept.md").status_code == 200
    assert kept.read_text() == "mine"


@pytest.mark.parametrize(
    ("body", "status"),
    [({}, 422), ({"query": " "}, 422), ({"query": "a", "k": 0}, 422), ({"query": "a" * 20_001}, 413)],
)
def test_a_bad_query_is_refused(client, body, status):
    assert client.post("/rag/query", json=body).status_code == status
