"""Files in and out."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain, islice
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, UploadFile
from fastapi.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse

from beacon.field.api.context import Operator, ThisNode
from beacon.field.files.contents import MAX_FILE_BYTES, ImportOptions
from beacon.field.files.export import BYTE_ORDER_MARK, MEDIA_TYPES, Format, export
from beacon.field.files.handover import DEFAULT_HOURS, MAX_HOURS
from beacon.field.files.importer import ImportResult, Retraction
from beacon.field.files.imports import Import
from beacon.field.files.printing import as_html, as_text
from beacon.field.forms import Kind
from beacon.field.log.records import Status
from beacon.field.times import to_instant

router = APIRouter(tags=["files"])

_DOWNLOADS: dict[str, object] = {media_type: {} for media_type in MEDIA_TYPES.values()}


class Upload(ImportOptions):
    """A log or a sheet, with what it leaves open."""

    file: UploadFile
    dry_run: bool = False
    """Say what it would add, and add nothing."""
    replace: str | None = None
    """The id of an import to retract in the same step."""


@router.post("/imports")
def import_file(
    upload: Annotated[Upload, Form(media_type="multipart/form-data")], node: ThisNode, by: Operator
) -> ImportResult:
    """Import a radio or chat log, or a LOGSTAT sheet. A file that cannot be used is 415, and adds nothing."""
    return node.importer.add(
        upload.file.file.read(MAX_FILE_BYTES + 1),
        upload.file.filename or "upload",
        upload,
        replace=upload.replace or None,
        dry_run=upload.dry_run,
        auto_confirm=node.auto_confirm,
        by=by,
    )


@router.get("/imports")
def list_imports(node: ThisNode) -> list[Import]:
    """Every import, newest first."""
    return node.importer.imports.all()


@router.post("/imports/{id}/retract")
def retract_import(id: str, node: ThisNode, by: Operator) -> Retraction:
    """Retract every record that an import added."""
    return node.importer.retract(id, by)


@router.get("/export", response_class=StreamingResponse, responses={200: {"content": _DOWNLOADS}})
def export_records(
    node: ThisNode,
    format: Format = "csv",
    kind: Kind | None = None,
    status: Annotated[Status | Literal["any"] | None, Query(description="Default: all that still count.")] = None,
    unit: str | None = None,
    since: datetime | None = None,
) -> StreamingResponse:
    """Download records, newest first. GeoJSON holds those that have a place."""
    since = since and to_instant(since, node.settings.zone)
    pieces = export(
        node.catalogue, format, exercise=node.log.exercise, kind=kind, status=status, unit=unit, since=since
    )
    name = f"beacon-{'exercise-' if node.log.exercise else ''}{node.log.clock():%Y%m%dT%H%MZ}.{format}"
    return StreamingResponse(
        _in_chunks(chain([BYTE_ORDER_MARK] if format == "csv" else [], pieces)),
        media_type=MEDIA_TYPES[format],
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


@router.get("/handover", response_class=HTMLResponse, responses={200: {"content": {"text/plain": {}}}})
def get_handover(
    node: ThisNode,
    format: Literal["html", "text"] = "html",
    hours: Annotated[float, Query(ge=0, le=MAX_HOURS, description="The length of the shift.")] = DEFAULT_HOURS,
) -> Response:
    """The shift-handover summary, to print."""
    handover = node.handovers.summary(hours)
    return HTMLResponse(as_html(handover)) if format == "html" else PlainTextResponse(as_text(handover))


def _in_chunks(pieces: Iterable[str]) -> Iterator[str]:
    """Each piece of a stream costs a hand-over between threads."""
    remaining = iter(pieces)
    while chunk := "".join(islice(remaining, 500)):
        yield chunk
