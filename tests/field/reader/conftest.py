import pytest

from beacon.field.reader.reader import Reader


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture
def only(reader):
    """The one record of a message."""

    def read(text):
        (draft,) = reader.read(text).records
        return draft

    return read
