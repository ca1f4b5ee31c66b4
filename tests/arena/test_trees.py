import pytest
from hypothesis import given
from hypothesis import settings as limits
from hypothesis import strategies as st

from beacon.arena import Node, Position, Stake, Tree, TreeStore, WorldModel, report, to_argdown
from beacon.arena.views import nested_json
from beacon.core.errors import InvalidInput


def hang(tree, position, weight, under=None):
    return tree.add_node((under or tree.root_node).id, Node(stakes=[Stake("status", weight)]), position)


@st.composite
def trees(draw):
    tree = Tree("claim")
    for _ in range(draw(st.integers(1, 10))):
        under = draw(st.sampled_from(tree.all_nodes()))
        hang(tree, draw(st.sampled_from(["pro", "con"])), draw(st.floats(0, 1)), under)
    return tree


def by_definition(node):
    return node.weight + sum(map(by_definition, node.pro_children)) - sum(map(by_definition, node.con_children))


@given(trees())
@limits(max_examples=30)
def test_the_plain_rule_is_stakes_plus_pro_minus_con(tree):
    assert tree.score == pytest.approx(by_definition(tree.root_node)) == tree.backing
    assert 0 <= tree.scores("energy")[tree.root_node.id] <= 1


@pytest.mark.parametrize(("pro", "con", "strength"), [([0.8, 0.6], [0.5], 0.7238), ([0.5] * 20, [0.5] * 10, 0.9808)])
def test_quadratic_energy(pro, con, strength):
    tree = Tree("claim", rule="energy")
    for position, weights in (("pro", pro), ("con", con)):
        for weight in weights:
            hang(tree, position, weight)
    assert tree.score == pytest.approx(strength, abs=5e-5)


def test_by_energy_a_refuted_objection_is_no_support():
    tree = Tree("claim", rule="energy")
    objection = hang(tree, Position.CON, 0.3)
    for _ in range(5):
        hang(tree, Position.CON, 1, objection)
    assert 0.49 < tree.score < 0.5


@given(trees(), st.data())
@limits(max_examples=30)
def test_a_ruling_changes_one_stake_and_can_be_undone(tree, data):
    node, side, _ = data.draw(st.sampled_from([*tree.root_node.walk()][1:]))
    before, worth = tree.score, side.sign * node.weight
    for ruling, change in (("flipped", -2 * worth), ("flipped", -2 * worth), ("struck", -worth), (None, 0)):
        tree.overrule(node.id, ruling)
        assert tree.score == pytest.approx(before + change)
    tree.overrule(node.id, "struck")
    struck = tree.scores("energy")[tree.root_node.id]
    tree.remove_node(node.id)
    assert tree.scores("energy")[tree.root_node.id] == pytest.approx(struck)


def test_what_a_tree_refuses():
    tree = Tree("claim")
    node = hang(tree, "pro", 1)
    with pytest.raises(InvalidInput, match="already"):
        tree.add_node(node.id, node, "pro")
    with pytest.raises(InvalidInput, match="pro or con"):
        tree.add_node(node.id, Node(), "root")
    with pytest.raises(InvalidInput, match="claim itself"):
        tree.overrule(tree.root_node.id, "struck")


def test_a_tree_5000_deep_is_scored_stored_and_shown():
    tree, node = Tree("claim"), None
    for _ in range(5000):
        node = hang(tree, "pro", 0.5, node)
    model = WorldModel.from_json(WorldModel("Ada", trees=TreeStore([tree])).to_json(), "memory")
    (tree,) = model.trees
    assert (tree.depth(), tree.score) == (5000, 2500)
    assert 0.5 < tree.scores("energy")[tree.root_node.id] < 1
    assert nested_json(tree).count(b'"pro_children"') == 5001
    assert to_argdown(model).count("+ <") == report.render(model).count("<li data-id") == 5000
