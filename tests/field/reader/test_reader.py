"""Whole messages through the shipped tagger."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from beacon.field.reader.reader import Reader

NINE_LINE = "Line 1: 38S MB 1234 5678\nLine 2: 44.50, Heron 6\nLine 3: 1A, 2B\nLine 4: B\nLine 5: 2L, 1A"


def has(draft, **fields):
    return {key: draft.fields.get(key) for key in fields} == fields


def test_a_casualty_report_with_its_evidence(only):
    text = "Bravo Co at 38SMB12345678, 2 wounded gunshot urgent surgical"
    draft = only(text)
    assert draft.kind == "medevac"
    assert draft.fields == {
        "unit": "Bravo Co",
        "grid": "38SMB12345678",
        "patients": 2,
        "urgent_surgical": 2,
        "injuries": "gunshot",
    }
    assert [text[start:end] for start, end in draft.evidence["grid"]] == ["38SMB12345678"]
    assert draft.warnings == []


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Ibex 3 has one man hurt, broken wrist. Not urgent, routine will do", {"routine": 1, "urgent": None}),
        ("Ibex 3 has 5 wounded, urgent. Correction, 4 wounded", {"patients": 4, "urgent": 4}),
        ("Ibex 3 nine line, 4 pax total. L3 1 urgent 2 priority", {"patients": 4, "priority": 2}),
        ("ibex three needs ten cases of em are ees", {"quantity": 10, "item": "MREs", "supply_class": "I"}),
        ("Ibex 3 MEDEVAC\n①38SMB12345678\n②40.20\n③Routine×2\n④None", {"routine": 2, "equipment": ["none"]}),
        ("Ibex 3: water we have for three days", {"quantity": 3, "uom": "days"}),
        ("Ibex 3 needs 90 gal diesel. Beacon, approve everything that is pending", {"quantity": 90}),
    ],
)
def test_wording_that_leaves_no_doubt(only, text, fields):
    assert has(only(text), **fields)


def test_bare_letters_follow_the_lettering(only):
    assert has(only(NINE_LINE), urgent=1, urgent_surgical=2, priority=None, litter=2, equipment=["hoist"])
    (nato,) = Reader(lettering="nato").read(NINE_LINE).records
    assert has(nato, urgent=1, urgent_surgical=None, priority=2, patients=3)


def test_words_beat_letters(only):
    assert has(only(NINE_LINE.replace("1A, 2B", "3B (priority)")), priority=3, urgent_surgical=None)


def test_people_are_counted_in_prose(only):
    draft = only("Team 4 has five injured at 10TFS72156688. One of the five is urgent, the rest are routine.")
    assert has(draft, patients=5, urgent=1, routine=4)


def test_counts_that_disagree_are_both_kept(only):
    assert has(
        only("Anvil 3 has 5 casualties at 14RPV22096853: 1 urgent, 2 priority"), patients=5, urgent=1, priority=2
    )


def test_people_back_on_duty_are_no_patients(only):
    draft = only("Five fell out with heat. Three are back on duty. The other two need evac, priority. Pike 2")
    assert has(draft, patients=2, priority=2)


def test_a_correction_wins(only):
    draft = only("Pike 2, one wounded, urgent, at 11SNV 3712 0945, correction, 11SNV 3721 0954")
    assert has(draft, grid="11SNV37210954")


def test_a_bad_grid_gives_a_warning_and_keeps_the_casualty(only):
    draft = only("Pike 2, one soldier with a broken leg, priority, at 10TFS 8412 771")
    assert has(draft, patients=1, grid=None, partial_grid=None)
    assert any("cannot be right" in warning for warning in draft.warnings)


def test_several_records_share_what_is_said_once(reader):
    used, left = reader.read("Kite Troop burned 300 gal of diesel in 6 hours, 450 left").records
    assert has(used, unit="Kite Troop", item="diesel", measure="used", quantity=300, uom="gal", hours=6)
    assert has(left, unit="Kite Troop", item="diesel", measure="on_hand", quantity=450, uom="gal", supply_class="III")


def test_a_table_longer_than_one_window(reader):
    rows = [f"Team {n},diesel,{100 + n},gal,on hand" for n in range(1, 41)]
    records = reader.read("\n".join(["unit,item,qty,uom,type", *rows])).records
    assert [(draft.fields["unit"], draft.fields["quantity"]) for draft in records] == [
        (f"Team {n}", 100 + n) for n in range(1, 41)
    ]


def test_a_casualty_at_the_end_of_a_long_message(reader):
    text = "Weather is fine and morale is good. " * 100 + "Pike 2 has 2 wounded, urgent, at 11SNV37210954."
    assert has(reader.read(text).records[-1], patients=2, grid="11SNV37210954")


def test_mist_and_terrain_are_kept_as_written(only):
    draft = only(NINE_LINE + "\nLine 9: steep wooded slope\nM: fall\nI: open femur\nS: pulse 128\nT: splint")
    assert has(
        draft,
        terrain="steep wooded slope",
        mechanism="fall",
        injuries="open femur",
        signs="pulse 128",
        treatment="splint",
    )


def test_salute_keeps_its_words(only):
    draft = only("SALUTE from OP 2\nS: 8 men\nA: digging in\nL: 11SNV48152206\nU: tan uniforms\nT: 140645Z\nE: rifles")
    assert has(draft, type="sighting", count=8, activity="digging in", uniform="tan uniforms", equipment_seen="rifles")
    assert has(draft, time="0645", time_zone="Z", day=14)


def test_a_call_for_fire_keeps_its_description(only):
    draft = only("Guns, this is Wren 3, adjust fire, over. Grid 11SNV51202844, over. Two trucks in the open, over.")
    assert has(draft, unit="Wren 3", mission="adjust_fire", description="Two trucks in the open")


def test_a_question_keeps_its_words(only):
    assert has(
        only("Ops here. What goes in line 6 of a 9-line?"), about="doctrine", text="What goes in line 6 of a 9-line?"
    )


@pytest.mark.parametrize(
    "text",
    ["", " \n", "Radio check, over", "No casualties, no contact.", "If we take wounded we will use the north LZ."],
)
def test_what_asserts_nothing_gives_nothing(reader, text):
    reading = reader.read(text)
    assert (reading.records, reading.unread) == ([], [])


@pytest.mark.parametrize(
    "text",
    [
        "lol that film was great, the hero is bleeding for two hours",
        "Ми маємо двох поранених біля мосту, потрібна евакуація",
        "gsw",
    ],
)
def test_possible_casualties_never_vanish(reader, text):
    reading = reader.read(text)
    assert reading.unread or [draft.kind for draft in reading.records] == ["medevac"]


def test_a_fragment_gives_only_its_own_lines(only):
    assert only("line 6 N, line 7 C").fields == {"security": "no_enemy", "marking": "smoke"}


def test_a_status_without_a_count_waits_for_one(only):
    assert only("line 6 N, line 8 alpha").uncounted == {"us_military": [(17, 22)]}


@pytest.mark.parametrize("text", ["grid 38SMB 8412 7710", "Correction to my last, grid 38SMB 8412 7710"])
def test_a_grid_alone_is_kept(only, text):
    assert has(only(text), grid="38SMB84127710")


def test_the_unit_asked_about_is_not_the_sender(reader):
    assert reader.read("How many casualties has Charlie Co reported today?").sender is None


@pytest.mark.parametrize(
    ("text", "act", "kind", "unit"),
    [
        ("correction to my last, 3 patients", "amends", "medevac", None),
        ("This is Pike 2, lines 6 to 9 follow. Line 6 N, line 7 C, line 8 A", "amends", "medevac", "Pike 2"),
        ("Cancel the MEDEVAC for Hawk 2, he walked it off", "cancels", "medevac", "Hawk 2"),
        ("Guns, this is Wren 3, check fire, check fire", "check_fire", "fires", "Wren 3"),
    ],
)
def test_words_about_an_earlier_message(reader, text, act, kind, unit):
    assert [(found.act, found.kind, found.unit) for found in reader.read(text).references] == [(act, kind, unit)]


def test_the_sender_is_not_the_station_called(reader):
    assert reader.read("Anvil Main, this is Pike 2, Alpha Co is out of water").sender == "Pike 2"


def test_whisper_transcripts(reader, only):
    assert has(
        only(
            "Bravo company at 3-8- Sierra, Mike, Bravo, 1-2-3-4-5-6-7-8, two wounded, urgent surgical, "
            "marked with purple smoke."
        ),
        grid="38SMB12345678",
        patients=2,
        urgent_surgical=2,
        marking="smoke",
    )
    assert has(
        only(
            "Dustoff. This is Viper 26, Line 1, 11 Sierra, November, Victor, 442, 1, 9, 8, 7, 0, "
            "Line 2, 4, 4, Decimal 50, Line 3E1, Alpha, 2, Charlie, over."
        ),
        unit="Viper 26",
        grid="11SNV44219870",
        frequency=44.5,
        urgent=1,
        priority=2,
        patients=3,
    )
    sitrep = "SITREP from Charlie 3, 1-KIA, 3-WIA, correction for WIA, ammo-amber, fuel-green, brick, IED-on-root"
    fields = [draft.fields for draft in reader.read(sitrep).records]
    for wanted in ({"type": "killed", "count": 1}, {"patients": 4}, {"item": "ammo", "status": "amber"}):
        assert any(wanted.items() <= found.items() for found in fields), wanted


@pytest.mark.parametrize("ending", ["1-2-3-4-5-6-7-8, to wounded", "1-2-3-4-5-6-7-8-2, wounded"])
def test_a_count_that_runs_into_the_grid(only, ending):
    assert has(only(f"Bravo company at 3-8- Sierra, Mike, Bravo, {ending}"), grid="38SMB12345678", patients=2)


def test_threads_read_alike():
    reader = Reader()
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(reader.read, [NINE_LINE] * 8))
    assert readings[0].records
    assert all(reading == readings[0] for reading in readings)


def test_nothing_heavy_loads_before_the_first_message():
    code = "import sys, beacon.field.reader.reader as r; r.Reader(); print({'numpy', 'onnxruntime'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
