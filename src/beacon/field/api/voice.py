"""Speech to text."""

from fastapi import APIRouter, UploadFile

from beacon.field.api.context import ThisNode
from beacon.field.voice.transcriber import Transcript, VoiceStatus

router = APIRouter(prefix="/voice", tags=["voice"])


@router.get("/status")
def get_voice_status(node: ThisNode) -> VoiceStatus:
    """Whether speech can be transcribed, and if not, what to do."""
    return node.voice.status()


@router.post("/transcribe")
def transcribe(file: UploadFile, node: ThisNode) -> Transcript:
    """What a recording says, for a person to correct and send. Nothing is stored. Silence gives an empty text."""
    return node.voice.transcribe(file.file.read(), file.filename or "the recording")
