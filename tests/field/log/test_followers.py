import threading

from beacon.field.log.followers import Follower
from tests.support import GRID, eventually


def follow(node, deliver, lane="trigger_lane"):
    follower = Follower(node.log, "test", getattr(node.log, lane), deliver)
    node.services.add(follower)
    node.start()
    return follower


def test_the_sync_lane_carries_what_the_trigger_lane_holds_back(node):
    arrivals = []
    follow(node, arrivals.extend, "sync_lane")
    node.request_medevac(grid=GRID)
    assert eventually(lambda: arrivals)[0].event.content.type == "record.created"
    assert node.log.trigger_lane() == []


def test_a_cursor_survives_a_restart(make_node):
    first, delivered = make_node(), []
    follower = follow(first, delivered.extend)
    first.report_event(type="drone")
    eventually(lambda: follower.cursor() == 1)
    first.services.stop()
    first.report_event(type="ied")
    follower = follow(make_node(), delivered.extend)
    eventually(lambda: follower.cursor() == 2)
    assert [trigger.record.fields["type"] for trigger in delivered] == ["drone", "ied"]


def test_a_failing_follower_blocks_no_write_and_loses_nothing(node):
    link_up, delivered = threading.Event(), []

    def deliver(triggers):
        if not link_up.is_set():
            raise ConnectionError("link down")
        delivered.extend(triggers)

    follower = follow(node, deliver)
    ids = [node.report_event(type="drone").event_uuid for _ in range(3)]
    eventually(lambda: follower.status().error == "link down")
    link_up.set()
    eventually(lambda: follower.status().error is None)
    assert [trigger.record_uuid for trigger in delivered] == ids


def test_a_hung_follower_blocks_no_write(node):
    entered, released = threading.Event(), threading.Event()
    follow(node, lambda triggers: (entered.set(), released.wait()))
    node.report_event(type="drone")
    assert entered.wait(20)
    assert node.report_event(type="ied").status == "recorded"
    released.set()


def test_one_node_leads_notices_the_others_writes_and_hands_over(make_node):
    leader, other, by_leader, by_other = make_node(), make_node(), [], []
    follower = follow(leader, by_leader.extend)
    follow(other, by_other.extend)
    other.report_event(type="drone")
    eventually(lambda: follower.cursor() == 1)
    assert (len(by_leader), by_other, other.services.leading) == (1, [], False)
    leader.services.stop()
    leader.report_event(type="ied")
    assert [trigger.seq for trigger in eventually(lambda: by_other)] == [2]
