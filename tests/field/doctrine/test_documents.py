import pytest
from hypothesis import given
from hypothesis import strategies as st

from beacon.core.errors import InvalidInput, TooLarge, UnusableFile
from beacon.field.doctrine import documents
from beacon.field.doctrine import pdf as pdf_module
from beacon.field.doctrine.documents import PASSAGE_CHARACTERS, document_name, read_document
from tests.pdfs import pdf

NOTES = "# Water\n\nBoil it for one minute at the café.\n\nShade\n-----\nRest there at noon.\n"


def read(data, name):
    return read_document(data, name, lambda done, total: None)


def test_markdown_is_cut_at_its_headings():
    assert read(NOTES.encode(), "notes.md").pieces == [
        (1, "Water", "Boil it for one minute at the café."),
        (1, "Shade", "Rest there at noon."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_reads_like_a_clean_one(encoding):
    assert read(NOTES.replace("\n", "\r\n").encode(encoding), "NOTES.MD") == read(NOTES.encode(), "notes.md")


def test_a_comment_in_a_code_block_is_no_heading():
    assert read(b"# Radio\n```\n# set the channel\ntune 4\n```", "a.md").pieces == [
        (1, "Radio", "# set the channel tune 4")
    ]


def test_a_heading_with_nothing_under_it_is_kept():
    assert [piece.text for piece in read(b"# Part one\n## Water\nBoil it.\n# End", "a.md").pieces] == [
        "Part one",
        "Boil it.",
        "End",
    ]


def test_form_feeds_are_pages():
    contents = read(b"1.1 Water\nBoil it.\fThen cool it.\f", "a.txt")
    assert (contents.pages, contents.pieces) == (2, [(1, "1.1 Water", "Boil it."), (2, "1.1 Water", "Then cool it.")])


def test_ligatures_soft_hyphens_and_terminal_colours_hide_no_word():
    assert (
        read("\x1b[32mRe\ufb01ll the ﬂask of wa\xadter".encode(), "a.txt").pieces[0].text == "Refill the flask of water"
    )


@given(st.lists(st.sampled_from([" ", " ", " ", ". ", "\n", "\n\n"]), min_size=1, max_size=900))
def test_no_word_is_lost_and_no_passage_is_long(gaps):
    text = "".join(f"w{number}{gap}" for number, gap in enumerate(gaps))
    pieces = read(text.encode(), "a.txt").pieces
    assert {word for piece in pieces for word in piece.text.split()} == set(text.split())
    assert max(len(piece.text) for piece in pieces) < 2 * PASSAGE_CHARACTERS


def test_a_pdf_gives_pages_headings_progress_and_a_warning_about_scans():
    data = pdf("Foreword.\nDrinking water\nBoil it.", None, "2.1 Shade\nRest there.", outline={1: "Drinking water"})
    steps = []
    contents = read_document(data, "no suffix", lambda *step: steps.append(step))
    assert contents.pieces == [
        (1, None, "Foreword."),
        (1, "Drinking water", "Boil it."),
        (3, "2.1 Shade", "Rest there."),
    ]
    assert steps == [(1, 3), (2, 3), (3, 3)]
    assert "no text on 1 of 3 pages" in contents.warnings[0]


def test_a_pdf_that_opens_with_no_password_is_read():
    assert read(pdf("Boil it.", user_password=""), "a.pdf").pieces[0].text == "Boil it."


def test_a_pdf_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(pdf_module, "TIME_LIMIT_S", 0)
    with pytest.raises(UnusableFile, match="could not be read to its end"):
        read(pdf("Boil it."), "a.pdf")


@pytest.mark.parametrize("limit", ["MAX_CHARACTERS", "MAX_FILE_BYTES"])
@pytest.mark.parametrize(
    ("data", "name"), [(b"Boil the water.", "a.txt"), (pdf("Boil the water."), "a.pdf")], ids=["text", "pdf"]
)
def test_a_document_over_a_limit_is_refused(monkeypatch, limit, data, name):
    monkeypatch.setattr(documents, limit, 10)
    with pytest.raises(TooLarge, match="split it"):
        read(data, name)


@pytest.mark.parametrize("sent", ["../../sop.md", "/srv/sop.md", "C:\\Users\\kim\\sop.md", " sop.md\n"])
def test_only_the_last_part_of_a_name_counts(sent):
    assert document_name(sent) == "sop.md"


@pytest.mark.parametrize("sent", ["", "..", "a/", "x" * 256])
def test_a_name_is_needed(sent):
    with pytest.raises(InvalidInput, match="file name"):
        document_name(sent)
