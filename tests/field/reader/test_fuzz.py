import json

import pytest
from hypothesis import given, settings

from beacon.field.forms import fill
from beacon.field.intake.preview import checked
from tests.field.reader.garbling import messages
from tests.support import effort


@pytest.mark.fuzz
@pytest.mark.filterwarnings("error:.*encountered in:RuntimeWarning")
@settings(max_examples=effort(100, 8_000))
@given(messages)
def test_any_text_reads_the_same_twice_into_forms_with_evidence(reader, text):
    reading = reader.read(text)
    assert reading == reader.read(text)
    spans = [*reading.unread, *(reference.span for reference in reading.references)]
    for draft in filter(None, [*reading.records, reading.fragment]):
        assert draft.evidence.keys() == draft.fields.keys()
        assert all(draft.evidence.values())
        spans += [span for evidence in (draft.evidence | draft.uncounted).values() for span in evidence]
        form, warnings = checked(draft)
        stored = json.dumps([form.stated(), warnings, form.printed()], allow_nan=False, ensure_ascii=False).encode()
        assert fill(draft.kind, json.loads(stored)[0]) == form
    assert all(0 <= start < end <= len(text) for start, end in spans)
