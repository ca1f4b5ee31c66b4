"""Makes 9-lines and supply tables in many layouts, as markup. Their shapes are regular, so code can vary them."""

from collections.abc import Callable, Sequence
from random import Random

from beacon.field.reader.labels import (
    CONTAMINATION,
    EQUIPMENT,
    MARKINGS,
    MEASURES,
    PATIENT_TYPES,
    PRECEDENCES,
    SECURITY,
    STATUSES,
)
from training.markup import Message, Part, parse
from training.speech import phonetic

Draw = Callable[[str], Part]
"""Gives a span of some role from the written messages."""

_HEADINGS = (
    "Location|Grid|Pickup site|LOC|PZ|HLS|Pick-up point",
    "Freq|Freq/CS|Frequency and call sign|Comms|Radio|Callsign & freq",
    "Precedence|Patients by precedence|PREC|Priority|Number of patients|Urgency",
    "Equipment|Special equipment|Spec equip|EQPT|Special kit",
    "Type|Patients by type|Patient type|Litter/Ambulatory|# Patients|Mobility",
    "Security|Security at pickup site|SEC|Enemy|LZ security|Threat",
    "Marking|Method of marking|Mark|LZ marking|Marked by",
    "Nationality|Nationality and status|NAT|Status|Patient status",
    "CBRN|NBC|Contamination|Terrain/NBC|NBC contamination",
)
_MARKERS = (
    *(
        "Line # ",
        "Line #: ",
        "line # ",
        "line #, ",
        "Line #. ",
        "LINE # - ",
        "Line # is ",
        "L# ",
        "L#: ",
        "Ln# ",
        "Ln #: ",
    ),
    *("#. ", "#) ", "(#) ", "#: ", "#/ ", "#-", "# ", "# - ", "[#] ", "#=", "- Line #: ", "**Line #:** ", "#."),
)
_OPENINGS = (
    *(
        "",
        "",
        "",
        "{9 line|cue}",
        "{MEDEVAC|cue} request",
        "{9-LINE|cue} {MEDEVAC|cue}",
        "{nine liner|cue} from SENDER",
    ),
    *("CALLED, this is SENDER, {9-line|cue} follows", "CALLED de SENDER", "SENDER {CASEVAC|cue}", "From: SENDER"),
    "CALLED this is SENDER, request {MEDEVAC|cue}, prepare to copy",
)
_RADIO_LINES = ("{} {}", "{} {}", "{}, {}", "{} / {}", "{}, call sign {}", "FM {} c/s {}", "{1} on {0}", "{1}, {0} MHz")
_TERRAIN = ("open field", "flat, wires to the north", "steep slope", "road, 2 masts 100 m east", "dry river bed", "N/A")
_CLOSINGS = ("", "", "", "", "over", "how copy?", "read back, over", "MIST to follow", "EOM")
_MEASURE_HEADINGS = {
    "used": "Used|Consumed|Expended|Issued|Used today|Exp",
    "on_hand": "On hand|On hand|O/H|O/H|OH|Stock|Remaining|Balance|Held|Left|In stock",
    "received": "Received|Rcvd|Delivered|Recd",
    "requested": "Requested|Req|Need|Required|Demand|Request|Order",
}
_UOMS = {"I": "cases|gal|L|kg|boxes|pallets|DOS", "III": "gal|L|litres|lbs", "V": "rds|rounds|boxes|ea"}


class Forms:
    """Random forms, filled in with words from the written messages."""

    def __init__(self, draw: Draw, rng: Random) -> None:
        self.draw = draw
        self.rng = rng

    def nine_line(self) -> Message:
        """Numbered, headed or positional; in letters, words or both; whole or in part."""
        rng, sender = self.rng, self.draw("unit").text
        style = rng.choices(("numbered", "both", "headed", "positional"), (6, 1.5, 1, 2))[0]
        marker = rng.choice(_MARKERS)
        between = rng.choice(("\n", "\n", "\n", ", ", ". ", " ", " | ", "; ", ", break, "))
        lines = dict(enumerate(self._lines(sender), 1))
        numbers = list(lines)[: rng.choice((5, 7, 8, 9, 9, 9, 9))]
        opening = rng.choice(_OPENINGS)
        if style == "positional":
            between = rng.choice(("\n", "\n", " / ", "//", "/", " | ", "; ", " - ", ", ", " break "))
        elif rng.random() < 0.3 and "line" in marker.lower():
            numbers = rng.choice(
                (numbers[5:] or numbers, sorted(rng.sample(numbers[2:], rng.randint(1, 3))), rng.sample(numbers, 5))
            )
            opening = rng.choice((opening, "", "SENDER, {remaining lines|amends} follow"))
        rows = [
            (marker.replace("#", str(number)) if style in ("numbered", "both") else "")
            + (self._pick(_HEADINGS[number - 1]) + ": " if style in ("headed", "both") else "")
            + lines[number]
            for number in numbers
        ]
        opening = opening.replace("SENDER", f"{{{sender}|unit}}").replace(
            "CALLED", f"{{{self.draw('called').text}|unit -}}"
        )
        text = between.join(filter(None, (opening, *rows, rng.choice(_CLOSINGS))))
        return parse(f"medevac :: {text}")

    def table(self) -> Message:
        """A row for each item, with a column for each measure or one that names it."""
        rng = self.rng
        measures = rng.sample(MEASURES, rng.choice((1, 1, 2, 2, 3)))
        by_unit, uom_column, typed = rng.random() < 0.3, rng.random() < 0.6, len(measures) == 1 and rng.random() < 0.5
        headings = (
            [self._pick("Qty|Quantity|Amount")] if typed else [self._pick(_MEASURE_HEADINGS[m]) for m in measures]
        )
        rows = [["Unit"] * by_unit + [self._pick("Item|Commodity|Supply|Description"), *headings]]
        rows[0] += [self._pick("UOM|Unit|Units|U/I")] * uom_column + [self._pick("Type|Status|Action")] * typed
        topics: list[str] = []
        for _ in range(rng.randint(2, 5 - len(measures) // 2)):
            measures = [rng.choice(MEASURES)] if typed else measures
            ids = "".join(chr(ord("a") + len(topics) + n) for n in range(len(measures)))
            topics += measures
            item = self.draw("item")
            uom = f"{{{self._pick(_UOMS.get(item.supply_class, 'ea|each|boxes'))}|uom {ids}}}"
            name = f"{{{item.text}|item{':' * bool(item.supply_class)}{item.supply_class} {ids}}}"
            row = [f"{{{self.draw('unit').text}|unit {ids}}}"] * by_unit + [name if uom_column else f"{name} ({uom})"]
            row += [f"{{{rng.randint(1, 99) * rng.choice((1, 10, 50))}|amount {record}}}" for record in ids]
            rows.append(row + [uom] * uom_column + [self._pick(_MEASURE_HEADINGS[measures[0]]).lower()] * typed)
        title = "" if by_unit else self._pick("LOGSTAT @\n|@\n|Unit: @\n|Supply state from @\n")
        title = title.replace("@", f"{{{self.draw('unit').text}|unit}}")
        delimiter = rng.choice((" | ", "|", ",", "\t", ";", "   "))
        return parse(f"{' '.join(topics)} :: {title}" + "\n".join(delimiter.join(row) for row in rows))

    def _lines(self, sender: str) -> list[str]:
        rng = self.rng
        in_words = rng.choice((0, 0, 0, 0.2, 0.5, 1))
        spell: Callable[[str], str] = rng.choice((str, str, str, str, str.lower, phonetic, phonetic))
        order = rng.choice(("#L", "#L", "#L", "L#", "L-#", "# L", "L #", "#xL", "L x#", "#-L", "L=#", "L (#)"))
        order = rng.choice(("# L", "# L", "L #", "L, #")) if spell is phonetic else order
        joint = rng.choice((", ", ", ", " ", " ", " and ", " break ", "/"))
        groups = iter("123456789")

        def counted(number: int, letters: str, roles: Sequence[str]) -> str:
            chosen = sorted(rng.sample(range(len(roles)), min(len(roles), rng.choice((1, 1, 1, 2, 2, 3)))))
            if rng.random() < in_words:
                shape = (
                    rng.choice(("N W", "N W", "N x W", "W N", "W: N", "W x N")).replace("N", "{0}").replace("W", "{1}")
                )
                spans = [(roles[n], next(groups)) for n in chosen]
                return joint.join(
                    shape.format(f"{{{rng.randint(1, 4)}|some {g}}}", f"{{{self.draw(role).text}|{role} {g}}}")
                    for role, g in spans
                )
            if len(chosen) == 1 and rng.random() < (0.4 if number == 8 else 0.1):
                return f"{{{spell(letters[chosen[0]])}|line{number}}}"
            codes = (order.replace("#", str(rng.randint(1, 6))).replace("L", spell(letters[n])) for n in chosen)
            return f"{{{joint.join(codes)}|line{number}}}"

        def coded(number: int, letters: str, roles: Sequence[str]) -> str:
            n = rng.randrange(len(roles))
            code, words = f"{{{spell(letters[n])}|line{number}}}", f"{{{self.draw(roles[n]).text}|{roles[n]}}}"
            if rng.random() < in_words:
                return rng.choice((words, words, f"{code} - {words}", f"{code}, {words}", f"{code} ({words})"))
            if number == 4 and rng.random() < 0.1:
                return f"{{{joint.join(map(spell, sorted(rng.sample('BCD', 2))))}|line4}}"
            if number == 7 and letters[n] == "C" and rng.random() < 0.4:
                return code + rng.choice((" {}", " ({})", " - {}", ", {}")).format(
                    self._pick("purple|green|orange|red|yellow|violet")
                )
            return code

        radio = [f"{{{rng.randint(30, 87)}.{rng.randrange(0, 100, 5):02}|freq}}", f"{{{sender}|callsign}}"]
        ninth = rng.choice((rng.choice(_TERRAIN), "{none|no_cbrn}", coded(9, "CBRN", CONTAMINATION[1:])))
        return [
            rng.choice(("", "", "", "grid ", "MGRS ")) + "{@|loc}",
            rng.choice(_RADIO_LINES).format(*radio),
            counted(3, "ABCDE", PRECEDENCES),
            coded(4, "ABCD", EQUIPMENT),
            counted(5, rng.choice(("LA", "LA", "LA", "LA", "SW", "AB")), PATIENT_TYPES),
            coded(6, "NPEX", SECURITY),
            coded(7, "ABCDE", MARKINGS),
            counted(8, "ABCDE", STATUSES),
            ninth,
        ]

    def _pick(self, choices: str) -> str:
        return self.rng.choice(choices.split("|"))
