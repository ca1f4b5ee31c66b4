"""A radio or chat log in plain text, as messages."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta

from beacon.field.files.contents import MAX_ENTRIES, Contents, Entry, Job, Message, Moment
from beacon.field.files.log_lines import Line, carries_on, opens_message, split_sender, split_stamp
from beacon.field.files.stamps import Stamp, date_within, leading_stamp
from beacon.field.files.timeline import Mark, place, runs_backwards
from beacon.field.intake.messages import within_limit

LONGEST_PARAGRAPH = 6
END_OF_DAY = timedelta(hours=23, minutes=59)

_RULE = re.compile(r"[-=_*#~.\s]*")
_DAY_HEADING = re.compile(r"(?:day changed(?: to)?|log (?:opened|closed)|date:?) *(.*)", re.IGNORECASE)
_TITLE = re.compile(
    r"(?!.*\d{4} ?\d{4})(#+ |.{0,40}\b((radio|chat|net|ops|operations|duty|watch|station|message) log|transcript)\b)",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    r"-!- |\*\*\* |(-->|<--|--)\t|<media omitted>$|(image|video|audio|sticker|gif) omitted$|this message was deleted"
    r"|messages and calls are end-to-end encrypted",
    re.IGNORECASE,
)


@dataclass
class _Block:
    """Lines from one time or blank line to the next."""

    lines: list[Line]
    heading: Stamp | None


def read_log(text: str, job: Job) -> Contents:
    """Every message of a log, with its time and sender where the log gives them."""
    lines = _lines(text, job)
    stamped = [line for line in lines if line.stamp]
    # A chat program stamps every message, so whatever lies between two stamps is one.
    is_chat = sum(bool(line.sender and line.stamp and line.stamp.has_day) for line in stamped) > len(stamped) / 2
    blocks = _blocks(lines, is_chat, job)
    is_divided = any(block.lines[0].after_blank for block in blocks[1:]) or bool(
        blocks[1:] and blocks[0].lines[0].stamp
    )
    parts = [
        _Block(part, block.heading)
        for block in blocks
        for part in ([block.lines] if is_chat and block.lines[0].stamp else _divided(block.lines, is_divided, job))
    ]
    if runs_backwards([line.stamp for line in stamped if line.stamp and not line.stamp.has_day]):
        job.note("The log is taken to run from newest to oldest")
        parts.reverse()
    return _messages(parts, job)


def _lines(text: str, job: Job) -> list[Line]:
    lines: list[Line] = []
    after_blank = False
    for number, raw in enumerate(text.split("\n"), 1):
        if _RULE.fullmatch(raw):
            after_blank = True
            continue
        job.limit(len(lines), "lines", 4 * MAX_ENTRIES)
        with job.at(f"line {number}"):
            stamp, sender, rest = split_stamp(within_limit(raw.strip()), job)
            lines.append(Line(number, raw.strip(), rest, stamp, sender, raw[0].isspace(), after_blank))
        after_blank = False
    job.check()
    lines = _without_false_stamps(lines, job)
    stamped = [line for line in lines if line.stamp and line.text and not _NOTICE.match(line.text)]
    named = sum(bool(line.sender or split_sender(line.text, job, any_name=True)[0]) for line in stamped)
    return [line if line.sender else _with_sender(line, named >= 0.7 * len(stamped), job) for line in lines]


def _without_false_stamps(lines: list[Line], job: Job) -> list[Line]:
    """Where messages are stamped with their dates, "0900 convoy leaves" is a line within one."""
    dated = [line.stamp.has_day for line in lines if line.stamp and line.text]
    if sum(dated) <= len(dated) / 2:
        return lines
    return [
        replace(line, stamp=None, sender=None, text=line.whole)
        if line.stamp and not (line.stamp.has_day or split_sender(line.text, job, any_name=False)[0])
        else line
        for line in lines
    ]


def _with_sender(line: Line, names_are_usual: bool, job: Job) -> Line:
    sender, text = split_sender(line.text, job, any_name=names_are_usual and line.stamp is not None)
    return replace(line, sender=sender, text=text)


def _blocks(lines: list[Line], is_chat: bool, job: Job) -> list[_Block]:
    blocks: list[_Block] = []
    heading, is_open = None, False
    for line in lines:
        is_title = not (blocks or line.stamp or line.sender) and _TITLE.match(line.text) and len(line.text.split()) < 13
        day = None if is_chat and is_open and not line.text.startswith("---") else _day_heading(line, is_open)
        if day or is_title:
            heading, is_open = day or date_within(line.text) or heading, False
            if not day:
                job.note("Passed over as a title", f"line {line.number}")
        elif _NOTICE.match(line.text):
            job.note("Passed over as the chat program's own notices", f"line {line.number}")
        elif (
            is_open and not line.stamp and (is_chat or not line.after_blank or carries_on(line, blocks[-1].lines, job))
        ):
            blocks[-1].lines.append(line)
        else:
            blocks.append(_Block([line], heading))
            is_open = True
    return blocks


def _day_heading(line: Line, within_message: bool) -> Stamp | None:
    """The date of a line that says nothing else."""
    if line.stamp:
        is_bare = not (line.text or line.sender) and line.stamp.clock is None
        return line.stamp if is_bare else None
    text = line.text.strip("-=#* ")
    if labelled := _DAY_HEADING.fullmatch(text):
        is_field = within_message and not line.after_blank and text.casefold().startswith("date")
        day = None if is_field else date_within(labelled[1])
        return day and replace(day, clock=None)
    found = leading_stamp(text)
    return found[0] if found and found[1] == len(text) and found[0].has_day else None


def _divided(lines: list[Line], one_of_several: bool, job: Job) -> list[list[Line]]:
    """A block is one message if it reads as a paragraph, and several if it reads as a list."""
    parts = [lines[:1]]
    for line in lines[1:]:
        if carries_on(line, parts[-1], job):
            parts[-1].append(line)
        else:
            parts.append([line])
    if job.options.split:
        return parts if job.options.split == "lines" else [lines]
    starts = [part[0] for part in parts[1:]]
    is_list = len(parts) > LONGEST_PARAGRAPH or 2 * sum(opens_message(line, job) for line in starts) >= len(starts)
    if is_list or not (one_of_several or (lines[0].stamp and lines[0].sender)):
        return parts
    job.note("Several lines are read as one message; --split lines parts them", f"line {lines[0].number}")
    return [lines]


def _messages(parts: list[_Block], job: Job) -> Contents:
    entries: list[Entry] = []
    marks = []
    for part in parts:
        first, where = part.lines[0], f"line {part.lines[0].number}"
        text = "\n".join([first.text, *(line.whole for line in part.lines[1:])]).strip()
        with job.at(where):
            if text:
                entries.append(Message.checked(where, text, first.sender or job.options.unit))
                marks.append(Mark(where, first.stamp, part.heading))
    job.limit(len(entries), "messages")
    moments = place(marks, job, END_OF_DAY)
    return list(zip(_in_order(moments), entries, strict=True))


def _in_order(moments: list[Moment]) -> list[Moment]:
    """Messages with no time stay a moment apart, so that "my last" means the one above."""
    return [
        moment if moment.stated else replace(moment, at=moment.at - timedelta(microseconds=len(moments) - index))
        for index, moment in enumerate(moments, 1)
    ]
