"""The text of a PDF. PDFium runs in a process of its own: it is not thread-safe, and a bad file can crash it."""

import json
import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from beacon.core.errors import UnusableFile

TIME_LIMIT_S = 120
MEMORY_LIMIT_BYTES = 1 << 30
"""A few kilobytes of a PDF can unpack to gigabytes."""


class PdfPage(NamedTuple):
    """One page, with the titles that the file's outline gives for it."""

    text: str
    titles: list[str]
    of: int
    """How many pages the file has."""


def pdf_pages(data: bytes, name: str) -> Iterator[PdfPage]:
    """Each page, as it is read."""
    with tempfile.TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        command = [sys.executable, "-P", "-m", __name__]
        with subprocess.Popen(command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            assert child.stdout
            limit = threading.Timer(TIME_LIMIT_S, child.kill)
            limit.daemon = True
            limit.start()
            try:
                for line in child.stdout:
                    if not line.endswith(b"\n"):
                        break
                    if isinstance(reply := json.loads(line), str):
                        raise UnusableFile(f"{name} {reply}")
                    yield PdfPage(*reply)
                if child.wait():
                    raise UnusableFile(
                        f"{name} could not be read to its end: it is damaged, or takes more than {TIME_LIMIT_S} s or "
                        f"{MEMORY_LIMIT_BYTES >> 30} GiB. Save it again from a PDF viewer"
                    )
            finally:
                limit.cancel()
                child.kill()


def _main() -> None:
    """A PDF on standard input; out comes a line of JSON for each page, or a string that says what is wrong."""
    import pypdfium2

    if sys.platform == "linux":  # Other systems do not hold a process to this limit.
        import resource

        with suppress(ValueError):  # A lower one is in force.
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        fault = "is encrypted: add a copy saved without its password" if locked else "is damaged, or is not a PDF"
        print(json.dumps(fault))
        return
    titles = _outline(document)
    for index, page in enumerate(document):
        # PDFium writes U+FFFE for a hyphen that only broke a word over two lines.
        text = page.get_textpage().get_text_range().replace("\ufffe", "").replace("\r\n", "\n").replace("\r", "\n")
        print(json.dumps(PdfPage(text, titles[index], len(document))), flush=True)
        page.close()


def _outline(document: Any) -> defaultdict[int, list[str]]:
    titles = defaultdict[int, list[str]](list)
    for bookmark in document.get_toc():
        if destination := bookmark.get_dest():
            titles[destination.get_index()].append(bookmark.get_title())
    return titles


if __name__ == "__main__":
    _main()
