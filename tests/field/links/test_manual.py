"""The examples of docs/links.md."""

import shlex

import httpx2

from beacon.field.links.aip.mapping import VALUES, Ontology
from tests.field.links.aip.stand_in import TOKEN, StandIn
from tests.field.links.tak.far_side import FarSide
from tests.manual import ROOT, blocks
from tests.support import REPORT, beacon, eventually, serving


def test_the_shell_example_connects_both_links():
    with FarSide() as far, StandIn() as foundry:
        (text,) = blocks("links.md", "sh")
        text = text.replace("tcp://tak.example:8087", far.url).replace("...", TOKEN)
        *servers, status = map(
            shlex.split, text.replace("https://example.palantirfoundry.com", foundry.url).splitlines()
        )
        assert [words[-2:] for words in servers] == [["beacon", "serve"]] * 2
        variables = dict(word.split("=") for words in servers for word in words[:-2])
        assert (variables["BEACON_TAK_URL"], variables["AIP_BASE_URL"]) == (far.url, foundry.url)
        with (
            serving(env=variables) as server,
            httpx2.Client(base_url=server.url, trust_env=False, timeout=60) as client,
        ):
            uuid = client.post("/agent/run", json={"text": REPORT}).json()["records"][0]["event_uuid"]
            client.post(f"/agent/confirm/{uuid}")
            eventually(lambda: uuid in foundry.objects and uuid.encode() in far.data, timeout=60)
            assert beacon(*status[1:]).stdout.count("connected") == 2


def test_every_parameter_and_value_is_named_and_the_mapping_loads(tmp_path):
    manual = (ROOT / "docs" / "links.md").read_text()
    names = {name for each in Ontology.load(None).actions.values() for name in (each.action, *each.parameters)}
    assert [name for name in (*names, *VALUES) if f"`{name}`" not in manual] == []
    (tmp_path / "m.toml").write_text(*blocks("links.md", "toml"))
    assert Ontology.load(tmp_path / "m.toml").entities["base"].location == ("y", "x")
