import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beacon.field.grids import GridError, complete_grid, distance_m, grid_at, parse_grid, parse_partial_grid, spaced


@pytest.mark.parametrize("text", ["38SMB12345678", "38s mb 1234 5678", " 38 S M B 12 34 56 78 "])
def test_a_grid_is_the_same_however_it_is_spaced(text):
    assert parse_grid(text).text == "38SMB12345678"


def test_the_zone_loses_its_leading_zero():
    assert parse_grid("04QEJ 97987 90670").text == "4QEJ9798790670"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("38SMB1234567", "7 digits"),
        ("38SMB 123 45678", "halves have 3 and 5"),
        ("38SAB44106725", "no square AB"),
        ("38RMB12345678", "does not lie in band 38R"),
        ("38IMB12345678", "no square"),
        ("hill 402", "not a full grid"),
    ],
)
def test_an_impossible_grid_says_why(text, cause):
    with pytest.raises(GridError, match=cause):
        parse_grid(text)


def test_a_grid_just_past_its_band_is_kept_with_a_warning():
    just_north = grid_at(32.05, 44.5).replace("38S", "38R")
    assert "just outside band R" in parse_grid(just_north).warning


def test_partial_grids():
    assert parse_partial_grid("mb 1234 5678") == "MB12345678"
    assert spaced("123456") == "123 456"
    with pytest.raises(GridError, match="5 digits"):
        parse_partial_grid("12345")


@given(st.floats(-70, 70), st.floats(-179, 179), st.floats(-0.1, 0.1), st.floats(-0.1, 0.1))
def test_a_partial_grid_is_completed_from_anywhere_near_it(lat, lon, north, east):
    true = grid_at(lat, lon, 8)
    completed = complete_grid(true[-10:], parse_grid(grid_at(lat + north, lon + east)))
    assert distance_m(completed.point, (lat, lon)) < 20


def test_bare_digits_are_completed_into_the_neighbouring_square_when_that_is_nearer():
    assert complete_grid("010500", parse_grid("38SMB990500")).text == "38SNB010500"


@pytest.mark.outside
def test_points_agree_with_geographiclib():
    if not shutil.which("GeoConvert"):
        pytest.skip("GeoConvert is not installed")
    grids = [grid_at(lat + 0.37, lon + 0.61) for lat in range(-78, 83, 7) for lon in range(-180, 180, 23)]
    answer = subprocess.run(
        ["GeoConvert", "-p", "3"], input="\n".join(grids), capture_output=True, text=True, check=True
    )
    for grid, line in zip(grids, answer.stdout.splitlines(), strict=True):
        assert distance_m(parse_grid(grid).point, tuple(map(float, line.split()))) < 2
