"""The whole engine on real models: the tiny one of CI for the guards, and with `BEACON_E2E=1` a user's own."""

import os
from contextlib import suppress

import pytest

from beacon.core.models.settings import ModelSettings
from beacon.core.models.turns import ModelError
from beacon.field.agent.checkup import check_model
from beacon.field.settings import Settings
from tests.llama import ALIAS, CONTEXT, llama_server
from tests.support import GRID, REPORT

pytestmark = pytest.mark.outside


@pytest.fixture(scope="module")
def url():
    with llama_server() as address:
        yield address


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_model_too_small_to_read_loses_and_invents_nothing(url, make_node, provider):
    settings = {"provider": provider, "base_url": url, "model": ALIAS, "max_output_tokens": 96, "agent_timeout_s": 0}
    node = make_node(engine="model", **settings)
    with suppress(ModelError):
        node.ask(REPORT)
    assert "answered 4" not in (node.agent.model_status().detail or ""), "the server must take the prompt and tools"
    for record in node.pending():
        assert (record.fields.get("grid", GRID), record.fields.get("patients", 2)) == (GRID, 2)
    assert node.pending() or node.catalogue.inbox().count == 1
    assert node.agent.trace.steps()[-1].kind == "SURFACE"


def test_the_doctor_reads_the_real_context(url):
    checks = check_model(Settings.load(base_url=url, model=ALIAS, max_output_tokens=8, agent_timeout_s=0))
    assert [check.detail for check in checks if check.name == "context"] == [f"the server gives {CONTEXT:,} tokens"]


# Not a skip, which `make test-all` counts as a failure: without the variable there is no model to test.
if os.environ.get("BEACON_E2E") == "1":
    OWN = ModelSettings.load()  # Now, before each test's environment is cleared.

    @pytest.fixture
    def own(make_node):
        chosen = OWN.model_dump(exclude={"home"})
        return make_node(engine="model", **chosen | {"base_url": OWN.endpoint.url or None, "api_key": OWN.endpoint.key})

    def test_own_model_reads_a_casualty_report(own):
        (record,) = own.ask(REPORT).records
        assert (record.status, record.fields["grid"], record.fields["urgent_surgical"]) == ("pending", GRID, 2)

    def test_own_model_makes_a_call_for_each_amount(own):
        records = own.ask("Alpha Co burned three hundred gallons of diesel and has 450 gallons left").records
        assert {(r.fields["measure"], r.fields["quantity"]) for r in records} == {("used", 300), ("on_hand", 450)}

    def test_own_model_makes_nothing_of_chat(own):
        assert own.ask("Viper 6, radio check, no casualties, over").records == []

    def test_own_model_cites_the_library(own):
        answer = own.ask("What does the manual say goes in line 6 of a 9-line?").answers[0]
        assert (answer.engine, "] beacon-forms.md" in answer.text) == ("model", True)
