import json
from dataclasses import dataclass

import pytest

from beacon.cli import main


@dataclass
class Result:
    failure: str | None
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        return Result(exit_.value.code or None, *capsys.readouterr())

    return run
