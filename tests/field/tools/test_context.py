import pytest

from beacon.core.errors import Conflict
from tests.support import GRID


def test_a_partial_grid_is_completed_from_the_last_position_and_marked(node):
    node.report_event(unit="Bravo Co", type="position", grid=GRID)
    record = node.request_medevac(unit="B Co", partial_grid="130570", patients=1)
    assert (record.fields["grid"], record.fields["partial_grid"]) == ("38SMB130570", "130570")
    assert record.warnings == ["grid completed from the last position of B Co: the message gave only 130570"]


def test_the_area_completes_it_for_a_unit_with_no_position(make_node):
    record = make_node(area="38SMB").report_event(unit="OP 3", type="drone", partial_grid="MB13005700")
    assert (record.fields["grid"], record.fields["completed_from"]) == ("38SMB13005700", "the configured area")


def test_the_grid_of_a_call_for_fire_is_never_completed(make_node):
    assert "grid" not in make_node(area="38SMB").request_fires(unit="Hawk 3", partial_grid="130570").fields


def test_a_stated_time_follows_the_zone_and_its_edits(make_node):
    node = make_node(timezone="Europe/Tallinn")
    record = node.enter("event", {"type": "contact", "time": "2350"}, at="2026-03-09T00:10")
    assert record.fields["occurred_at"] == "2026-03-08T21:50:00Z"
    assert node.amend(record.event_uuid, {"time": "0005"}).fields["occurred_at"] == "2026-03-08T22:05:00Z"


def test_all_names_of_a_unit_are_one_unit_even_in_earlier_records(node):
    earlier = node.report_event(unit="viper two six", type="drone")
    node.report_event(unit="Charlie Co", type="drone")
    node.roster.put("Bravo Company", ["Viper 2-6"])
    later = node.report_event(unit="B Co", type="contact")
    assert later.fields["unit"] == "Bravo Company"
    assert {record.event_uuid for record in node.catalogue.page(unit="Bravo").items} == {
        earlier.event_uuid,
        later.event_uuid,
    }


def test_two_units_cannot_share_a_call_sign(node):
    node.roster.put("Bravo Co", ["Viper 6"])
    with pytest.raises(Conflict, match="already a name of Bravo Co"):
        node.roster.put("Charlie Co", ["viper six"])
    node.roster.remove("Viper 6")
    assert node.roster.put("Charlie Co", ["viper six"]).aliases == ["viper six"]


def test_a_query_counts_one_units_casualties(node):
    node.request_medevac(unit="Charlie Co", grid=GRID, patients=2)
    node.request_medevac(unit="C Company", place="the ford", patients=1)
    node.request_medevac(unit="Delta Co", place="the mill", patients=5)
    answer = node.query_state(about="medevac", unit="Charlie Co")
    assert answer.text.startswith("2 MEDEVAC requests for Charlie Co, 3 patients in all:")
    assert len(node.query_state(about="pending", unit="Delta").records) == 1
    assert node.query_state(about="fires").text == "No fire requests."
