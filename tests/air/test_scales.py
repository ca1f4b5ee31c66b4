import pytest

from beacon.air import scales


def test_levels_begin_at_their_edges():
    indices = (None, 0, 19.9, 20, 40, 60, 80, 99.9, 100, 400)
    names = "unknown good good fair moderate poor very_poor very_poor extremely_poor extremely_poor"
    assert [scales.level(index) for index in indices] == names.split()


def test_us_levels_end_at_theirs():
    names = [None, "good", "moderate", "unhealthy_for_sensitive_groups", "unhealthy", "very_unhealthy", "hazardous"]
    assert [scales.us_level(index) for index in (None, 50, 51, 150, 151, 300, 620)] == names


def test_sub_indices_agree_with_a_recorded_reply_and_go_past_the_last_edge():
    found = scales.sub_indices({"pm2_5": 22.1, "o3": 200, "no2": 0, "so2": None})
    assert found == pytest.approx({"pm2_5": 44, "o3": 120, "no2": 0}, abs=0.1)


def test_the_driver_is_the_worst_by_index_and_is_not_guessed():
    assert scales.driver(60, {"pm10": 100, "no2": 60}) == "no2"
    assert scales.driver(90, {"pm2_5": None, "no2": 10}) is None
    assert scales.driver(None, {"pm2_5": 80}) is None
