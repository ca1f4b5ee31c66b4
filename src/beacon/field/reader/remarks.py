"""Free text that a form keeps as written: MIST, SALUTE, terrain, descriptions and questions."""

import re
from collections.abc import Mapping

from beacon.field.reader.lines import line_numbers
from beacon.field.reader.mentions import Cluster
from beacon.field.reader.result import Draft, Span
from beacon.field.reader.sentences import LONGEST, SENTENCE_END, sentences_around, trimmed
from beacon.field.reader.tokens import span_of

_MIST = {
    "zap": "z|zap|zap number|zap no",
    "mechanism": "m|moi|mechanism|mechanism of injury",
    "injuries": "i|injury|injuries|injuries sustained",
    "signs": "s|signs|vitals|symptoms|signs and symptoms|signs/symptoms",
    "treatment": "t|tx|treatment|treatment given",
}
_SALUTE = {
    "size": "s|size",
    "activity": "a|activity",
    "location": "l|location",
    "uniform": "u|unit|uniform|unit/uniform",
    "time": "t|time",
    "equipment_seen": "e|equipment",
}
_PROWORDS = re.compile(r"(?:[\s,.;|/]{1,4}(?:over|out|break|how copy\??))+$", re.IGNORECASE)
_CLAUSE = re.compile(r"[^,.;\n|]+")
_TARGET_HEADING = re.compile(r"(?i)\s*+(?:over |(?:target )?description:?|target:?)")
_NO_TARGET = re.compile(r"(?i)(?:over|out|break|direction|dir|altitude|alt|distance|grid|danger|not|this)\b")


def put_remarks(draft: Draft, cluster: Cluster, text: str) -> None:
    """`text` is the whole message."""
    telling = [mention.span for mention in cluster.core if mention.role == "cue"] or [m.span for m in cluster.core]
    first, last = min(mention.span[0] for mention in cluster.core), cluster.core[-1].context[-1].end
    found: dict[str, Span | None] = {}
    if draft.kind == "medevac":
        found = {"terrain": _terrain(cluster, text), **_sections(text, first, last, _MIST)}
    elif draft.kind == "query":
        found = {"text": sentences_around(text, telling)}
    elif draft.kind == "fires":
        found = {"description": _target(cluster, text)}
    elif draft.kind == "event":
        salute = _sections(text, max(0, first - 20), last, _SALUTE) if cluster.topic == "sighting" else {}
        found = {key: salute[key] for key in ("activity", "uniform", "equipment_seen") if key in salute}
        found["description"] = salute.get("size") or sentences_around(text, telling)
    for key, span in found.items():
        if span:
            draft.fields[key], draft.evidence[key] = " ".join(text[slice(*span)].split()), [span]


def _sections(text: str, start: int, end: int, headings: Mapping[str, str]) -> dict[str, Span]:
    """What stands under each heading, where at least three of them come in their order."""
    found: list[tuple[str, re.Match[str]]] = []
    for key, names in headings.items():
        words = "|".join(sorted(names.split("|")[1:], key=len, reverse=True))
        initial = names[0].upper()
        heading = re.compile(
            rf"(?<![\w/'’-])(?:(?i:{words})\b[ ]?[:=,-]?"
            rf"|(?i:{initial})(?:[ ]?\([\w /]{{1,25}}\))?[ ]?[:=)–-]"
            rf"|(?:^|(?<=[,:;.] )){initial}[ .])",
            re.MULTILINE,
        )
        if match := heading.search(text, found[-1][1].end() if found else start, end):
            found.append((key, match))
    if len(found) < 3:
        return {}
    closing = SENTENCE_END.search(text, found[-1][1].end() + 1, end)
    ends = [match.start() for _, match in found[1:]] + [closing.start() if closing else end]
    spans = {key: _content(text, match.end(), stop) for (key, match), stop in zip(found, ends, strict=True)}
    return {key: span for key, span in spans.items() if span}


def _terrain(cluster: Cluster, text: str) -> Span | None:
    """Line 9, where it does not speak of contamination."""
    context = cluster.core[-1].context
    ninth = [token for token, line in zip(context, line_numbers(context), strict=True) if line == 9]
    if not ninth or not cluster.all("loc", "line6", "line7", "line8"):
        return None
    start, end = span_of(ninth)
    closing = SENTENCE_END.search(text, min(start + 2, end), end)
    span = _content(text, start, closing.start() if closing else end)
    if not span or any(
        span[0] <= mention.span[0] < span[1] and mention.role != "place" for mention in cluster.firmness
    ):
        return None
    return span if span[1] - span[0] > len("N/A") else None


def _target(cluster: Cluster, text: str) -> Span | None:
    """A call for fire describes its target after the location: the first words there that are nothing else."""
    location = cluster.best("loc")
    if not location:
        return None
    taken = [mention.span for mention in cluster.firmness]
    for clause in _CLAUSE.finditer(text, location.span[1], location.context[-1].end):
        start, end = clause.span()
        end = min([end, *(at for at, stop in taken if stop > start)])
        heading = _TARGET_HEADING.match(text, start, clause.end())
        span = _content(text, heading.end() if heading else start, end)
        if span and span[1] - span[0] > 2 and not _NO_TARGET.match(text, *span):
            return span
    return None


def _content(text: str, start: int, end: int) -> Span | None:
    span = trimmed(text, start, min(end, start + LONGEST), ",.;:|/=)-–*")
    closing = _PROWORDS.search(text, *span) if span else None
    return (span[0], closing.start()) if span and closing and closing.start() > span[0] else span
