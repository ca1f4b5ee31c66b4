import json
import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beacon.arena import (
    Agent,
    AgentSet,
    Arena,
    JSONLogger,
    TensorBoardLogger,
    TrainConfig,
    Trainer,
    WorldModel,
    over_time,
)
from beacon.arena.allocation import Bounds
from beacon.arena.validation import sign_test, wilson
from beacon.core.errors import Conflict, InvalidInput
from tests.arena.planted import PLANTED, MarkJudge, planted


class Recorder:
    def __init__(self, stop_at=None):
        self.calls, self._stop_at = [], stop_at

    def log_config(self, config):
        self.calls.append("config")

    def log_epoch(self, epoch):
        self.calls.append(epoch.epoch)
        if epoch.epoch == self._stop_at:
            raise KeyboardInterrupt

    def log_validation(self, result):
        self.calls.append(result.part)

    def finish(self):
        self.calls.append("finish")


@pytest.fixture
def train(arena):
    def train(observations, logger=None, checkpoint=None, resume=False, **config):
        trainer = Trainer(TrainConfig(**config), arena, checkpoint)
        return trainer.train(observations, AgentSet(), logger, resume=resume)[1]

    return train


def relabelled(observations, labels):
    for observation, label in zip(observations, labels, strict=True):
        observation.label = label
    return observations


@pytest.mark.parametrize("rule", ["plain", "energy"])
@pytest.mark.parametrize("update", ["linear", "multiplicative"])
def test_planted_allocations_are_recovered(update, rule):
    agents, config = AgentSet(), TrainConfig(max_epochs=200, update=update, validation_split=0)
    _, history = Trainer(config, Arena(MarkJudge(), rule=rule)).train(planted(1000), agents)
    assert agents.allocations == pytest.approx(PLANTED, abs=0.05)
    assert history.converged_at == history.epochs[-1]


def test_true_labels_pass_and_training_helps_where_the_judge_is_silent(train):
    observations = planted(1500).all()
    for observation in observations[::2]:
        observation.content = observation.content.partition("+")[0]
    result = train(observations, max_epochs=200).validation
    assert result.interval[0] > result.baseline_accuracy
    assert result.is_significant
    assert result.untrained_p_value < 0.05
    assert "no better" not in result.verdict


def test_shuffled_labels_fail_and_change_no_allocation(train):
    observations = planted(400)
    labels = [each.label for each in observations]
    true = train(observations, patience=99)
    assert true.validation.is_significant
    for seed in range(5):
        history = train(relabelled(observations, random.Random(seed).sample(labels, len(labels))), patience=99)
        assert not history.validation.is_significant
        assert "no better than the baseline" in history.validation.verdict
        assert history.allocations == true.allocations


def test_a_high_accuracy_is_no_success_where_a_constant_answer_does_as_well(train):
    result = train(planted(300, dict.fromkeys(PLANTED, 0.002) | {"meaning": 0.988})).validation
    assert result.baseline_accuracy > result.accuracy > 0.8
    assert "no better than the baseline of always answering meaning" in result.verdict


def test_without_labels_nothing_is_claimed_or_held_out(train):
    history = train(relabelled(planted(50), [None, "no such drive"] * 25))
    assert (history.validation.total, history.validation.accuracy, history.validation.is_significant) == (
        0,
        None,
        False,
    )
    assert history.validation.verdict.startswith("Not validated")
    assert history.tree_scores == train(planted(50), validation_split=0).tree_scores


def test_what_is_held_out_is_not_trained_on_and_the_seed_decides_it(train):
    observations = planted(200, noise=0)
    first, again, other = (train(observations, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.validation.predictions != other.validation.predictions
    assert sum(first.tree_scores[0].values()) == pytest.approx(160 * 0.8)
    assert (first.metrics[0].validation.total, first.validation.total) == (13, 27)


def test_the_exact_test_and_the_interval():
    assert sign_test([True] * 9 + [False, True], [False] * 9 + [True, True]) == 11 / 1024
    assert sign_test([False] * 100, [True] * 100) == sign_test([True], [True]) == 1
    assert wilson(9, 33) == pytest.approx((0.1507, 0.4422), abs=1e-4)


def test_neither_a_decayed_rate_nor_spent_patience_is_convergence(train):
    history = train(planted(200), lr_decay=0.1, min_lr=0.0001, max_epochs=6, validation_split=0)
    assert history.learning_rates == pytest.approx([0.15, 0.015, 0.0015, 0.00015, 0.0001, 0.0001])
    assert (history.stopped, history.converged_at) == ("max_epochs", None)
    history = train(relabelled(planted(200), ["survival"] * 200), min_epochs=5, patience=2)
    assert (history.stopped, history.epochs[-1], history.converged_at) == ("patience", 5, None)


@given(st.lists(st.floats(0, 1), min_size=3, max_size=12))
def test_projection_keeps_the_bounds(values):
    shares = Bounds(0.03, 0.5).project(dict(enumerate(values))).values()
    assert sum(shares) == pytest.approx(1)
    assert 0.03 <= min(shares) <= max(shares) <= 0.5


@pytest.mark.parametrize("update", ["linear", "multiplicative"])
def test_bounds_hold_in_every_epoch(train, update):
    observations = planted(30, dict.fromkeys(PLANTED, 0) | {"status": 1}, noise=0)
    history = train(observations, update=update, initial_lr=1, min_allocation=0.11, max_allocation=0.3)
    assert all(0.11 <= share <= 0.3 for shares in history.allocations for share in shares.values())
    assert history.latest["status"] == 0.3
    with pytest.raises(InvalidInput, match="cannot sum to 1"):
        train(observations, min_allocation=0.2)


def test_a_bound_that_is_given_holds_though_it_equals_the_default(arena, tmp_path):
    observations = planted(30, {"status": 1, "meaning": 0}, noise=0)
    for bound, held in (({}, 0.97), ({"max_allocation": 0.5}, 0.5)):
        model = WorldModel("Ada", observations, AgentSet([Agent(tendency="status"), Agent(tendency="meaning")]))
        model.trees, model.history = Trainer(TrainConfig(initial_lr=1, **bound), arena).train(
            observations, model.agents
        )
        model.save(tmp_path / "ada.json")
        (day,) = over_time(WorldModel.load(tmp_path / "ada.json"), "year")
        assert [model.history.latest["status"], day.allocations["status"]] == pytest.approx([held, held])


def test_an_interrupted_run_resumes_to_the_same_end(train, arena, tmp_path):
    observations, checkpoint, log = planted(200), tmp_path / "checkpoint.json", Recorder(stop_at=2)
    with pytest.raises(KeyboardInterrupt):
        train(observations, log, checkpoint)
    assert log.calls == ["config", 1, "watched", 2, "finish"]
    assert train(observations, None, checkpoint, resume=True) == train(observations)
    assert arena.judge.asked == 200 * 7
    with pytest.raises(Conflict, match="differ from the checkpoint"):
        train(observations, None, checkpoint, resume=True, seed=5)


def test_loggers_hear_as_often_as_asked(train, tmp_path):
    log = Recorder()
    history = train(planted(200), [log, JSONLogger(tmp_path / "log.json")], max_epochs=4, log_every=2, validate_every=3)
    assert log.calls == ["config", 2, "watched", 4, "test", "finish"]
    rows = {(row["step"], row["name"]): row["value"] for row in json.loads((tmp_path / "log.json").read_text())}
    assert rows[4, "allocations/meaning"] == history.latest["meaning"]
    assert rows[3, "validation/accuracy"] == history.validation_accuracy[2]
    assert rows[0, "config/max_epochs"] == 4


def test_tensorboard_events(train, tmp_path):
    event_pb2 = pytest.importorskip("tensorboardX.proto.event_pb2")
    history = train(planted(50), TensorBoardLogger(tmp_path / "runs"), max_epochs=3)
    (file,) = (tmp_path / "runs").iterdir()
    data, logged = file.read_bytes(), []
    while data:
        (size,) = struct.unpack_from("<Q", data)
        event, data = event_pb2.Event.FromString(data[12 : 12 + size]), data[size + 16 :]
        logged += [value.simple_value for value in event.summary.value if value.tag == "allocations/meaning"]
    assert logged == pytest.approx([shares["meaning"] for shares in history.allocations])
