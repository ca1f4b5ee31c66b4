"""Made-up requests, tool calls, ignore rules and source files."""

import asyncio
import re
import threading
from contextlib import contextmanager

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mcp import Client

from beacon.core import server as core_server
from beacon.core.models.turns import Call
from beacon.memory import Memory
from beacon.memory.index import syntax
from beacon.memory.index.meaning import gists
from beacon.memory.index.records import vector_key
from beacon.memory.recall import tools
from beacon.memory.recall.evidence import Evidence
from beacon.memory.repo.tree import Source, Tree
from beacon.memory.server.app import create_app
from beacon.memory.server.tools import create_server
from beacon.memory.workspace import root_of
from tests.conformance import assert_conforms
from tests.memory.repos import SECRET, git, write
from tests.memory.test_syntax import SAMPLES
from tests.support import effort, eventually

pytestmark = pytest.mark.fuzz


def made_of(pieces, most=8):
    return st.lists(st.sampled_from(pieces.split(" ")), max_size=most).map("".join)


ODD = st.sampled_from(
    [None, True, 0, -1, 1, 2**70, 1e308, -0.5, "", " ", "\0", "a" * 40_000, [], {}, [[]], "inf", "nan"]
)
PATHS = made_of("shop / / . .. retry.py .env private README.md \\ * \0 \ud800 é - --all :(top)", 5)
EXPRESSIONS = made_of(
    r"( ) ( ) [ ] { } {9} {0,99} {e<3} * + ? | . ^ $ \ \b \w \1 \K (?= (?<! (?i) (?r) (?P<a> a e s", 12
)
GLOBS = made_of("* ** / ? [ ] [!a] [a-z] [z-a] { } , .. \\ ! shop py . a")


class Confined(Memory):
    """A made-up `cwd` may be any folder of this machine, so each that exists stands for the test's workspace."""

    def __init__(self, workspace, **flags):
        super().__init__(**flags)
        self._only = workspace

    def _workspace(self, cwd):
        root_of(cwd, self.settings)
        return super()._workspace(str(self._only))


@contextmanager
def listening(app):
    with core_server.bind("127.0.0.1", 0) as listener:
        url, thread = core_server.url_of(listener), threading.Thread(target=core_server.serve, args=(app, listener))
        thread.start()
        try:
            yield url
        finally:
            eventually(lambda: getattr(app.state, "server", None)).should_exit = True
            thread.join()


@pytest.mark.slow
def test_the_routes_keep_their_schema(repo):
    folders = [str(repo), str(repo / "shop"), str(repo / ".git"), str(repo / "README.md")]
    known = {"query.cwd": folders, "body.cwd": folders, "body.paths[*]": ["cart.py", "shop/cart.py", "../.env"]}
    with Confined(repo) as memory, listening(create_app(memory)) as url:
        print(assert_conforms(url, known=known, examples=40), "requests")


def test_any_arguments_of_an_mcp_tool_get_an_answer_or_a_reason(folder):
    fields = {
        "question": st.text(max_size=30) | made_of("backoff_delay ` ( is of 3 . \n 重試 İ") | ODD,
        "cwd": st.just(str(folder)) | PATHS.map(lambda path: f"{folder}/{path}".replace("\ud800", "")) | ODD,
        "timeout": st.floats(allow_nan=False, allow_infinity=False) | ODD,
        "max_answer_tokens": st.integers() | ODD,
        "job_id": st.text(max_size=12) | ODD,
    }
    usual = {"question": "backoff", "cwd": str(folder), "job_id": "0"}
    names = st.sampled_from(["ask_live_memory", "ask_live_memory", "ask_live_memory_result"])

    with Confined(folder, memory_async_tools=True) as memory:
        server = create_server(memory)

        async def call(calls):
            async with Client(server) as client:
                return [await client.call_tool(name, usual | arguments) for name, arguments in calls]

        @settings(max_examples=effort(20, 1000))
        @given(st.lists(st.tuples(names, st.fixed_dictionaries({}, optional=fields)), min_size=5, max_size=5))
        def check(calls):
            for result in asyncio.run(call(calls)):
                text = result.content[0].text
                assert "validation error" in text if result.is_error else text.startswith(("[excerpts", "Error: "))
                assert "Beacon failed" not in text

        check()


def test_any_call_of_the_models_gets_a_result_and_no_secret(repo):
    tree = Tree(repo)
    values = {"pattern": EXPRESSIONS | GLOBS, "glob": GLOBS, "name": GLOBS, "path": PATHS, "file_path": PATHS}
    values["query"] = PATHS

    @settings(max_examples=effort(200, 15_000))
    @given(st.sampled_from(tools.offered()), st.data())
    def check(tool, data):
        fields = {name: values.get(name, ODD) for name in tool.parameters["properties"]}
        required = {name: fields.pop(name) for name in tool.parameters.get("required", ())}
        arguments = data.draw(st.fixed_dictionaries(required, optional=fields))
        result = tools.run(Call("1", tool.name, arguments), Evidence(tree, tree.walk()), room=10_000)
        assert result.encode()
        assert SECRET not in result

    check()


def test_just_what_git_ignores_is_hidden(tmp_path):
    root = write(
        tmp_path / "tree", dict.fromkeys(["a", "a b", "ab.py", "b/a", "b/c/a.py", "c/b/[a]", ".c/b", "!a"], "")
    )
    git(root, "init", "--quiet")
    # Against its own manual, git takes the stars of `a**/b` for any folders.
    rule = made_of("a b c .py / / * ** ? [a-b] [!a] ! . \\", 5).filter(lambda text: not re.search(r"[^/*]\*\*", text))
    rules = st.lists(rule, min_size=1, max_size=3).map("\n".join)

    @settings(max_examples=effort(40, 3000))
    @given(rules, rules)
    @example("***/a", "*\n!a\\\n!c//")
    def check(top, inner):
        write(root, {".gitignore": top, "b/.gitignore": inner})
        shown = git(root, "ls-files", "--others", "--exclude-standard", "-z").split("\0")[:-1]
        assert set(Tree(root).walk().stamps) == set(shown)

    check()


@st.composite
def sources(draw):
    """A real sample with pieces cut out, repeated and put in, under any language's name."""
    text = "".join(draw(st.lists(st.sampled_from([text for text, _ in SAMPLES.values()]), min_size=1, max_size=3)))
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 30))
        piece = draw(
            st.just(text[start:end]) | made_of("{ ( [ < \" ' ` /* // # \\ \n \t \x0c é 重 \u2028 \ufeff \x01", 3)
        )
        text = text[:start] + piece * draw(st.sampled_from([0, 1, 2, 70, 300])) + text[end:]
    text = text.replace("\n", " ") if draw(st.integers(0, 9)) == 0 else text
    return Source("a." + draw(st.sampled_from("py js ts tsx go rs java c cpp md".split())), "", text)


@settings(max_examples=effort(150, 10_000))
@given(sources())
def test_every_line_of_any_source_is_in_one_passage(source):
    passages = syntax.passages(source)
    covered = [number for passage in passages for number in range(passage.start, passage.end + 1)]
    assert covered == sorted(set(covered))
    assert all(0 <= passage.end - passage.start < syntax.LONGEST_PASSAGE for passage in passages)
    assert {number for number, line in enumerate(source.lines, 1) if line.strip()} <= set(covered)
    assert len(list(gists(source, {vector_key(source, passage) for passage in passages}))) == len(passages)


@settings(max_examples=effort(15, 500))
@given(st.binary(max_size=300), st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"\xff\xfe\0\0"]))
def test_a_binary_file_spoils_no_search(folder, memory, data, mark):
    write(folder, {"odd.py": mark + data})
    assert memory.search("backoff_delay", str(folder))[0].path == "shop/retry.py"
