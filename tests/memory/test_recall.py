"""Answers by a model, which is scripted."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from beacon.core.errors import Busy, TooLarge
from beacon.memory.answer import Question
from beacon.memory.memory import workspace_of
from beacon.memory.recall import inquiry
from tests.memory.repos import RETRY, commit, git, sent, stored, write
from tests.scripted_model import Reply, calls, fails, held, says
from tests.support import eventually

ANSWER = "Three times, says shop/retry.py:3."
READ = ("Read", {"file_path": "shop/cart.py"})


def test_the_loop_starts_from_the_hits_and_is_accounted_for(folder, with_model, server):
    memory = with_model(memory_price_input=2, memory_price_output=10)
    server.script(calls(READ, ("Read", "{broken")), says(ANSWER))
    answer = memory.ask("How many attempts are made?", str(folder), 30, 300)
    assert "MAX_ATTEMPTS = 3" in sent(server, 0)
    assert "300 tokens" in sent(server, 0)
    assert server.requests[0]["max_tokens"] == 300
    assert [result[:11] for result in server.results()] == ["1\tclass Sho", "Error: the "]
    assert (answer.answer, answer.model, answer.tool_calls, answer.files_read) == (ANSWER, "m", 2, 2)
    assert "tokens=2040(in=2000,out=40) tool_calls=2 files_read=2 cost=$0.0044" in str(answer)
    stats = with_model().stats(str(folder))
    assert (stats.cost_usd, stats.input_tokens, stats.context_window.qa_messages) == (0.0044, 2000, 2)


def test_the_window_only_grows_at_its_end_and_outlives_the_process(folder, with_model, server):
    server.script(calls(READ), says(ANSWER))
    with_model().ask("How many attempts?", str(folder))
    memory = with_model()
    for path in ("shop/client.py", "README.md", "shop/client.py"):
        memory.notify(str(folder), "read", [], [path])
        memory.ask(f"And {len(server.requests)}?", str(folder))
    fronts = [request["messages"][:-1] for request in server.requests[:1] + server.requests[2:]]
    for earlier, later in pairwise(fronts):
        assert later[: len(earlier)] == earlier != later
    assert [message["content"] for message in fronts[-1][1:3]] == ["How many attempts?", ANSWER]
    assert "tool" not in [message["role"] for message in fronts[-1]]


def switch_branch(repo):
    git(repo, "switch", "--quiet", "--create", "other")
    write(repo, {"shop/retry.py": "MAX_ATTEMPTS = 9\n"})
    commit(repo, "Try harder")


CHANGES = {
    "edit": lambda repo: write(repo, {"shop/retry.py": RETRY.replace("= 3", "= 9")}),
    "delete": lambda repo: (repo / "shop" / "retry.py").unlink(),
    "ignore": lambda repo: write(repo, {"shop/.gitignore": "retry.py"}),
    "branch": switch_branch,
}


@pytest.mark.parametrize("change", CHANGES)
def test_what_rests_on_a_changed_file_is_not_sent_again(repo, with_model, server, change):
    memory = with_model()
    server.script(says(ANSWER), says("Widgets, says README.md:3."), says("As I said, thrice."))
    memory.notify(str(repo), "read", [], ["shop/retry.py"])
    for question in ("How many attempts?", "Which widgets?", "Pardon?"):
        memory.ask(question, str(repo))
    CHANGES[change](repo)
    assert memory.stats(str(repo)).context_window.stale_file_contexts == 1
    memory.ask("How many attempts?", str(repo))
    assert [old for old in (ANSWER, "thrice", "MAX_ATTEMPTS = 3") if old in sent(server)] == []
    assert "Widgets, says" in sent(server)
    assert "check again: shop/retry.py" in sent(server)


@pytest.mark.parametrize(
    ("call", "harmless"),
    [
        (("Grep", {"pattern": "coupon"}), {"other.py": "x = 1"}),
        (("Read", {"file_path": "coupon.py"}), {"shop/cart.py": "x = 1"}),
        (("Glob", {"pattern": "**/coupon*"}), {"shop/cart.py": "x = 1"}),
    ],
)
def test_an_answer_that_something_is_absent_ends_when_it_appears(folder, with_model, server, call, harmless):
    memory = with_model()
    server.script(calls(call), says("There is none."))
    memory.ask("Any vouchers?", str(folder))
    write(folder, harmless)
    memory.ask("Really?", str(folder))
    assert "There is none." in sent(server)
    write(folder, {"coupon.py": "COUPON = 1"})
    memory.ask("And now?", str(folder))
    assert "There is none." not in sent(server)


def test_an_answer_from_git_is_not_kept(repo, with_model, server):
    server.script(calls(("get_changed_files", {})), says("Nothing has changed."))
    assert with_model().ask("What changed?", str(repo)).qa_messages == 0


def test_an_edit_during_an_answer_is_flagged(folder, with_model, server):
    server.script(reply := held(says(ANSWER)))
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(with_model().ask, "How many attempts?", str(folder))
        eventually(lambda: server.requests, timeout=60)
        CHANGES["edit"](folder)
        reply.gate.set()
    assert asked.result().answer.endswith("so ask again: shop/retry.py]")
    assert asked.result().qa_messages == 0


def test_citations_are_checked(folder, with_model, server):
    good = f"retry.py:8, `./shop/cart.py:1-3`, {folder}/README.md#L2, http://example.com:80, 127.0.0.1:7711, at 12:30"
    server.script(says(f"{good}; shop/retry.py:7-99, shop/ghost.py:1 and .env:1."))
    answer = with_model().ask("Where?", str(folder))
    faults = ["shop/retry.py:7-99 (the file has lines 1-8)", "shop/ghost.py:1 (no such file)", ".env:1 (no such file)"]
    assert answer.bad_citations == faults
    assert answer.answer.endswith(f"[unverified citations: {'; '.join(faults)}]")


def test_a_quoted_line_reaches_the_caller_and_the_next_prompt_but_not_the_disk(folder, with_model, server, home):
    line = "return min(2**attempt, 60)"
    server.script(says(f"It does this:\n```\n    {line}\n```"))
    assert line in with_model().ask("backoff_delay", str(folder)).answer
    assert line.encode() not in stored(home)
    with_model().ask("Pardon?", str(folder))
    assert f"It does this:\n```\n    {line}\n```" in [message["content"] for message in server.requests[-1]["messages"]]


def test_an_ungrounded_answer_is_refused_once_even_if_another_file_was_observed(folder, with_model, server):
    memory = with_model(memory_force_explore_when_cold=True)
    memory.notify(str(folder), "read", [], ["README.md"])
    server.script(says("Five, I guess."), says("Five."), says(ANSWER))
    assert memory.ask("How many attempts?", str(folder)).answer == "Five."
    assert memory.ask("How many attempts?", str(folder)).answer == ANSWER


def test_a_cut_off_answer_is_flagged(folder, with_model, server):
    server.script(says("It is", finish="length"))
    answer = with_model().ask("How many attempts?", str(folder), max_answer_tokens=1)
    assert answer.answer.startswith("It is\n\n[cut off at 256 tokens")
    assert (answer.cut_off, answer.qa_messages) == (True, 0)


@pytest.mark.parametrize(
    ("script", "reason"), [([calls(READ), fails(500)], "the model failed"), ([calls(READ)] * 2, "within its turns")]
)
def test_with_no_answer_there_are_excerpts_and_the_reason(folder, with_model, server, script, reason):
    server.script(*script)
    answer = with_model(memory_max_iterations=2).ask("How many attempts?", str(folder))
    assert "your last turn" in sent(server)
    assert (reason in answer.answer, "MAX_ATTEMPTS = 3" in answer.answer, answer.model) == (True, True, None)
    assert answer.input_tokens >= 1000


def test_a_model_that_hangs_is_cut_short(folder, with_model, server, monkeypatch):
    monkeypatch.setattr(inquiry, "GRACE_S", 0)
    monkeypatch.setattr(Question, "of", lambda text, *budgets: Question(text, 0.3, 256))
    server.script(held())
    result = str(with_model().ask("How many attempts?", str(folder)))
    assert result.startswith("[partial — soft timeout reached]\n[excerpts")
    assert result.endswith(" timed_out=true")


def test_no_request_exceeds_the_context(folder, with_model, server):
    write(
        folder, {f"deep/{n}/file{n}.txt": "attempts and more attempts\n" * (3000 if n < 1 else 1) for n in range(200)}
    )
    memory = with_model(memory_max_context_tokens=3000)
    server.script(*[calls(*[("Read", {"file_path": "deep/0/file0.txt"})] * 2)] * 25)
    memory.ask("How many attempts?", str(folder))
    for request in server.requests:
        texts = [json.dumps(request["tools"]), *(message.get("content") or "" for message in request["messages"])]
        assert len("".join(texts)) <= 4 * 3000
    assert 2 < len(server.requests) < 25
    with pytest.raises(TooLarge, match="does not fit"):
        memory.ask("why " * 3000, str(folder))


def test_a_servers_smaller_context_wins(folder, with_model, server):
    server.routes = {"/props": {"default_generation_settings": {"n_ctx": 8192}}}
    assert with_model().ask("Why?", str(folder)).max_context_tokens < 8192


def test_parallel_questions_and_notices_lose_nothing(folder, with_model, server):
    memory, other = with_model(), with_model()
    server.script(*(replies := [held(says(f"Answer {n}.")) for n in range(5)]))
    with ThreadPoolExecutor(5) as pool:
        for number, asked in enumerate([memory] * 4 + [other]):
            pool.submit(asked.ask, f"Question {number}?", str(folder))
        eventually(lambda: len(server.requests) == 5, timeout=60)
        memory.notify(str(folder), "edited", [], ["shop/cart.py"])
        for reply in replies:
            reply.gate.set()
    memory.ask("And?", str(folder))
    assert all(f"Answer {n}." in sent(server) and f"Question {n}?" in sent(server) for n in range(5))
    assert "ShoppingCart" in sent(server)


def test_the_queue_is_serial_if_asked_and_has_an_end(folder, with_model, server):
    memory = with_model(memory_concurrency="serial", memory_max_queue_size=2)
    server.script(reply := held(says("First.")))
    with ThreadPoolExecutor() as pool:
        for question in ("One?", "Two?"):
            pool.submit(memory.ask, question, str(folder))
        eventually(lambda: server.requests and memory.stats(str(folder)).queue_depth == 2, timeout=60)
        with pytest.raises(Busy, match="queue is full"):
            memory.ask("Three?", str(folder))
        reply.gate.set()
    assert "First." in sent(server, 1)


def test_the_anthropic_wire_marks_the_prefix_and_prices_the_cache(folder, with_model, server):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 400}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "stop_reason": "end_turn"}
    message |= {"content": [{"type": "text", "text": ANSWER}], "usage": usage | {"output_tokens": 10}}
    server.script(Reply(message), Reply(message))
    memory = with_model(provider="anthropic", api_key="k")
    costs = [memory.ask(question, str(folder)).cost_usd for question in ("How many attempts?", "Sure?")]
    assert costs == [pytest.approx((100 + 100 + 500 + 50) / 1e6)] * 2
    assert "cache_control" in server.requests[1]["system"][-1]
    assert "cache_control" in server.requests[1]["messages"][0]["content"][-1]
    assert memory.stats(str(folder)).cache_read_tokens == 2000


def test_a_listed_model_has_its_price_and_a_keyless_one_none(folder, with_model):
    assert 0 < with_model(model="gpt-4o-mini", api_key="k").ask("Why?", str(folder)).cost_usd < 0.001
    assert with_model().ask("Why?", str(folder)).cost_usd == 0


def test_the_claude_program_answers_through_our_tools(folder, make_memory, tmp_path, monkeypatch):
    call = json.dumps({"calls": [{"name": READ[0], "arguments": READ[1]}]})
    reply = f"'shop/cart.py:2 adds.' if 'self.prices' in sys.stdin.read() else {call!r}"
    program = f"#!{sys.executable}\nimport json, sys\nprint(json.dumps({{'result': {reply}}}))\n"
    (write(tmp_path / "bin", {"claude": program}) / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    answer = make_memory(provider="claude-cli").ask("Why?", str(folder))
    assert (answer.answer, answer.tool_calls, answer.model) == ("shop/cart.py:2 adds.", 1, "sonnet")


def test_extra_body_is_merged_with_fresh_ids(folder, with_model, server):
    memory = with_model(memory_openai_extra_body='{"tag": {"id": "__auto__", "team": "a"}}')
    for question in ("One?", "Two?"):
        memory.ask(question, str(folder))
    first, second = (request["tag"] for request in server.requests)
    assert (first["team"], first["id"] != second["id"]) == ("a", True)


@pytest.mark.parametrize(("idle_s", "pings"), [(1800, 1), (0, 0)])
def test_the_cache_is_kept_warm_until_the_workspace_is_idle(folder, with_model, server, idle_s, pings):
    memory = with_model(memory_keep_warm=True, memory_keep_warm_interval_s=1e-9, memory_keep_warm_max_idle_s=idle_s)
    memory.ask("Why?", str(folder))
    memory._keep_warm(workspace_of(memory, str(folder)))
    assert [request["max_tokens"] for request in server.requests[1:]] == [1] * pings
    assert memory.stats(str(folder)).keep_warms == pings


def test_a_file_observed_just_after_a_questions_walk_is_not_lost(folder, with_model, server, monkeypatch):
    memory = with_model()
    index = workspace_of(memory, str(folder)).index
    early = index.refresh()
    memory.notify(str(write(folder, {"new.py": "FRESH = 1"})), "edited", [], ["new.py"])
    with monkeypatch.context() as patch:
        patch.setattr(index, "refresh", lambda: early)
        memory.ask("Why?", str(folder))
    memory.ask("And?", str(folder))
    assert "FRESH = 1" in sent(server)


def test_no_arguments_of_the_models_cost_the_answer(repo, with_model, server):
    bad = [("Grep", {"pattern": pattern}) for pattern in ("(?L)(?u)x", "(?V0)(?V1)x", "(" * 3000 + ")" * 3000)]
    server.script(calls(*bad), says(ANSWER))
    assert with_model().ask("How many attempts?", str(repo)).answer == ANSWER
    assert [result[:7] for result in server.results()] == ["Error: "] * len(bad)


@pytest.mark.parametrize("claim", ["waits 60 s at most", "heeds MAX_ATTEMPTS", "ends in return min(2**attempt, 60)"])
def test_an_answer_rests_on_what_it_borrows_from_a_file_that_it_does_not_name(folder, with_model, server, home, claim):
    memory = with_model()
    memory.notify(str(folder), "read", [], ["shop/retry.py"])
    server.script(says(f"README.md:3 {claim}."), says(f"Again, shop/cart.py:1 {claim}."))
    for question in ("Which widgets?", "Which prices?"):
        memory.ask(question, str(folder))
    assert b"return min(2**attempt, 60)" not in stored(home)
    CHANGES["delete"](folder)
    memory.ask("And now?", str(folder))
    assert claim not in sent(server)


def test_an_answer_from_the_list_of_files_ends_when_that_changes(folder, with_model, server):
    memory = with_model()
    server.script(says("There are three modules."))
    memory.ask("How large?", str(folder))
    memory.ask("And now?", str(write(folder, {"shop/coupon.py": ""})))
    assert "three modules" not in sent(server)


def test_a_file_ignored_since_is_not_sent_to_keep_the_cache_warm(folder, with_model, server):
    memory = with_model(memory_keep_warm=True, memory_keep_warm_interval_s=1e-9)
    memory.notify(str(folder), "read", [], ["shop/retry.py"])
    memory.ask("Why?", str(folder))
    CHANGES["ignore"](folder)
    memory._keep_warm(workspace_of(memory, str(folder)))
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "said",
    [
        "Widgets, says README.md:3. Waits double.",
        "README.md:3 sells widgets, and a pause doubles up to a minute.",
        "README.md:3 sleeps.",
    ],
)
@pytest.mark.parametrize("observed", [True, False])
def test_an_answer_ends_with_a_file_that_it_only_paraphrases(folder, with_model, server, said, observed):
    memory = with_model()
    if observed:
        memory.notify(str(folder), "read", [], ["shop/retry.py"])
    else:
        server.script(calls(("Read", {"file_path": "shop/retry.py"})), says("It sleeps, at shop/retry.py:8."))
        memory.ask("Why?", str(folder))
    server.script(says(said))
    for question in ("Which widgets?", "And?"):
        memory.ask(question, str(folder))
    assert said in sent(server)
    CHANGES["edit"](folder)
    memory.ask("And now?", str(folder))
    assert said not in sent(server)
