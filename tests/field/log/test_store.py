import shutil
import sqlite3
from contextlib import closing

import pytest
from nacl.signing import SigningKey

from beacon.core.errors import Conflict
from beacon.field import Node
from beacon.field.log.events import BadEvent, Event
from beacon.field.log.verify import verify
from tests.support import GRID, REPORT, sync


def numbers(node):
    return [(arrival.event.origin, arrival.event.number) for arrival in node.log.sync_lane()]


def tamper(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def test_events_are_numbered_and_signed_by_their_origin(node):
    node.confirm(node.request_medevac(grid=GRID).event_uuid)
    assert numbers(node) == [(node.log.origin, 1), (node.log.origin, 2)]
    event = node.log.sync_lane()[0].event
    assert Event.verified(event.body, event.signature) == event
    with pytest.raises(BadEvent, match="not signed"):
        Event.verified(event.body.replace(b"38SMB", b"38SNB"), event.signature)
    with pytest.raises(BadEvent, match="not an event"):
        Event.verified(b"\xff[]", event.signature)


def test_the_database_refuses_to_change_or_delete_an_event(node):
    node.report_event(type="drone")
    for statement in ("UPDATE events SET subject = ''", "DELETE FROM events"):
        with pytest.raises(sqlite3.IntegrityError, match="immutable"):
            tamper(node.settings.database, statement)


def test_a_failed_transaction_leaves_nothing_and_uses_no_number(node):
    def fail_midway():
        with node.log.write():
            node.report_event(type="drone")
            raise KeyError

    with pytest.raises(KeyError):
        fail_midway()
    assert (node.log.head(), node.log.trigger_lane()) == (0, [])
    node.report_event(type="drone")
    assert numbers(node) == [(node.log.origin, 1)]


def test_types_and_formats_of_a_later_release_are_kept_and_not_applied(node):
    record = node.request_medevac(grid=GRID)
    key, head = SigningKey.generate(), node.log.history(record.event_uuid).heads()
    about = {"subject": record.event_uuid, "at": "2026-03-09T12:00:00Z", "by": "x", "seen": 1, "parents": head}
    later = [
        Event.sign(key, about | {"n": 1, "type": "record.teleported"}),
        Event.sign(key, {"v": 2, "n": 2, "payload": [1, 2]}),
        Event.sign(key, about | {"n": 3, "type": "record.amended", "data": {"fields": {"blood_type": "O"}}}),
    ]
    assert node.log.ingest(later, exercise=False) == later
    assert [arrival.event for arrival in node.log.sync_lane(after=1)] == later
    assert node.confirm(record.event_uuid).fields == {"grid": GRID, "blood_type": "O"}
    assert verify(node.log).ok


def test_a_copied_database_takes_a_new_origin(node, make_node, tmp_path):
    node.report_event(type="drone")
    node.log.database.backup(tmp_path / "copy.db")
    copy = make_node("copy")
    assert copy.state().events == node.state().events
    assert copy.report_event(type="ied").origin != node.report_event(type="contact").origin


def test_a_database_restored_in_place_takes_a_new_origin(tmp_path):
    path = tmp_path / "field.db"
    with Node(path) as node:
        origin = node.report_event(type="drone").origin
        node.log.database.backup(tmp_path / "backup.db")
    with Node(path) as node:
        assert node.report_event(type="ied").origin == origin
    shutil.copy(tmp_path / "backup.db", path)
    with Node(path) as node:
        assert node.report_event(type="contact").origin != origin


def test_a_backup_holds_no_key(node, home, tmp_path):
    node.report_event(type="drone")
    node.log.database.backup(tmp_path / "backup.db")
    (key_file,) = (home / "keys").iterdir()
    assert key_file.read_bytes()[:32] not in (tmp_path / "backup.db").read_bytes()
    assert key_file.stat().st_mode & 0o077 == 0


def test_when_a_whole_machine_is_restored_both_forks_are_kept_and_the_origin_changes(tmp_path, home, make_node):
    path, peer = tmp_path / "field.db", make_node("peer")
    with Node(path) as node:
        origin = node.report_event(type="drone").origin
        node.log.database.backup(tmp_path / "backup.db")
        shutil.copytree(home / "keys", tmp_path / "keys")
        node.report_event(type="ied")
        sync(node, peer)
    shutil.copy(tmp_path / "backup.db", path)
    shutil.copytree(tmp_path / "keys", home / "keys", dirs_exist_ok=True)
    with Node(path) as node:
        node.report_event(type="contact")
        sync(node, peer)
        assert sorted(numbers(node)) == [(origin, 1), (origin, 2), (origin, 2)]
        assert node.state().counts.events == peer.state().counts.events == 3
        assert node.log.origin != origin
        assert verify(node.log).forks == 1


def test_real_and_exercise_databases_never_sync(node, make_node):
    node.report_event(type="drone")
    with pytest.raises(Conflict, match="never sync"):
        make_node("drill", mode="exercise").log.ingest([node.log.sync_lane()[0].event], exercise=False)
    with pytest.raises(Conflict, match="holds real reports"):
        node.log.make_exercise()
    with pytest.raises(Conflict, match="only a demo"):
        node.log.erase()


def test_a_rebuild_mends_projections_without_reading_again_or_touching_the_outbox(node, monkeypatch):
    node.confirm(node.ask(REPORT).records[0].event_uuid)
    state, lane = node.state(), node.log.trigger_lane()
    tamper(node.settings.database, "DELETE FROM records; DELETE FROM reports")
    monkeypatch.setattr(node.desk, "read", None)
    verdict = verify(node.log)
    assert (verdict.ok, verdict.repaired) == (True, 2)
    assert (node.state(), node.log.trigger_lane()) == (state, lane)


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("UPDATE events SET body = CAST(replace(body, 'drone', 'other') AS BLOB)", "not signed"),
        ("UPDATE events SET body = 'x'", "replaced"),
        ("UPDATE events SET number = 7", "differs"),
        ("DELETE FROM events", "gone"),
    ],
)
def test_verify_finds_a_changed_log_and_does_not_rebuild_from_it(node, damage, problem):
    node.report_event(type="drone")
    tamper(node.settings.database, f"DROP TRIGGER events_never_change; DROP TRIGGER events_never_go; {damage}")
    verdict = verify(node.log)
    assert not verdict.ok
    assert problem in verdict.problems[0]
    assert node.state().events[0].fields == {"type": "drone"}


def test_the_past_is_what_this_node_knew_then(node, clock):
    start = clock.now
    uuid = node.request_medevac(grid=GRID, patients=1).event_uuid
    then = node.state()
    clock.advance(minutes=5)
    node.confirm(uuid)
    node.enter("event", {"type": "drone"}, at=start)
    assert node.state(at=start) == then
    assert node.state(at=clock.now) == node.state()
    assert node.state(at="2020-01-01T00:00Z").counts.pending == 0
