import pytest

from beacon.field.eval.scoring import Label, faults, matches

LABELS = [
    Label(kind="medevac", fields={"unit": {"any": ["Bravo Co", "Viper 6"]}, "patients": 2}, may={"litter": 2}),
    Label(kind="event", fields={"type": "ied"}, optional=True),
]
RIGHT = {"unit": "Bravo Company", "patients": 2}


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([("medevac", RIGHT)], []),
        ([("event", {"type": "ied"}), ("medevac", RIGHT | {"litter": 2, "urgent": 0, "injuries": "burns"})], []),
        ([("medevac", RIGHT | {"patients": 3})], [("wrong", "patients", True)]),
        ([("medevac", RIGHT | {"litter": 1})], [("wrong", "litter", False)]),
        ([("medevac", RIGHT | {"urgent": 2})], [("invented", "urgent", True)]),
        ([("medevac", {"unit": "viper six"})], [("missed", "patients", False)]),
        ([], [("missed", None, True)]),
        ([("medevac", RIGHT), ("fires", {})], [("invented", None, True)]),
    ],
)
def test_faults_and_which_are_critical(records, expected):
    assert [(fault.what, fault.field, fault.critical) for fault in faults(LABELS, records)] == expected


def test_a_quantity_of_zero_is_a_value():
    assert faults([Label(kind="consumption", fields={"quantity": 0})], [("consumption", {})])[0].what == "missed"


def test_names_are_compared_loosely_but_not_anyhow():
    assert matches("route", "MSR Copper north", "Route Copper")
    assert matches("avoid", ["the ford", "Alder bridge"], "Alder")
    assert not matches("unit", "Viper 2", "Viper 6")
    assert not matches("unit", "we think it was maybe Viper 6", "Viper 6")
