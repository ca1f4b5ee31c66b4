import shutil

import pytest

from beacon.core import embeddings, hub
from beacon.core.errors import UnusableFile
from beacon.field.log.verify import verify
from tests.local_models import pulled
from tests.pdfs import pdf
from tests.support import eventually

WATER = b"# Water\nBoil river water for one minute before drinking."
HEAT = b"# Heat\nMove a person with heatstroke into the shade and cool them with wet cloths."
REFERENCE = "beacon-forms.md"


def names(node):
    return [document.name for document in node.library.documents()]


def found_in(node, question):
    return [passage.document for passage in node.library.search(question).results]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "doctrine").mkdir()
    return tmp_path / "doctrine"


@pytest.mark.parametrize(
    ("question", "heading"),
    [
        ("What goes in line 6 of a 9-line?", "Line 6: security of the site, or wounds"),
        ("what goes in line seven of the nine line", "Line 7: marking of the site"),
        ("What does SALUTE stand for?", "SALUTE spot report"),
        ("Which class of supply is ammunition?", "Classes of supply"),
    ],
)
def test_the_shipped_reference_answers_at_once(node, question, heading):
    answer = node.query_state(about="doctrine", text=question)
    assert answer.passages[0].heading == heading
    assert answer.text.startswith(f'From {REFERENCE}, "{heading}": {answer.passages[0].text}')


def test_a_question_in_a_message_gets_its_passages(node):
    (answer,) = node.ask("What goes in line 6 of a 9-line?").answers
    assert "armed escort" in answer.passages[0].text


@pytest.mark.parametrize("question", ["How do I treat a snake bite?", "what is it", "???"])
def test_no_good_passage_is_not_found(node, question):
    answer = node.query_state(about="doctrine", text=question)
    assert (answer.passages, answer.text[:9]) == ([], "Not found")


def test_a_page_is_cited_once_and_before_the_table_of_contents(node):
    contents = "Contents\nTourniquet use ................ 3\nSplints ................ 2"
    node.library.add(pdf(contents, "Pad a splint.", "Tighten the tourniquet and note the time. " * 40), "aid.pdf")
    assert [found.citation for found in node.library.search("tourniquet").results] == [
        "aid.pdf, page 3",
        "aid.pdf, page 1",
    ]


@pytest.mark.parametrize("question", ['"boil', "boil*", "-boil:", "(boil) AND NOT", "^boil'; --", "bóil\x00"])
def test_a_query_is_only_words(node, question):
    node.library.add(WATER, "water.md")
    assert found_in(node, question) == ["water.md"]


def test_the_same_name_replaces_and_a_bad_file_does_not(node, clock):
    first = node.library.add(WATER, "sop.md")
    clock.advance(hours=1)
    assert node.library.add(WATER, "sop.md") == first
    node.library.add(HEAT, "sop.md")
    with pytest.raises(UnusableFile):
        node.library.add(b"", "sop.md")
    assert (found_in(node, "boil"), found_in(node, "heatstroke")) == ([], ["sop.md"])
    assert node.library.status().reading == []
    with node.log.database.write() as db:
        db.execute("INSERT INTO passage_words (passage_words, rank) VALUES ('integrity-check', 1)")


def test_the_status_shows_a_file_being_read(node):
    seen = []
    node.library.add(pdf("One.", "Two."), "a.pdf", lambda *_: seen.extend(node.library.status().reading))
    assert [(intake.name, intake.pages_read, intake.pages) for intake in seen] == [("a.pdf", 1, 2), ("a.pdf", 2, 2)]


def test_the_library_is_in_a_backup_and_outlives_a_rebuild(make_node, folder, tmp_path):
    (folder / "heat.md").write_bytes(HEAT)
    node = make_node()
    node.library.add(WATER, "water.md")
    assert names(node) == [REFERENCE, "heat.md", "water.md"]
    assert verify(node.log).ok
    node.log.database.backup(tmp_path / "elsewhere" / "copy.db")
    (tmp_path / "elsewhere" / "copy.db").rename(tmp_path / "restored.db")
    shutil.rmtree(folder)
    restored = make_node("restored")
    assert (found_in(restored, "boil"), found_in(restored, "heatstroke")) == (["water.md"], ["heat.md"])


def test_the_folder_is_followed_from_start_to_start(make_node, folder):
    (folder / "medical").mkdir()
    (folder / "medical" / "heat.md").write_bytes(HEAT)
    (folder / "sop.md").write_bytes(WATER)
    (folder / ".DS_Store").write_bytes(b"\0")
    assert names(make_node()) == [REFERENCE, "medical/heat.md", "sop.md"]
    (folder / "medical" / "heat.md").unlink()
    (folder / "sop.md").write_bytes(HEAT)
    node = make_node()
    assert (found_in(node, "heatstroke"), found_in(node, "boil")) == (["sop.md"], [])
    assert node.library.status().problems == []


def test_the_first_question_already_sees_the_folder(make_node, folder):
    (folder / "card.md").write_text("# Line 6\nOn our 9-line, line 6 is always sent in plain words.")
    assert "card.md" in make_node().ask("What goes in line 6 of a 9-line?").response


def test_a_running_node_reads_the_folder_and_says_what_it_left_out(make_node, folder, tmp_path):
    (tmp_path / "private.txt").write_bytes(HEAT)
    (folder / "link.txt").symlink_to(tmp_path / "private.txt")
    (folder / "scan.pdf").write_bytes(pdf(None))
    (folder / "water.md").write_bytes(WATER)
    node = make_node()
    node.start()
    eventually(lambda: node.library.status().documents == 2)
    link, scan = node.library.status().problems
    assert "leads out of the folder" in link
    assert "OCR" in scan
    assert names(node) == [REFERENCE, "water.md"]


def test_what_is_removed_stays_removed_and_its_file_stays(make_node, folder):
    (folder / "water.md").write_bytes(WATER)
    node = make_node()
    node.library.remove("water.md")
    node.library.remove(REFERENCE)
    again = make_node()
    assert (names(again), found_in(again, "water")) == ([], [])
    assert (folder / "water.md").read_bytes() == WATER


def test_a_damaged_model_is_reported_and_not_worked_around(node, home):
    hub.folder_for(home / "models", embeddings.MODEL).mkdir(parents=True)
    assert "models pull --force" in node.query_state(about="doctrine", text="What is MIST?").text
    node.start()
    eventually(lambda: "models pull --force" in node.library.status().detail)


@pytest.mark.outside
def test_embeddings_join_in_once_their_model_is_there(node, home):
    node.start()
    node.library.add(HEAT, "heat.md")
    question = "What helps somebody who has overheated in the sun?"
    assert (node.library.status().method, found_in(node, question)) == ("words", [])

    home.mkdir(exist_ok=True)
    (home / "models").symlink_to(pulled("embeddings"))
    node.library.add(WATER, "water.md")
    eventually(lambda: node.library.status().method == "words+embeddings", timeout=120)
    assert found_in(node, question)[0] == "heat.md"
    assert found_in(node, "Who won the football world cup?") == []

    node.library.remove("heat.md")
    assert "heat.md" not in found_in(node, question)
    assert node.library.search("water").method == "words+embeddings"


@pytest.mark.outside
def test_a_command_with_no_server_embeds_a_small_library_and_still_finds_a_number(make_node):
    node = make_node(models_dir=pulled("embeddings"))
    node.library.add(HEAT + b" The cloths are in box 4471.", "heat.md")
    found = node.library.search("4471")
    assert (found.method, found.results[0].document) == ("words+embeddings", "heat.md")
