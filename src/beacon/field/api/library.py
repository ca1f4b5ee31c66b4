"""The library of manuals."""

from fastapi import APIRouter, UploadFile
from pydantic import Field

from beacon.field.api.context import Body, ThisNode
from beacon.field.doctrine.library import DEFAULT_RESULTS, MAX_RESULTS
from beacon.field.doctrine.views import Document, Findings, LibraryStatus
from beacon.field.intake.messages import as_message
from beacon.field.log.records import View

router = APIRouter(prefix="/rag", tags=["library"])


class LibraryQuery(Body):
    """A question for the manuals."""

    query: str
    k: int = Field(DEFAULT_RESULTS, ge=1, le=MAX_RESULTS)
    """The most passages to return."""


class DocumentList(View):
    """Every document, by name."""

    documents: list[Document]


@router.get("/status")
def get_library_status(node: ThisNode) -> LibraryStatus:
    """What is held, how far reading and embedding have come, and how a search would be made now."""
    return node.library.status()


@router.get("/list")
def list_documents(node: ThisNode) -> DocumentList:
    """The documents, the shipped reference among them."""
    return DocumentList(documents=node.library.documents())


@router.post("/index")
def add_document(file: UploadFile, node: ThisNode) -> Document:
    """Add a PDF, text or Markdown file, in place of any of that name. It is searchable by words when this answers."""
    return node.library.add(file.file.read(), file.filename or "")


@router.delete("/index/{filename:path}")
def remove_document(filename: str, node: ThisNode) -> Document:
    """Take a document out of the library. No file is deleted."""
    return node.library.remove(filename)


@router.post("/query")
def search_library(asked: LibraryQuery, node: ThisNode) -> Findings:
    """The passages that answer a question, best first; none if no passage is good."""
    return node.library.search(as_message(asked.query), asked.k)
