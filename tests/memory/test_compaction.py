import pytest

from tests.memory.repos import sent, write
from tests.scripted_model import fails, says

LIMIT = 4000
FACTS = "- notes/0.txt lists apples.\n- notes/1.txt lists pears.\n"


def is_summary(request):
    return "tools" not in request


@pytest.fixture
def memory(with_model):
    return with_model(memory_max_context_tokens=LIMIT)


@pytest.fixture
def observe(folder, memory):
    def files(*numbers):
        notes = {f"notes/{number}.txt": f"fruit of kind {number}, fresh today\n" * 60 for number in numbers}
        memory.notify(str(write(folder, notes)), "read", [], notes)

    return files


def test_a_full_window_comes_down_to_the_floor_in_one_neutral_batch(folder, memory, server, observe):
    observe(*range(6))
    server.script(says(FACTS))
    answer = memory.ask("Which zebras?", str(folder))
    summary, asked = sent(server, 0), sent(server, 1)
    assert ("zebras" in summary, "kind 0" in summary, "kind 3" in summary) == (False, True, True)
    assert ("lists apples" in asked, "kind 0" in asked, "kind 5" in asked) == (True, False, True)
    assert answer.context_tokens <= 0.6 * LIMIT
    assert answer.input_tokens == 2000
    memory.ask("And now?", str(folder))
    stats = memory.stats(str(folder))
    assert (len(server.requests), stats.summaries_written, bool(stats.last_compaction)) == (3, 1, True)


def test_a_fact_goes_when_its_file_changes_and_the_others_stay(folder, memory, server, observe):
    observe(*range(6))
    server.script(says(FACTS + "All of it is fruit."))
    memory.ask("What is there?", str(folder))
    write(folder, {"notes/0.txt": "nails"})
    memory.ask("And now?", str(folder))
    assert [fact in sent(server) for fact in ("lists apples", "is fruit", "lists pears")] == [False, False, True]


def test_soon_after_a_summary_files_are_only_dropped(folder, memory, server, observe):
    for first in (0, 6):
        observe(*range(first, first + 6))
        assert memory.ask("What is there?", str(folder)).context_tokens <= 0.6 * LIMIT
    assert sum(map(is_summary, server.requests)) == 1


def test_old_answers_become_facts_and_the_newest_stays(folder, memory, server):
    for number in range(4):
        server.script(says(f"Answer {number} of shop/retry.py:3. " + "And so on. " * 270))
        memory.ask(f"Question {number}?", str(folder))
    server.script(says("shop/retry.py allows three attempts.\nHalf a fa", finish="length"))
    memory.ask("Next?", str(folder))
    assert is_summary(server.requests[-2])
    assert len(sent(server, -2)) <= 4 * LIMIT
    kept = ("three attempts", "Half a", "Answer 0", "Answer 3")
    assert [text in sent(server) for text in kept] == [True, False, False, True]


def test_a_failed_summary_loses_nothing_and_the_question_is_answered(folder, memory, server, observe):
    observe(*range(6))
    server.script(fails(500), says("Fruit."), says(FACTS))
    assert memory.ask("What is there?", str(folder)).answer == "Fruit."
    memory.ask("And now?", str(folder))
    assert "kind 0" in sent(server, 2)


def test_the_ledger_is_bounded(folder, memory, server, observe):
    observe(*range(6))
    server.script(says("".join(f"notes/0.txt has fact number {number}.\n" for number in range(500))))
    assert memory.ask("What is there?", str(folder)).context_tokens <= 0.6 * LIMIT


def test_a_fact_rests_on_a_file_that_it_quotes_without_naming(folder, memory, server, observe):
    observe(*range(6))
    server.script(says("notes/1.txt follows on from fruit of kind 0, fresh today"))
    memory.ask("What is there?", str(folder))
    assert "follows on" in sent(server)
    memory.ask("And now?", str(write(folder, {"notes/0.txt": "nails"})))
    assert "follows on" not in sent(server)
