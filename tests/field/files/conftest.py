from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from beacon.field.files.contents import FilledForm, ImportOptions, Job
from beacon.field.files.formats import read_file
from beacon.field.log.roster import Units
from beacon.field.reader.vocabulary import Vocabulary


class Read:
    """A file as its reader sees it, with nothing stored. It is noon on 20 March 2026."""

    def __init__(self, vocabulary, content, name="file.csv", zone="UTC", **options):
        now = datetime(2026, 3, 20, 12, tzinfo=UTC)
        job = Job(name, ImportOptions(**options), ZoneInfo(zone), now, vocabulary, Units())
        contents = read_file(content.encode() if isinstance(content, str) else content, job)
        self.notes = "\n".join(job.notes())
        self.entries = [entry for _, entry in contents]
        self.times = [f"{moment.at:%Y-%m-%d %H:%M}" for moment, _ in contents]
        forms = [entry.form for entry in self.entries if isinstance(entry, FilledForm)]
        self.fields = [form.stated() for form in forms]
        self.lines = [f"{form.unit}: {form.summary()}" for form in forms]

    @property
    def messages(self):
        return [(entry.sender, entry.text) for entry in self.entries]


@pytest.fixture(scope="session")
def read():
    vocabulary = Vocabulary.load()
    return lambda *arguments, **options: Read(vocabulary, *arguments, **options)
