import io
from contextlib import suppress

import av
import numpy as np
import pytest
from hypothesis import given, settings

from beacon.core.errors import TooLarge, UnusableFile
from beacon.field.voice import audio
from beacon.field.voice.audio import MAX_SECONDS, RATE, as_wav, decode, speech_in
from tests.field import mutations
from tests.field.voice.recordings import NO_SPEECH, SPEECH, SPOKEN, encoded
from tests.support import effort

FORMATS = [
    ("webm", "libopus", {}),
    ("ogg", "libopus", {}),
    ("mp4", "aac", {"movflags": "frag_keyframe+empty_moov"}),
    ("mp3", "libmp3lame", {}),
    ("flac", "flac", {}),
    ("wav", "pcm_s24le", {"rate": 44_100}),
    ("wav", "pcm_mulaw", {"rate": 8_000, "layout": "mono"}),
]


def bands(samples):
    return np.abs(np.fft.rfft(samples, 4 * RATE))[1:].reshape(100, -1).mean(axis=1)


@pytest.mark.parametrize(("container", "codec", "options"), FORMATS)
def test_every_usual_format_gives_the_same_sound(container, codec, options):
    original = SPEECH[: 2 * RATE]
    samples = decode(encoded(original, container, codec, **options), "clip")
    assert len(samples) == pytest.approx(len(original), rel=0.05)
    assert np.corrcoef(bands(samples), bands(original))[0, 1] > 0.95


def test_a_recording_that_was_cut_off_gives_what_it_has():
    data = SPOKEN.read_bytes()
    assert 0.3 < len(decode(data[: len(data) // 2], "clip")) / len(SPEECH) < 0.7


@pytest.mark.parametrize("data", [b"", b"two wounded", b"RIFF\0\0\0\0WAVEjunk", bytes(range(256)) * 20], ids=len)
def test_what_is_not_audio_is_refused(data):
    with pytest.raises(UnusableFile, match="clip is not audio"):
        decode(data, "clip")


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.wav").write_bytes(as_wav(SPEECH))
    with pytest.raises(UnusableFile):
        decode(b"ffconcat version 1.0\nfile other.wav\n", "clip")


def test_a_long_recording_is_refused():
    with pytest.raises(TooLarge, match="5 minutes"):
        decode(as_wav(np.zeros((MAX_SECONDS + 1) * RATE)), "clip")


@pytest.mark.parametrize("rate", [1, 2_000_000])
def test_a_rate_that_would_make_hours_of_a_small_file_is_refused(rate):
    with pytest.raises(UnusableFile, match="4,000 to 192,000 Hz"):
        decode(as_wav(np.zeros(RATE), rate), "clip")


@pytest.mark.parametrize(("limit", "cause"), [("MAX_FRAMES", "more than 1 frames"), ("MAX_CHANNELS", "2 channels")])
def test_too_many_frames_or_channels_are_refused(monkeypatch, limit, cause):
    monkeypatch.setattr(audio, limit, 1)
    with pytest.raises((TooLarge, UnusableFile), match=cause):
        decode(encoded(SPEECH[:RATE], "flac", "flac"), "clip")


@pytest.mark.fuzz
def test_a_spoilt_recording_is_sound_or_is_refused():
    samples = [encoded(SPEECH[: RATE // 2], container, codec, **options) for container, codec, options in FORMATS]

    @settings(max_examples=effort(100, 10_000))
    @given(mutations.DICE)
    def spoil(dice):
        with suppress(UnusableFile, TooLarge):
            sound = decode(mutations.binary(dice, dice.choice(samples)), "clip")
            assert len(sound) <= (MAX_SECONDS + 1) * RATE
            assert np.abs(sound).max(initial=0) <= 1

    spoil()


@pytest.mark.parametrize("sound", NO_SPEECH)
def test_sound_without_speech_has_none(sound):
    assert speech_in(decode(NO_SPEECH[sound], sound)) == []


def test_a_quiet_microphone_is_heard():
    assert len(speech_in(SPEECH / 200)) == 1


def test_a_long_message_is_cut_into_pieces_that_whisper_hears_whole():
    pieces = speech_in(np.tile(SPEECH, 5))
    assert len(pieces) > 1
    assert max(map(len, pieces)) <= 30 * RATE
    assert sum(map(len, pieces)) > 0.95 * 5 * len(SPEECH)


@pytest.mark.parametrize(("container", "sound"), [("mp4", "aac"), ("matroska", "flac")])
def test_a_film_gives_its_sound(container, sound):
    file = io.BytesIO()
    with av.open(file, "w", format=container) as output:
        pictures, speech = output.add_stream("mpeg4", rate=1), output.add_stream(sound, rate=RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(SPEECH[None, :RATE], format="flt", layout="mono")
        frame.sample_rate, frame.pts = RATE, 0
        output.mux([*pictures.encode(av.VideoFrame(640, 480)), *pictures.encode(None)])
        output.mux([*speech.encode(frame), *speech.encode(None)])
    assert len(decode(file.getvalue(), "film")) == pytest.approx(RATE, rel=0.1)
