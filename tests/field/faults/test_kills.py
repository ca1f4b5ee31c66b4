import pytest

from tests.field.faults.kills import kill_repeatedly
from tests.support import effort


@pytest.mark.fuzz
@pytest.mark.slow
def test_kills_under_load_lose_nothing_that_was_acknowledged(tmp_path):
    outcome = kill_repeatedly(tmp_path / "field.db", kills=effort(11, 200), seed=effort(1, None))
    assert outcome.acknowledged
    assert (outcome.lost, outcome.faults) == ([], [])
