"""The MEDEVAC request: a 9-line with its MIST report."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Literal

from pydantic import Field

from beacon.core.text import counted
from beacon.field.forms.base import LOCATION, TIME, Count, Located, Name, Rows, Text, Timed, given, phrase, words
from beacon.field.lettering import Lettering

PRECEDENCE = ("urgent", "urgent_surgical", "priority", "routine", "convenience")
PATIENT_TYPE = ("litter", "ambulatory")
NATIONALITY = ("us_military", "us_civilian", "non_us_military", "non_us_civilian", "epw")
BREAKDOWNS = {"precedence": PRECEDENCE, "patient type": PATIENT_TYPE, "nationality": NATIONALITY}

TIME_LIMITS = {
    "urgent": timedelta(hours=1),
    "urgent_surgical": timedelta(hours=1),
    "priority": timedelta(hours=4),
    "routine": timedelta(hours=24),
}
LINE_OF_MISSING = {"grid": 1, "frequency": 2, "patients": 3, "precedence": 3, "equipment": 4, "litter": 5}
"""Lines 1 to 5 launch the mission; the rest may follow."""

LINE_LABELS = (
    "Pickup site",
    "Frequency, call sign",
    "Precedence",
    "Special equipment",
    "Patient type",
    "Security",
    "Marking",
    "Nationality",
    "CBRN, terrain",
)
_LETTERS = {
    3: dict(zip(PRECEDENCE, "ABCDE", strict=True)),
    4: {"none": "A", "hoist": "B", "extraction": "C", "ventilator": "D"},
    5: {"litter": "L", "ambulatory": "A"},
    6: {"no_enemy": "N", "possible_enemy": "P", "enemy_in_area": "E", "escort_required": "X"},
    7: {"panels": "A", "pyro": "B", "smoke": "C", "none": "D", "other": "E"},
    8: dict(zip(NATIONALITY, "ABCDE", strict=True)),
    9: {"chemical": "C", "biological": "B", "radiological": "R", "nuclear": "N"},
}
# The NATO card has three precedences, so the other two print as their nearest, beside their own words.
_NATO_LINE_3 = dict(zip(PRECEDENCE, "AABCC", strict=True))
_SAID = {
    "us_military": "US military",
    "us_civilian": "US civilian",
    "non_us_military": "non-US military",
    "non_us_civilian": "non-US civilian",
    "epw": "enemy prisoner of war",
}


class Medevac(Located, Timed):
    """Living casualties who need evacuation from one pickup site."""

    kind = "medevac"
    heading = "MEDEVAC 9-line"
    needs_confirmation = True
    groups = ((*LOCATION, "place"), ("patients", *PRECEDENCE, *PATIENT_TYPE, *NATIONALITY), TIME)

    frequency: float | None = Field(None, gt=0, le=100_000)
    """Line 2: MHz at the pickup site."""
    callsign: Name | None = Field(None, title="Call sign")
    """Line 2: whom to contact at the site."""
    patients: Count | None = None
    """The total of patients."""
    urgent: Count | None = None
    """Line 3: patients to move within 1 hour."""
    urgent_surgical: Count | None = None
    """Line 3: patients who need surgery within 1 hour."""
    priority: Count | None = None
    """Line 3: patients to move within 4 hours."""
    routine: Count | None = None
    """Line 3: patients to move within 24 hours."""
    convenience: Count | None = None
    """Line 3: patients with no time limit."""
    equipment: list[Literal["none", "hoist", "extraction", "ventilator"]] | None = Field(
        None, min_length=1, max_length=10
    )
    """Line 4: special equipment."""
    litter: Count | None = None
    """Line 5: patients on a stretcher."""
    ambulatory: Count | None = None
    """Line 5: patients who can walk."""
    security: Literal["no_enemy", "possible_enemy", "enemy_in_area", "escort_required"] | None = None
    """Line 6: security at the pickup site."""
    marking: Literal["panels", "pyro", "smoke", "none", "other"] | None = None
    """Line 7: how the site is marked."""
    us_military: Count | None = Field(None, title="US military")
    """Line 8."""
    us_civilian: Count | None = Field(None, title="US civilian")
    """Line 8."""
    non_us_military: Count | None = Field(None, title="Non-US military")
    """Line 8."""
    non_us_civilian: Count | None = Field(None, title="Non-US civilian")
    """Line 8."""
    epw: Count | None = Field(None, title="EPW")
    """Line 8: enemy prisoners of war."""
    cbrn: list[Literal["none", "chemical", "biological", "radiological", "nuclear"]] | None = Field(
        None, min_length=1, max_length=10, title="CBRN"
    )
    """Line 9: contamination."""
    terrain: Text | None = None
    """Line 9 in peacetime: the ground at the site."""
    zap: Name | None = None
    """MIST: the casualty's number."""
    mechanism: Text | None = None
    """MIST: what caused the injury."""
    injuries: Text | None = None
    """MIST: the wounds or illness."""
    signs: Text | None = None
    """MIST: signs and symptoms."""
    treatment: Text | None = None
    """MIST: treatment given."""
    remarks: Text | None = None
    """Anything else that the crew should know."""

    def counts(self, names: Sequence[str]) -> dict[str, int]:
        """The counts among `names` that are above zero."""
        return {name: count for name in names if (count := getattr(self, name))}

    def total(self) -> int | None:
        """The stated total, else the sum of line 3, else of line 5."""
        return self.patients or sum(self.counts(PRECEDENCE).values()) or sum(self.counts(PATIENT_TYPE).values()) or None

    def precedence(self) -> str | None:
        """The most pressing precedence that any patient has."""
        return next(iter(self.counts(PRECEDENCE)), None)

    def missing(self) -> list[str]:
        needs = {
            "grid": self.point(),
            "frequency": self.frequency,
            "patients": self.total(),
            "precedence": self.precedence(),
            "equipment": self.equipment,
            "litter": self.counts(PATIENT_TYPE),
            "security": self.security,
            "marking": self.marking,
        }
        return [name for name, value in needs.items() if not value]

    def warnings(self) -> Iterator[str]:
        yield from super().warnings()
        if self.where() and not self.point():
            lack = "a grid without its zone" if self.partial_grid else "a named place, with no grid"
            yield f"the pickup site is only {lack}: make sure that the crew can find it"
        total = self.total()
        for label, names in BREAKDOWNS.items():
            parts = sum(self.counts(names).values())
            if total and parts and parts != total:
                yield f"{counted(total, 'patient')} in all, but the counts by {label} add up to {parts}"
        for label, values in (("equipment", self.equipment), ("cbrn", self.cbrn)):
            if values and "none" in values and len(set(values)) > 1:
                yield f"{label} is given both as none and as something"

    def obstacle(self) -> str | None:
        return None if self.where() else "it has no pickup site: add a grid or a place"

    def likeness(self) -> tuple[object, ...] | None:
        whose = self.spot() or self._unit_key()
        return (whose, self.total()) if whose else None

    def summary(self) -> str:
        total = self.total()
        patients = counted(total, "patient") if total else "patients not counted"
        precedence = _in_words(self.counts(PRECEDENCE))
        return phrase(patients, precedence and f"({precedence})", self.where() and f"at {self.where()}")

    def lines(self) -> dict[int, str | None]:
        """The nine lines in words; `None` for one that was not sent."""
        total = self.total()
        lines = {line: _in_words(values) for line, values in self._coded().items()} | {
            1: self.where(),
            2: phrase(self.frequency and f"{self.frequency:.3f}".removesuffix("0"), self.callsign, separator=", "),
        }
        if total and not lines[3]:
            lines[3] = f"{counted(total, 'patient')}, precedence not given"
        lines[9] = phrase(lines[9], self.terrain, separator="; ")
        return {line: lines[line] or None for line in range(1, 10)}

    def rows(self, lettering: Lettering) -> Rows:
        letters = _LETTERS | ({3: _NATO_LINE_3} if lettering == "nato" else {})
        codes = {line: _in_letters(values, letters[line]) for line, values in self._coded().items()}
        lines = [
            (f"{line} {LINE_LABELS[line - 1]}", f"{codes[line]} ({said})" if codes.get(line) else said)
            for line, said in self.lines().items()
        ]
        total = self.total()
        return [
            *given(("Unit", self.unit), ("Patients", str(total) if total else None), ("Time", self.when())),
            *lines,
            *given(
                ("Z Zap number", self.zap),
                ("M Mechanism", self.mechanism),
                ("I Injuries", self.injuries),
                ("S Signs", self.signs),
                ("T Treatment", self.treatment),
                ("Remarks", self.remarks),
            ),
        ]

    def _coded(self) -> dict[int, Mapping[str, int | None]]:
        """The values of the lettered lines, each with its count if it has one."""
        return {
            3: self.counts(PRECEDENCE),
            4: dict.fromkeys(self.equipment or ()),
            5: self.counts(PATIENT_TYPE),
            6: {self.security: None} if self.security else {},
            7: {self.marking: None} if self.marking else {},
            8: self.counts(NATIONALITY),
            9: dict.fromkeys(self.cbrn or ()),
        }


def _in_words(values: Mapping[str, int | None]) -> str | None:
    return ", ".join(phrase(count, _SAID.get(value, words(value))) for value, count in values.items()) or None


def _in_letters(values: Mapping[str, int | None], letters: Mapping[str, str]) -> str:
    return " ".join(f"{count or ''}{letters[value]}" for value, count in values.items() if value in letters)
