"""One line of a text log: its time, its sender, and whether it starts something or carries something on."""

import re
from dataclasses import dataclass

from beacon.field.files.amounts import measure_named
from beacon.field.files.contents import Job
from beacon.field.files.stamps import Stamp, leading_stamp, whole_stamp

_NAME = r"[^\s:<>|\[\],][^:<>|\t\[\],]{0,39}?"
_SENDER_FIRST = re.compile(rf"({_NAME})(?:,? [\[(]([^\])]{{1,80}})[\])]:?|(?:  ++| — )(.{{0,50}}\d:\d\d.{{0,30}})$)\s*")
_AFTER_STAMP = re.compile(r"[\])]?(?:\s*[-–—|:,;](?=\s|$))?(?:\s+|$|(?=[<\[]))")
_ZONE_NAME = re.compile(r" (?:[ECMP][SD]T|[CE]ES?T|[BIJ]ST|MSK|AE[SD]T)\b")
_MARKED_SENDER = re.compile(rf"<[@+%~& ]?({_NAME})>\s*|\[({_NAME})\]:?\s*|({_NAME}) *[|\t]\s*")
_LABEL = re.compile(rf"(?:~ ?)?({_NAME})(?: (?:to|->?|>|→) {_NAME})?(:(?:\s+|$)| [-–—] )", re.IGNORECASE)
_CALL_SIGN = re.compile(r"[^\W\d_]{3,}(?: [^\W\d_]{3,})?[ -]?\d(?:[- ]?\d)?(?: actual)?", re.IGNORECASE)
_FORM_WORDS = re.compile(
    r"\b(line|ln|class|cl|para|checkpoint|route|phase|day|patient|casualt\w+|pax|\w*rep|\w+stat|\w+evac|salute|mist"
    r"|contact|correction|update|request|report|urgent|priority|routine|note|remarks?|hand|used|received|ied|grid|time"
    r"|date|location|size|activity|unit|equipment|status|warning|attention|has|have|need|needs|is|are|at|of|with)\b",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?:(?:line|ln|l) ?(\d|one|two|three|four|five|six|seven|eight|nine)\b|(\d\d?)[.):] )", re.I)
_ITEMISED = re.compile(
    r"[-*•>] |[a-z] ?[-:.)] |(?:class|cl) ?[ivx\d]+\b|(?:over|out|break|end|how copy)\W*$"
    r"|(?:size|activity|location|unit|uniform|time|dtg|equipment|remarks?|grid|freq\w*|mechanism|injur\w+|signs"
    r"|treatment|patients?|marking|security|precedence|on hand|used|received) ?[:=]",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(r"evac|9[- ]?line|nine[- ]?line|follows|this is|report|logstat|\wrep\b|copy", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    """A line that is not blank. `text` is what is left of it after its time and sender."""

    number: int
    whole: str
    text: str
    stamp: Stamp | None = None
    sender: str | None = None
    indented: bool = False
    after_blank: bool = False


def split_stamp(text: str, job: Job) -> tuple[Stamp | None, str | None, str]:
    """The time, a sender that stands before it, and the rest."""
    opened = text[1:] if text[:1] in "[(" else text
    if found := leading_stamp(opened):
        stamp, end = found
        if stamp.clock is not None and (zone := _ZONE_NAME.match(opened, end)):
            stamp, end = whole_stamp(opened[: zone.end()], job.zone), zone.end()
        gap = _AFTER_STAMP.match(opened, end)
        if stamp.clock is None and not (stamp.year or stamp.unordered) and opened[end:].strip(" ]"):
            return None, None, text  # "10 may need evacuation"
        if gap and not (stamp.text.isdigit() and not gap[0].strip() and _is_quantity(opened[gap.end() :], job)):
            return stamp, None, opened[gap.end() :]
    if (named := _SENDER_FIRST.match(text)) and not _FORM_WORDS.search(named[1]):
        written = re.sub(r"(?i)^today at ", "", named[2] or named[3])
        found = leading_stamp(written)
        if found and found[1] == len(written) and found[0].clock is not None and not written.isdigit():
            return found[0], named[1], text[named.end() :]
    return None, None, text


def split_sender(text: str, job: Job, any_name: bool) -> tuple[str | None, str]:
    """The sender that a text begins with. "Contact:" is none, so unless `any_name`, it has to look like a unit."""
    if marked := _MARKED_SENDER.match(text):
        name = next(filter(None, marked.groups())).strip()
        if _is_call_sign(name, job) or (any_name and _could_be_name(name, job)) or (marked[1] and " " not in name):
            return name, text[marked.end() :]
    if label := _LABEL.match(text):
        name = label[1].strip()
        if _is_call_sign(name, job) or (any_name and label[2].startswith(":") and _could_be_name(name, job)):
            return name, text[label.end() :]
    return None, text


def opens_message(line: Line, job: Job) -> bool:
    """Whether a line has a sender, or begins with a unit's name or call sign."""
    words = re.split(r"[,:;]", _NUMBERED.sub("", line.text, count=1).lstrip("-*•> "))[0].split()
    return bool(line.sender) or any(_is_call_sign(" ".join(words[:size]), job) for size in (1, 2, 3))


def carries_on(line: Line, before: list[Line], job: Job) -> bool:
    """Whether a line with no time of its own is plainly part of the message above, as line 4 of a 9-line is."""
    previous, numbered = before[-1].text, _NUMBERED.match(line.text)
    if line.sender:
        return False
    if numbered and (numbered[1] or numbered[2]).casefold() in ("1", "one"):
        announced = len(previous.split()) <= 4 or _ANNOUNCES.search(previous) or previous.endswith(":")
        return bool(announced) and not any(_NUMBERED.match(earlier.text) for earlier in before)
    if numbered and numbered[1]:
        return True
    if line.after_blank:
        return False
    if line.indented > before[0].indented or previous.endswith((":", ",")) or not previous:
        return True
    if numbered or _ITEMISED.match(line.text):
        return not (opens_message(line, job) and len(line.text.split()) > 6)
    is_heading = before[0].text.endswith(":") or re.search("(?i)logstat", before[0].text[:200])
    return bool(is_heading) and not opens_message(line, job) and _names_supply(line.text, job)


def _is_quantity(rest: str, job: Job) -> bool:
    """Whether the four digits before this text count something, as in "1400 gal"."""
    word = next(iter(rest.split()), "").rstrip(",.")
    if re.fullmatch(r"\d{4,5}|[A-Z]", word):
        return word.isdigit()  # The second half of a grid; the letter is that of "B Co".
    counts = measure_named(word, job.vocabulary) or (job.vocabulary.item(word) and word.islower())
    return not rest or (bool(counts) and not re.match(r"\S+ \d\W*(?:\d\W*)?:", rest))


def _names_supply(text: str, job: Job) -> bool:
    return len(text.split()) <= 12 and job.vocabulary.supply_class(" ".join(text.split()[:4])) is not None


def _is_call_sign(name: str, job: Job) -> bool:
    if job.units.find(name):
        return True
    return bool(job.is_unit(name) or _CALL_SIGN.fullmatch(name)) and _could_be_name(name, job)


def _could_be_name(name: str, job: Job) -> bool:
    words = name.split()
    is_supply = job.vocabulary.item(name) or job.vocabulary.item(words[0])
    return len(words) <= 5 and not _FORM_WORDS.search(name) and not is_supply
