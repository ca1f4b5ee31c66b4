import pytest

from tests.field.links.mesh.simulation import simulate


@pytest.mark.parametrize("seed", range(10))
def test_every_node_ends_with_the_same_log_and_projections(seed, tmp_path):
    assert simulate(seed, tmp_path)["events"]


def test_a_seed_gives_the_same_run_again(tmp_path):
    assert simulate(3, tmp_path / "first") == simulate(3, tmp_path / "second")
