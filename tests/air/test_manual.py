"""The examples of `docs/air.md`, against the stand-in. `test_real_models` runs the CrewAI backend's."""

import json

from tests.manual import blocks, commands
from tests.support import serving


def test_the_commands_run_and_print_what_is_shown(app, air):
    *asked, serve, check, _ = (arguments[1:] for arguments in commands("air.md"))
    codes, (madras, coburg, run) = zip(*(air(*arguments) for arguments in asked), strict=True)
    assert (codes, "Chennai, India" in madras) == ((0, 0, 0), True)
    assert json.loads(coburg)["coords"]["country"] == "Germany"
    assert run.startswith(*blocks("air.md", "text"))
    with serving(command=" ".join(["air", *serve])) as server:
        assert air(*check[:-1], server.url)[1].endswith("keeps the contract.\n")
