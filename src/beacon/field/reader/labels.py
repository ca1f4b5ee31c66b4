"""What the tagger can say. The order of each tuple is the order of the model's outputs."""

PRECEDENCES = ("urgent", "urgent_surgical", "priority", "routine", "convenience")
PATIENT_TYPES = ("litter", "ambulatory")
STATUSES = ("us_military", "us_civilian", "non_us_military", "non_us_civilian", "epw")
PATIENT_FACTS = (*PRECEDENCES, *PATIENT_TYPES, *STATUSES)
GROUPS = ("some", "one", "rest")
EQUIPMENT = ("no_equipment", "hoist", "extraction", "ventilator")
SECURITY = ("no_enemy", "possible_enemy", "enemy_in_area", "escort_required")
MARKINGS = ("panels", "pyro", "smoke", "no_marking", "other_marking")
CONTAMINATION = ("no_cbrn", "chemical", "biological", "radiological", "nuclear")
LINES = tuple(f"line{number}" for number in range(3, 10))
MISSIONS = ("adjust_fire", "fire_for_effect", "suppress", "immediate_suppression", "immediate_smoke")
CONTROLS = ("when_ready", "at_my_command", "time_on_target")
ACTS = ("amends", "cancels", "check_fire")

CASUALTY_ROLES = (
    *("total", *GROUPS, "injury", *PATIENT_FACTS, *EQUIPMENT, *SECURITY, *MARKINGS, *CONTAMINATION),
    *("freq", "callsign", *LINES),
)
SUPPLY_ROLES = ("amount", "uom", "item", "class", "period")
FIRES_ROLES = (*MISSIONS, *CONTROLS, "danger_close")
ROUTE_ROLES = ("from", "to", "avoid")
ROLES = (
    *("", "cue", "unit", "loc", "place", "time", "count", "route"),
    *(*CASUALTY_ROLES, *SUPPLY_ROLES, *FIRES_ROLES, *ROUTE_ROLES, *ACTS),
)
# Roles that only describe a record. Any other can be the reason why there is one.
DESCRIBING = frozenset({"unit", "loc", "place", "time", "route", "count", "uom", "period", "freq", "callsign"})

MEASURES = ("used", "on_hand", "received", "requested")
EVENTS = (
    *("contact", "indirect_fire", "ied", "drone", "sighting", "route_blocked", "route_open", "position"),
    *("equipment", "killed", "cbrn", "other"),
)
SUBJECTS = ("medevac", "consumption", "event", "fires", "reroute", "pending", "doctrine")
TOPICS = ("medevac", "fires", "reroute", "forecast", *MEASURES, *EVENTS, *(f"query:{about}" for about in SUBJECTS))

# How many records a span belongs to: none (negated, planned, the station called), one, or several.
SCOPES = ("void", "own", "shared")


def kind_of(topic: str) -> str:
    """The kind of record that a topic gives."""
    if topic in MEASURES:
        return "consumption"
    return "event" if topic in EVENTS else topic.partition(":")[0]
