import sys
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from beacon.core.errors import InvalidInput, TooLarge, UnusableFile
from beacon.field.doctrine import documents
from beacon.field.doctrine import pdf as pdf_module
from beacon.field.doctrine.documents import document_name, read_document
from beacon.field.doctrine.passages import PASSAGE_CHARACTERS
from tests.field import mutations
from tests.pdfs import pdf
from tests.support import effort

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
    with pytest.raises(TooLarge, match=r"(more than|limit of) 10 "):
        read(data, name)


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (b"a\f" * 10_001, "10,000 pages"),
        (b"\n" * 500_001, "500,000 lines"),
        (b"# a\n# b\n" * 25_001, "50,000 passages"),
    ],
    ids=["pages", "lines", "passages"],
)
def test_a_text_with_too_many_parts_is_refused(data, limit):
    with pytest.raises(TooLarge, match=limit):
        read(data, "a.md")


def raw_pdf(content, pages=1):
    """Every page shows the same packed stream."""
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (pages, b"3 0 R " * pages),
        page,
        b"<</Length %d/Filter[/FlateDecode/FlateDecode]>>stream\n%s\nendstream" % (len(content), content),
    ]
    body = b"".join(b"%d 0 obj %s endobj\n" % pair for pair in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer <</Root 1 0 R>>"


def test_a_pdf_with_too_many_pages_is_refused_at_its_first():
    with pytest.raises(TooLarge, match="10,000 pages"):
        read(raw_pdf(zlib.compress(zlib.compress(b"")), pages=500_000), "a.pdf")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits the memory")
def test_a_pdf_that_unpacks_to_gigabytes_is_refused():
    packer, spaces = zlib.compressobj(), b" " * (16 << 20)
    first, again = (packer.compress(spaces) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    with pytest.raises(UnusableFile, match="1 GiB"):
        read(raw_pdf(zlib.compress(first + again * 200)), "a.pdf")


def test_a_word_of_megabytes_is_cut_like_any_other():
    assert sum(piece.text.count("x") for piece in read(b"x" * 2_000_000, "a.txt").pieces) >= 2_000_000


@pytest.mark.fuzz
@pytest.mark.parametrize(("name", "tries"), [("a.md", effort(60, 3000)), ("a.pdf", effort(4, 300))])
def test_a_spoilt_document_changes_nothing_or_can_be_found(node, name, tries):
    sample = pdf("1.1 Water\nBoil it.", "Rest at noon.")

    @settings(max_examples=tries)
    @given(mutations.DICE)
    def spoil(dice):
        data = mutations.binary(dice, sample) if name == "a.pdf" else mutations.text(dice, NOTES).encode()
        before = node.library.documents()
        try:
            document = node.library.add(data, name)
        except UnusableFile:
            assert node.library.documents() == before
        else:
            assert document in node.library.documents()
            node.library.search("boil " + mutations.text(dice, "water at noon")).model_dump_json()

    spoil()


@pytest.mark.parametrize("sent", ["../../sop.md", "/srv/sop.md", "C:\\Users\\kim\\sop.md", " sop.md\n"])
def test_only_the_last_part_of_a_name_counts(sent):
    assert document_name(sent) == "sop.md"


@pytest.mark.parametrize("sent", ["", "..", "a/", "x" * 256])
def test_a_name_is_needed(sent):
    with pytest.raises(InvalidInput, match="file name"):
        document_name(sent)
