"""PDF files of the kinds that people have."""

from fpdf import FPDF
from PIL import Image


def pdf(*pages, outline=None, user_password=None):
    """A page for each text; `None` is a scanned page. `outline` maps a page number to its bookmark."""
    document = FPDF()
    document.set_font("helvetica")
    if user_password is not None:
        document.set_encryption(owner_password="owner", user_password=user_password)
    for number, text in enumerate(pages, 1):
        document.add_page()
        if title := (outline or {}).get(number):
            document.start_section(title)
        if text is None:
            document.image(Image.new("L", (40, 40), 128))
        else:
            document.multi_cell(0, 6, text)
    return bytes(document.output())
