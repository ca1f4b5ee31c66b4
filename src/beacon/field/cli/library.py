"""`beacon docs`."""

import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from beacon.core.console import JsonFlag, note, progress, say, say_json, say_table
from beacon.core.errors import TooLarge, UnusableFile
from beacon.core.files import read_bytes
from beacon.core.text import counted
from beacon.field.cli.options import DbOption, open_node
from beacon.field.doctrine.documents import MAX_FILE_BYTES, Progress
from beacon.field.doctrine.library import DEFAULT_RESULTS, NOT_FOUND, Library
from beacon.field.doctrine.views import Document
from beacon.field.forms.base import phrase

docs = typer.Typer(help="The library of manuals, from which doctrine questions are answered.", no_args_is_help=True)


@docs.command()
def add(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="PDF, text or Markdown.")],
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Add documents, each in place of any of its name. A file that cannot be used costs no other."""
    added, faults = [], []
    with open_node(db, create=True) as node:
        for file in files:
            try:
                with _bar(f"Reading {file.name}") as advance:
                    document = node.library.add(read_bytes(file, MAX_FILE_BYTES), file.name, advance)
            except (UnusableFile, TooLarge) as error:
                faults.append(str(error))
                continue
            added.append(document)
            if not as_json:
                say(f"{document.name} can be searched: {_extent(document)}.")
                for warning in document.warnings:
                    say(f"Warning: {warning}.")
        if as_json:
            say_json({"documents": added})
        if added:
            _embed(node.library)
    if faults:
        raise UnusableFile("; ".join(faults))


@docs.command("list")
def list_documents(db: DbOption = None, as_json: JsonFlag = False) -> None:
    """List the documents."""
    with open_node(db) as node:
        documents = node.library.documents()
    if as_json:
        return say_json({"documents": documents})
    if not documents:
        return say("The library is empty.")
    return say_table([(document.name, document.source, _extent(document)) for document in documents])


@docs.command()
def search(
    question: Annotated[str, typer.Argument(help="A question, or a few words.")],
    k: Annotated[int, typer.Option("-k", help="The most passages to show.")] = DEFAULT_RESULTS,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Find the passages that answer a question."""
    with open_node(db) as node:
        found = node.library.search(question, k)
    if as_json:
        return say_json(found)
    quoted = (
        f"{passage.citation}\n{textwrap.indent(textwrap.fill(passage.text, 100), '  ')}" for passage in found.results
    )
    return say("\n\n".join(quoted) or NOT_FOUND)


@docs.command()
def remove(
    name: Annotated[str, typer.Argument(help="As `beacon docs list` shows it.")],
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Take a document out of the library. No file is deleted."""
    with open_node(db) as node:
        document = node.library.remove(name)
    return say_json(document) if as_json else say(f"Removed {document.name}.")


@docs.command()
def status(
    embed: Annotated[bool, typer.Option("--embed", help="First make the embeddings that are missing.")] = False,
    db: DbOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Say what the library holds and how it is searched."""
    with open_node(db) as node:
        if embed:
            _embed(node.library)
        state = node.library.status()
    if as_json:
        return say_json(state)
    say(f"{counted(state.documents, 'document')}, {counted(state.passages, 'passage')}. {state.detail}")
    for problem in state.problems:
        say(f"Left out: {problem}.")
    return say(f"Files in {state.folder} are added by themselves.")


def _embed(library: Library) -> None:
    state = library.status()
    if state.embedding_model and state.embedded < state.passages:
        note(f"Embedding {counted(state.passages - state.embedded, 'passage')}. If stopped, a server finishes this.")
        with _bar("Embedding") as advance:
            library.embed(advance)


@contextmanager
def _bar(label: str) -> Iterator[Progress]:
    with progress(label, total=1) as advance:
        yield lambda done, total: advance(done / max(total, 1))


def _extent(document: Document) -> str:
    pages = counted(document.pages, "page") if document.pages else None
    return phrase(pages, counted(document.passages, "passage"), separator=", ")
