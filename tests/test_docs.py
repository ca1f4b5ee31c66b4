"""No page names what does not exist, and the generated pages are current."""

import re
from functools import cache

import pytest
import typer

from beacon.cli import app
from scripts import commands_page, settings_page
from tests.manual import PAGES, ROOT, commands
from tests.support import beacon

FENCED = re.compile(r"^```.*?^```", re.M | re.S)
SCRIPTS = "".join(file.read_text() for folder in ("benchmarks", "training") for file in (ROOT / folder).rglob("*.py"))
OTHER_FLAGS = {"--ctx-size", "--jinja", *re.findall(r'add_argument\(\s*"(--[a-z-]+)"', SCRIPTS)}
"""Those of llama-server and of the developers' scripts, which a page may name alone."""

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    """Those that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    def leads(path, anchor):
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCED.sub("", page.read_text()))
    assert [link for link in links if not leads(*link)] == []


@cache
def command_at(*path):
    return command_at(*path[:-1]).get_command(None, path[-1]) if path else typer.main.get_command(app)


def members(path):
    command = command_at(*path)
    return command.list_commands(None) if hasattr(command, "list_commands") else []


@cache
def flags(*path):
    """Those of a command, and of all below it."""
    own = {flag for each in command_at(*path).params for flag in (*each.opts, *each.secondary_opts)}
    return own.union(["--help"], *(flags(*path, name) for name in members(path)))


def unknown_in(line):
    """The words of a command line, given without `beacon`, that are no command or flag of their place."""
    words, path = re.sub(r"\"[^\"]*\"|'[^']*'", "TEXT", line).split(), ()
    while words and members(path) and re.fullmatch(r"[a-z][a-z-]*", words[0]):
        if words[0] not in members(path):
            return words[:1]
        path += (words.pop(0),)
    return [flag for flag in re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words)) if flag not in flags(*path)]


def command_lines(text):
    """Each that a page names: in a block, in a span, as a lone flag, or as a row under `beacon COMMAND ...`."""
    prose = FENCED.sub("", text)
    spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]
    code = "\n".join([*FENCED.findall(text), *spans]).replace("\\\n", " ")
    yield from re.findall(r"(?:^|[(/]|[=&|;]\S* |run |--no-sync )beacon +([^\n#|;&)>]+)", code, re.M)
    yield from (span for span in spans if span.startswith("--") and span.split()[0] not in OTHER_FLAGS)
    for group, rows in re.findall(r"^\| `beacon ([a-z ]+) \.\.\.` \|.*\n((?:\|.*\n)+)", prose, re.M):
        for cell in re.findall(r"^\| (.+?) \| ", rows, re.M):
            yield from (f"{group} {span}" for span in re.findall(r"`([^`]+)`", cell))


@each_page
def test_every_command_and_flag_that_is_named_exists(page):
    faults = {line: unknown_in(line) for line in command_lines(page.read_text())}
    assert {line: words for line, words in faults.items() if words} == {}


def test_that_check_finds_what_does_not_exist():
    page = (
        "Run `beacon mesh\nstart` or `--fly`, not `beacon ask '--x' --json`.\n"
        "```sh\nA=1 beacon state --sender x\n```\n"
        "| `beacon docs ...` | Does |\n|---|---|\n| `add FILE`, `burn` | things |\n"
    )
    assert {word for line in command_lines(page) for word in unknown_in(line)} == {"start", "--fly", "--sender", "burn"}


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_commands_page_is_current():
    assert commands_page.PAGE.read_text() == commands_page.page(), "run `make generate`"


def test_the_settings_page_is_current_and_explains_each():
    assert settings_page.PAGE.read_text() == settings_page.page(), "run `make generate`"
    assert "|  |\n" not in settings_page.page()


def test_the_eval_examples_of_the_contributors_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for arguments in commands("contributing.md"):
        result = beacon(*arguments, "--category", "showcase")
        assert result.returncode == 0, result.stderr
    assert (tmp_path / "before.json").exists()
