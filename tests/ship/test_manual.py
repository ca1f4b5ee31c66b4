"""The examples of docs/ship.md, against the GitHub stand-in."""

import json
import re

from beacon.ship.config import Config
from tests.manual import ROOT, blocks, commands


def test_the_first_commands_ship_an_issue_with_the_example_s_agents(world, ship, install):
    install("make", '[ "$1" = test ] && [ -e by-small ]')
    install("my-agent", 'if [ "$1" = --read-only ]; then echo "VERDICT: PASS"; else touch "by-$2"; fi')
    world.configure(**json.loads(*blocks("ship.md", "json")))
    number = world.issue()
    for _, *arguments in commands("ship.md"):
        printed = ship(*arguments)
    assert re.search(rf"#{number} .* merged +quick", printed)
    assert world.files() == {"by-small": ""}


def test_every_key_is_explained():
    manual = (ROOT / "docs" / "ship.md").read_text(encoding="utf-8")
    assert Config.model_fields.keys() - set(re.findall(r"`(\w+)`", manual)) == set()
