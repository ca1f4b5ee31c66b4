"""Insights that a model offers. Code checks their citations and their subject, and decides when they lapse."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from pydantic import BaseModel

from beacon.core.errors import InvalidInput
from beacon.core.text import without_surrogates
from beacon.field.insights.checks import MOST_CITED, Finding, Severity
from beacon.field.log.catalogue import Catalogue
from beacon.field.log.registers import Registers
from beacon.field.log.store import Log
from beacon.field.times import Instant

LIFETIME = timedelta(hours=6)
MAX_CHARACTERS = 500

# Errs towards refusing: a lost remark costs little.
_ABOUT_FIRES = re.compile(
    r"""\b(
        fires | fir(e|ing)\s(mission|support|for\seffect|on|at|upon) | (for|open|return|adjust|request)\w*\sfire
        | (air)?strik\w+ | engag\w+ | target\w* | suppress\w* | neutrali[sz]\w+ | destroy(ing)? | eliminat\w+ | kill
        | shoot\w* | shell | bomb(ard\w*)? | attack(ing)?\s(the|them|it) | artillery | mortars | gunship\w*
        | counter-?(battery|fire) | air\ssupport | cas
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Remark(BaseModel):
    """As it is stored."""

    text: str
    severity: Severity
    versions: dict[str, int]
    """Of each cited record, as the model saw it."""
    at: Instant


class Remarks:
    """Every node shares them. One lapses when a record that it cites changes, or after `LIFETIME`."""

    def __init__(self, log: Log, catalogue: Catalogue) -> None:
        self._log = log
        self._catalogue = catalogue
        self._registers = Registers(log, "remarks", Remark)

    def add(self, text: str, sources: Sequence[str], severity: Severity, by: str | None) -> Finding:
        """Keep a remark, in place of any earlier one on the same records."""
        text = " ".join(without_surrogates(text).split())
        if not 0 < len(text) <= MAX_CHARACTERS or not 0 < len(sources) <= MOST_CITED:
            raise InvalidInput(f"an insight has 1 to {MAX_CHARACTERS} characters and cites 1 to {MOST_CITED} records")
        with self._log.write():
            records = [self._catalogue.record(source) for source in sources]
            if _ABOUT_FIRES.search(text) or any(record.kind == "fires" for record in records):
                raise InvalidInput("an insight is never about fires or targets")
            if closed := [record.short_id for record in records if not record.is_open]:
                raise InvalidInput(f"the record {closed[0]} no longer counts, so it cannot be cited")
            versions = {record.event_uuid: record.version for record in records}
            subject = hashlib.blake2b(" ".join(sorted(versions)).encode(), digest_size=8).hexdigest()
            remark = Remark(text=text, severity=severity, versions=versions, at=self._log.clock())
            for old in [key for key, stored in self._registers.all().items() if self._is_old(stored)]:
                self._registers.set(old, None, by)
            self._registers.set(subject, remark, by)
        return _finding(subject, remark)

    def findings(self) -> Iterator[Finding]:
        """Those that still stand."""
        for subject, remark in self._registers.all().items():
            now = {record.event_uuid: record.version for record in self._catalogue.records(remark.versions)}
            if now == remark.versions and not self._is_old(remark):
                yield _finding(subject, remark)

    def _is_old(self, remark: Remark) -> bool:
        return self._log.clock() - remark.at > LIFETIME


def _finding(subject: str, remark: Remark) -> Finding:
    causes = frozenset(f"{uuid}/{version}" for uuid, version in remark.versions.items())
    return Finding("model", subject, remark.severity, remark.text, list(remark.versions), causes=causes)
