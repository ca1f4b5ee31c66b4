import pytest

from beacon.field.links.mesh import ledger
from beacon.field.links.mesh.ledger import Ledger
from tests.support import REPORT, sync


def refreshed(log):
    made = Ledger(log)
    made.refresh()
    return made


def contents(made):
    pages = [(page, made.fingerprint(page), made.fingerprints(page, None)) for page in made.held]
    return made.events, made.digest, made.held, made.casualties, made.pressing, pages


@pytest.fixture
def saved(make_node, monkeypatch):
    """A node with events of two origins and of each urgency, all of them in its checkpoint."""
    node, other = make_node(mode="demo"), make_node("bravo", mode="demo")
    node.ask(REPORT)
    other.request_fires(grid="38SMB40005000")
    other.mesh.chat.say("kettle is on")
    sync(node, other)
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "CHECKPOINT_EVERY", 1)
        refreshed(node.log)
    return node


def test_a_ledger_that_starts_from_a_checkpoint_is_the_one_that_the_log_gives(saved):
    assert Ledger(saved.log).events == saved.log.head()
    saved.confirm(saved.pending()[0].event_uuid)
    resumed = contents(refreshed(saved.log))
    saved.log.set_meta("mesh_ledger", "of another release")
    assert Ledger(saved.log).events == 0
    assert contents(refreshed(saved.log)) == resumed


def test_the_checkpoint_of_a_log_that_was_emptied_does_not_count(saved):
    saved.log.erase()
    assert (refreshed(saved.log).events, refreshed(saved.log).held) == (0, {})
