import pytest

from beacon.core.errors import BeaconError
from beacon.core.parsing import MAX_JSON_DEPTH, MAX_YAML_DEPTH, parse_json, parse_yaml


@pytest.mark.parametrize(("parse", "depth"), [(parse_json, MAX_JSON_DEPTH), (parse_yaml, MAX_YAML_DEPTH)])
def test_nesting_is_read_as_far_as_the_limit(parse, depth):
    assert parse("[" * depth + "1" + "]" * depth, "a")
    for beyond in (depth + 1, 30_000):
        with pytest.raises(BeaconError, match=f"a is nested more than {depth} deep"):
            parse("[" * beyond + "1" + "]" * beyond, "a")


@pytest.mark.parametrize(
    ("parse", "text", "told"),
    [
        (parse_json, '{\n"a": }', "not valid JSON.*line 2"),
        (parse_json, r'"\ud800"', "not valid JSON"),
        (parse_json, "9" * 5000, "not valid JSON"),
        (parse_yaml, "a: &one [1]\nb: [*one, *one]", r"the alias \*one"),
        (parse_yaml, "a" * 65_537, "limit of 65,536 characters"),
        *[(parse_yaml, text, "not valid YAML") for text in ("[", "2025-13-01", "!!bool a", "!!timestamp a", "\0")],
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else value.__name__,
)
def test_a_fault_is_named(parse, text, told):
    with pytest.raises(BeaconError, match=told):
        parse(text, "a")
