"""Which entries of a file are in the log already.

An entry's id derives from what it says, not from how it was saved, so every node gives it the same one. A date tells
today's "used 100 gal" from yesterday's. Entries with no date are the same only within the same file, grown or not.
"""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from uuid import UUID, uuid5

from beacon.field.files.contents import Contents, Entry, Message, Moment
from beacon.field.files.imports import Import
from beacon.field.log.catalogue import Catalogue
from beacon.field.names import unit_key
from beacon.field.reader.vocabulary import spelling_key

# Part of the stored format, as is all that goes into a key.
NAMESPACE = UUID("b1c7a3de-40f2-4b0b-8d1e-5a9c2e7f6d13")


@dataclass(frozen=True)
class NewEntry:
    """An entry that is not in the log, with the id that it is to have."""

    id: str
    moment: Moment
    entry: Entry


@dataclass(frozen=True)
class Difference:
    """What a file would add."""

    new: list[NewEntry]
    scope: str
    undated: int
    fingerprint: str
    """The same for all files that say the same."""
    resumes: Import | None
    """The import of this file that was cut short, if there is one."""

    @property
    def batch(self) -> str:
        """The id of the import that adds it."""
        return _derived(sorted(new.id for new in self.new))


class Ledger:
    """Compares files with the log. What a retracted import brought counts as absent."""

    def __init__(self, catalogue: Catalogue, imports: list[Import], without: Import | None = None) -> None:
        """`without` is about to be retracted."""
        self._catalogue = catalogue
        self._retracted = {known.id for known in imports if known.retracted_at or known == without}
        self._standing = [known for known in imports if known.id not in self._retracted]

    def difference(self, contents: Contents) -> Difference:
        """The entries that are new, in their order."""
        keys, seen = [], Counter[str]()
        for moment, entry in contents:
            content = json.dumps([moment.stated, _content(entry)], sort_keys=True)
            seen[content] += 1  # Two equal rows in one file are two deliveries.
            keys.append(f"{content}/{seen[content]}")
        undated = [(key, entry) for key, (moment, entry) in zip(keys, contents, strict=True) if not moment.dated]
        fingerprint = _derived(sorted(keys))
        resumes = next((known for known in self._standing if known.unfinished == fingerprint), None)
        scope = resumes.scope if resumes else self._scope(undated) if undated else ""
        new = [
            NewEntry(free, moment, entry)
            for key, (moment, entry) in zip(keys, contents, strict=True)
            if (free := self._free_id("" if moment.dated else scope, key, entry))
        ]
        return Difference(new, scope, len(undated), fingerprint, resumes)

    def _scope(self, undated: list[tuple[str, Entry]]) -> str:
        """That of an earlier file which this one contains, or is part of; else its own."""
        sizes: dict[str, int] = {}
        for known in self._standing:
            if known.undated:
                sizes[known.scope] = min(known.undated, sizes.get(known.scope, known.undated))
        for scope, size in sizes.items():
            to_spare = max(len(undated) - size, 0)
            missing = (key for key, entry in undated if self._free_id(scope, key, entry))
            if next(islice(missing, to_spare, None), None) is None:
                return scope
        return _derived(sorted(key for key, _ in undated))

    def _free_id(self, scope: str, key: str, entry: Entry) -> str | None:
        """The entry's first id that is unused; `None` if one is in use by an import that stands."""
        if not isinstance(entry, Message) and any(
            record.batch not in self._retracted for record in self._catalogue.records([entry.exported_as])
        ):
            return None
        generation = 0
        while True:
            candidate = _derived([scope, key, str(generation)])
            if isinstance(entry, Message):
                batches = [report.batch for report in self._catalogue.sent_as(candidate, entry.sender)]
            else:
                batches = [record.batch for record in self._catalogue.records([candidate])]
            if not batches:
                return candidate
            if not self._retracted.issuperset(batches):
                return None
            generation += 1


def _content(entry: Entry) -> object:
    if isinstance(entry, Message):
        return [entry.sender, entry.text.split()]
    fields = entry.form.stated()
    fields.pop("remarks", None)
    if "unit" in fields:
        fields["unit"] = unit_key(fields["unit"])
    if "item" in fields:
        fields["item"] = spelling_key(fields["item"]) or fields["item"]
        fields.pop("supply_class", None)
    return [entry.form.kind, fields]


def _derived(parts: list[str]) -> str:
    return str(uuid5(NAMESPACE, json.dumps(parts)))
