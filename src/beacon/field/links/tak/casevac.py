"""Between a MEDEVAC form and the `_medevac_` element behind ATAK's CASEVAC form."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement

from beacon.field.forms import Fields, Medevac
from beacon.field.forms.base import phrase, words
from beacon.field.forms.medevac import NATIONALITY, PATIENT_TYPE, PRECEDENCE
from beacon.field.intake.messages import MAX_CHARACTERS
from beacon.field.links.tak.cot import Cot, number

# ATAK stores a choice as its place in a list, and fails on a letter.
_CHOICES = {
    "security": ("security", ("no_enemy", "possible_enemy", "enemy_in_area", "escort_required")),
    "marking": ("hlz_marking", ("panels", "pyro", "smoke", "none", "other")),
}
_EQUIPMENT = {
    "none": "equipment_none",
    "hoist": "hoist",
    "extraction": "extraction_equipment",
    "ventilator": "ventilator",
}
_COUNTS = {name: name.replace("non_us", "nonus") for name in (*PATIENT_TYPE, *NATIONALITY)}
# ATAK's form has three precedences, so the other two count under their nearest.
_LINE_3 = {"urgent": ("urgent", "urgent_surgical"), "priority": ("priority",), "routine": ("routine", "convenience")}
_MIST = {"zap": "z", "mechanism": "m", "injuries": "i", "signs": "s", "treatment": "t"}
_GROUND = {"terrain_slope": "sloping", "terrain_rough": "rough", "terrain_loose": "loose sand or dirt"}
_NO_FIELD = {
    "equipment_detail": "other equipment",
    "hlz_other": "other marking",
    "child": "children",
    "marked_by": "marked by",
    "winds_are_from": "winds from",
    "friendlies": "friendlies",
    "enemy": "enemy",
    "hlz_remarks": "landing zone",
    "zone_protected_coord": "protected zone",
}
MAX_ZAP = 200


def as_element(form: Medevac, title: str, remarks: str) -> Element:
    """A line that was not sent is left out: a 0 on line 6 would assert that there is no enemy."""
    counts = {name: sum(form.counts(members).values()) for name, members in _LINE_3.items()}
    counts |= {attribute: getattr(form, name) for name, attribute in _COUNTS.items()}
    attributes = {"title": title, "casevac": "false", "medline_remarks": remarks}
    attributes |= {"freq": str(form.frequency)} if form.frequency else {}
    attributes |= {name: str(count) for name, count in counts.items() if count}
    attributes |= {_EQUIPMENT[item]: "true" for item in form.equipment or ()}
    for name, (attribute, choices) in _CHOICES.items():
        if choice := getattr(form, name):
            attributes[attribute] = str(choices.index(choice))
    if form.terrain:
        attributes |= {"terrain_other": "true", "terrain_other_detail": form.terrain}
    element = Element("_medevac_", attributes)
    if mist := {letter: value for name, letter in _MIST.items() if (value := getattr(form, name))}:
        SubElement(SubElement(element, "zMistsMap"), "zMist", {"title": "ZMIST1", **mist})
    return element


def unshown(form: Medevac) -> Iterator[str]:
    """What the crew must know, and ATAK's form has no box for."""
    total, stated = form.total(), form.counts(PRECEDENCE)
    if form.urgent_surgical:
        yield f"{form.urgent_surgical} of the urgent: URGENT SURGICAL"
    if form.convenience:
        yield f"{form.convenience} of the routine: convenience"
    if total and total != sum(stated.values()):
        yield f"patients in all: {total}" + ("" if stated else ", precedence not given")
    if form.cbrn:
        yield f"CBRN: {', '.join(form.cbrn)}"
    if form.callsign:
        yield f"call sign at the site: {form.callsign}"
    if form.place:
        yield f"at {form.place}"
    if form.remarks:
        yield form.remarks


def as_fields(event: Cot) -> Fields:
    """All that a CASEVAC states. What fits no field is kept in the remarks."""
    element = event.find("_medevac_")
    given = {} if element is None else {name: value.strip() for name, value in element.items()}
    fields, odd = _coded(given)
    if point := event.point():
        fields |= {"lat": point[0], "lon": point[1]}
    if total := sum(fields.get(name, 0) for name in PRECEDENCE):
        fields["patients"] = total
    fields |= _mists([] if element is None else element.findall("zMistsMap/zMist"))
    if len(fields.get("zap", "")) > MAX_ZAP:
        odd.append(f"zap numbers: {fields.pop('zap')}")
    # Unless someone has named it, a marker's call sign is only its title.
    callsign, title = event.get("contact", "callsign"), given.get("title")
    fields |= {
        "unit": event.get("link", "parent_callsign") or event.get("creator", "callsign"),
        "callsign": callsign != title and callsign,
        "equipment": [name for name, attribute in _EQUIPMENT.items() if _is_set(given.get(attribute))],
        "terrain": _terrain(given),
        "remarks": phrase(
            *dict.fromkeys((given.get("medline_remarks"), event.element.findtext("detail/remarks", "").strip())),
            *(f"{label}: {given[name]}" for name, label in _NO_FIELD.items() if given.get(name, "0") not in ("", "0")),
            *odd,
            separator="; ",
        ),
    }
    fields |= {name: value[:MAX_CHARACTERS] for name, value in fields.items() if isinstance(value, str)}
    return {name: value for name, value in fields.items() if value or name in ("lat", "lon")}


def _coded(given: dict[str, str]) -> tuple[Fields, list[str]]:
    """The numbers and choices, and in words those that are none."""
    fields: Fields = {}
    odd = []
    attributes = {"frequency": "freq"} | {name: name for name in PRECEDENCE} | _COUNTS
    for name, attribute in (attributes | {name: attribute for name, (attribute, _) in _CHOICES.items()}).items():
        if not (text := given.get(attribute)):
            continue
        value, choices = number(text), _CHOICES[name][1] if name in _CHOICES else ()
        if value is None or value < 0 or (name != "frequency" and value % 1) or (choices and value >= len(choices)):
            odd.append(f"{words(name)} as sent: {text}")
        else:
            fields[name] = value if name == "frequency" else choices[int(value)] if choices else int(value)
    return fields, odd


def _mists(mists: list[Element]) -> Fields:
    """The form has one MIST report, so with several patients each value starts with its ZMIST's title."""
    titles = [f"{mist.get('title') or f'ZMIST{n}'}: " if len(mists) > 1 else "" for n, mist in enumerate(mists, 1)]
    return {
        name: "; ".join(
            title + value for title, mist in zip(titles, mists, strict=True) if (value := mist.get(letter, "").strip())
        )
        for name, letter in _MIST.items()
    }


def _terrain(given: dict[str, str]) -> str:
    return phrase(
        *(said for name, said in _GROUND.items() if _is_set(given.get(name))),
        _is_set(given.get("terrain_slope")) and (towards := given.get("terrain_slope_dir")) and f"slope: {towards}",
        given.get("terrain_other_detail"),
        (obstacles := given.get("obstacles")) and f"obstacles: {obstacles}",
        separator="; ",
    )


def _is_set(flag: str | None) -> bool:
    return (flag or "").lower() == "true"
