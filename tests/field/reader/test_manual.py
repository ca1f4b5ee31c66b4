"""The examples of docs/reading.md."""

import json
import re

from tests.manual import blocks, commands
from tests.support import beacon


def test_the_example_is_read_as_shown():
    arguments, _ = commands("reading.md")
    (shown,) = map(json.loads, blocks("reading.md", "json"))
    result = json.loads(beacon(*arguments).stdout)
    assert result | {"ms": shown["ms"]} == shown


def test_the_vocabulary_file_teaches_its_names(home):
    (vocabulary,) = blocks("reading.md", "toml")
    home.mkdir()
    (home / "vocabulary.toml").write_text(vocabulary, encoding="utf-8")
    _, arguments = commands("reading.md")
    assert re.search(r"Moss 4 Class III .* saw mix Requested 3 boxes", " ".join(beacon(*arguments).stdout.split()))
