import pytest

from beacon.field.access.operators import ROLES
from tests.field.cli.conftest import cli  # noqa: F401


@pytest.fixture
def as_(node):
    """The headers of an operator of each role, who is named after it."""
    return {role: {"authorization": f"Bearer {node.operators.add(f'{role} one', role)}"} for role in ROLES}
