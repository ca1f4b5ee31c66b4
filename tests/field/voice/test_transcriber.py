import email
import json
import socket
import wave
from io import BytesIO

import pytest

from beacon.cli import main
from beacon.core import hub
from beacon.field.settings import Settings
from beacon.field.voice.audio import as_wav
from beacon.field.voice.backends import LOCAL_MODEL, PROMPT, SpeechError
from beacon.field.voice.transcriber import Transcriber
from tests.field.voice.recordings import NO_SPEECH, SPEECH, SPOKEN, encoded
from tests.local_models import pulled
from tests.loopback import Loopback
from tests.scripted_model import dripping
from tests.support import GRID, REPORT, beacon


class AudioRoute(Loopback):
    def __init__(self):
        self.requests, self.status, self.reply = [], 200, {"text": f" {REPORT}\n"}
        super().__init__()

    def answer(self, request):
        form = email.message_from_bytes(f"Content-Type: {request.headers['Content-Type']}\n\n".encode() + request.data)
        fields = {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in form.get_payload()
        }
        self.requests.append((request.path, request.headers["Authorization"], fields))
        return self.status, self.reply, {}


@pytest.fixture
def server(monkeypatch):
    """A speech server that says what it is told to, and the settings that name it."""
    with AudioRoute() as server:
        monkeypatch.setenv("BEACON_VOICE_BACKEND", "server")
        monkeypatch.setenv("BEACON_VOICE_URL", f"{server.url}/api/v1/")
        yield server


def post(client, data):
    return client.post("/voice/transcribe", files={"file": ("clip.webm", data)})


def heard(**settings):
    return Transcriber(Settings.load(**settings)).transcribe(SPOKEN.read_bytes())


def test_a_server_gets_wav_and_the_vocabulary_and_nothing_is_stored(server, client, node):
    reply = post(client, SPOKEN.read_bytes()).json()
    assert (reply["text"], reply["engine"]) == (REPORT, "Whisper-Base (server)")
    ((path, _, fields),) = server.requests
    assert (path, fields["model"], fields["prompt"]) == (
        "/api/v1/audio/transcriptions",
        b"Whisper-Base",
        PROMPT.encode(),
    )
    with wave.open(BytesIO(fields["file"])) as wav:
        assert (wav.getnchannels(), wav.getframerate()) == (1, 16_000)
    assert node.log.head() == 0


def test_a_server_gets_only_its_own_key(server):
    heard(api_key="for-the-language-model")
    heard(voice_api_key="for-speech")
    assert [key for _, key, _ in server.requests] == [None, "Bearer for-speech"]


def test_silence_is_an_empty_text_and_other_files_are_415(server, client):
    reply = post(client, NO_SPEECH["hiss"]).json()
    assert (reply["text"], reply["warnings"]) == ("", ["no speech was heard"])
    assert post(client, b"%PDF-1.7").status_code == 415
    assert server.requests == []


@pytest.mark.parametrize(
    ("status", "reply", "remedy"),
    [
        (401, {}, "BEACON_VOICE_API_KEY"),
        (500, {}, "BEACON_VOICE_MODEL"),
        (200, {"error": "no"}, "no transcript"),
        (200, {"text": "(" * 5001}, "5,000 characters"),
        (200, {"text": " " * (1 << 20)}, "1 MiB"),
    ],
)
def test_a_failing_server_is_502(server, client, status, reply, remedy):
    server.status, server.reply = status, reply
    response = post(client, SPOKEN.read_bytes())
    assert response.status_code == 502
    assert remedy in response.json()["detail"]


def test_a_reply_that_never_ends_is_given_up_on(server, monkeypatch):
    monkeypatch.setattr("beacon.field.voice.backends.SERVER_TIMEOUT_S", 0.5)
    server.reply = dripping().body
    with pytest.raises(SpeechError, match="did not answer"):
        heard()


def test_a_server_that_is_down_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(SpeechError, match=f"{url}.* did not answer"):
            heard(voice_backend="server", voice_url=url)


@pytest.mark.parametrize("text", ["Grid " + "zero, " * 30, "Grid " + "0" * 40, PROMPT[30:200]])
def test_a_loop_or_a_recited_prompt_is_no_report(server, text):
    server.reply = {"text": text}
    transcript = heard()
    assert transcript.text == ""
    assert "could not be made out" in transcript.warnings[0]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("[BLANK_AUDIO]", ""),
        ("Grid" + " zero" * 10, "Grid" + " zero" * 10),
        ("Two one, nine or eight seven", "Two one, niner eight seven"),
        ("Nine or ten wounded", "Nine or ten wounded"),
    ],
)
def test_what_is_kept_of_a_transcript(server, text, kept):
    server.reply = {"text": text}
    assert heard().text == kept


def test_with_no_model_nothing_else_is_tried(server, monkeypatch, request):
    monkeypatch.setenv("BEACON_VOICE_BACKEND", "local")
    client = request.getfixturevalue("client")
    status = client.get("/voice/status").json()
    assert not status["ready"]
    assert "beacon models pull" in status["detail"]
    response = post(client, SPOKEN.read_bytes())
    assert (response.status_code, response.json()["detail"]) == (502, status["detail"])
    assert server.requests == []


def test_a_damaged_model_says_how_to_mend_it(home):
    folder = hub.folder_for(home / "models", LOCAL_MODEL)
    folder.mkdir(parents=True)
    for name in ("model.bin", "tokenizer.json"):
        (folder / name).touch()
    with pytest.raises(SpeechError, match="models pull --force"):
        heard()


def test_without_the_extra_it_says_how_to_install_it(client, monkeypatch):
    monkeypatch.setattr("beacon.core.extras.find_spec", lambda package: None)
    assert "needs the voice extra: run `" in client.get("/voice/status").json()["detail"]
    assert "needs the voice extra: run `" in post(client, SPOKEN.read_bytes()).json()["detail"]


def test_ask_stores_what_was_heard_and_nothing_for_silence(server, tmp_path, node, capsys):
    (tmp_path / "quiet.wav").write_bytes(NO_SPEECH["silence"])
    ask = ["ask", "--db", str(node.settings.database), "--json", "--audio"]
    with pytest.raises(SystemExit, match="no speech"):
        main([*ask, str(tmp_path / "quiet.wav")])
    assert node.log.head() == 0

    with pytest.raises(SystemExit, match="0"):
        main([*ask, str(SPOKEN)])
    out, err = capsys.readouterr()
    assert f"Heard: {REPORT}" in err
    report = node.catalogue.report(json.loads(out)["report_uuid"])
    assert (report.text, report.source) == (REPORT, "voice")


@pytest.mark.outside
@pytest.mark.timeout(900)
def test_from_an_empty_home_to_a_spoken_request():
    pull = beacon("models", "pull", "--json")
    assert [model["installed"] for model in json.loads(pull.stdout)] == [True, True], pull.stderr
    result = beacon("ask", "--audio", SPOKEN, "--json", env={"HF_HUB_OFFLINE": "1"})
    (record,) = json.loads(result.stdout)["records"]
    assert record["status"] == "pending"
    assert record["fields"].items() >= {"grid": GRID, "urgent_surgical": 2, "marking": "smoke"}.items()


@pytest.mark.outside
def test_whisper_hears_what_safari_records_and_nothing_in_noise():
    whisper = Transcriber(Settings.load(models_dir=pulled("speech")))
    mp4 = encoded(SPEECH, "mp4", "aac", movflags="frag_keyframe+empty_moov")
    assert "urgent surgical" in whisper.transcribe(mp4).text.lower()
    assert {whisper.transcribe(sound).text for sound in NO_SPEECH.values()} == {""}
    assert "wounded" not in whisper.transcribe(as_wav(SPEECH[::-1])).text.lower()
