"""Devices that a virtual sound server can't imitate, behind a mock of PortAudio."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from lumen_common.settings import VoiceSettings
from lumen_device.voice import Playback, sound_card
from lumen_device.voice.ears import Ears
from lumen_device.voice.listener import Listener, Utterance
from lumen_device.voice.sound_card import SoundCard
from lumen_models.hearing import RATE, SpeechDetector, resampled


class PortAudio:
    """Its devices do only 48 kHz stereo, and it lists them only when it starts."""

    class PortAudioError(Exception):
        pass

    def __init__(self):
        self.plugged, self._listed, self.streams = ["HDMI", "USB Audio (hw:1,0)"], [], {}
        self.rates, self.deaf, self.dumb = (48000,), [], []
        self.default = SimpleNamespace(device={"input": 0, "output": 0})
        self.InputStream = lambda **options: self._stream("input", **options)
        self.OutputStream = lambda **options: self._stream("output", **options)

    def _terminate(self):
        self._listed = []

    def _initialize(self):
        self._listed = list(self.plugged)

    def query_devices(self):
        return [
            {
                "name": name,
                "index": at,
                "max_input_channels": 2 * (name not in self.deaf),
                "max_output_channels": 2 * (name not in self.dumb),
                "default_samplerate": 44100.0,
            }
            for at, name in enumerate(self._listed)
        ]

    def _stream(self, direction, **options):
        if options["samplerate"] not in self.rates or options["channels"] != 2:
            raise self.PortAudioError("Invalid sample rate")
        self.streams[direction] = SimpleNamespace(
            **options, start=lambda: None, close=lambda ignore_errors: None
        )
        return self.streams[direction]


@pytest.fixture
def port_audio(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", mock := PortAudio())
    monkeypatch.setattr(sound_card, "RETRY_S", (0, 0))
    return mock


def test_devices_that_only_do_48_khz_stereo(port_audio, whisper, spoken, words_in, until):
    playback, card, signs = Playback(), SoundCard(), []
    ears = Ears(playback, signs.append, lambda: None, signs.append)
    ears.fit(Listener(whisper, SpeechDetector()), VoiceSettings())
    ears.start()
    card.attach(VoiceSettings(), ears.take, playback)
    assert card.mend(idle=True) == []

    ears.listen(8)
    left = np.pad(resampled(spoken("Open the window."), RATE, 48000), (0, 96000))
    for block in np.array_split(np.stack([left, 0 * left], axis=1), 100):
        port_audio.streams["input"].callback(block)
    until(lambda: signs and isinstance(signs[-1], Utterance))
    ears.close()
    assert "open the window" in signs[-1].text.lower()

    playback.add(spoken("Open the window."), RATE)
    port_audio.streams["output"].callback(played := np.ones((3 * 48000, 2), np.float32))
    assert "open the window" in words_in(resampled(played[:, 1].copy(), 48000))


def test_a_device_is_found_by_name_and_again_after_a_replug(port_audio):
    card = SoundCard()
    card.attach(VoiceSettings(microphone="usb audio"), lambda *heard: None, Playback())
    assert card.mend(idle=True) == []
    assert port_audio.streams["input"].device == 1

    port_audio.plugged = ["HDMI"]
    port_audio.streams["input"].finished_callback()
    assert card.mend(idle=True) == ['No microphone is named "usb audio". There are: HDMI.']
    assert (card.hears, card.speaker.alive) == (False, True)

    port_audio.plugged = ["HDMI", "Webcam", "USB Audio (hw:2,0)"]
    assert card.mend(idle=False), "a rescan would cut off the speech"
    assert card.mend(idle=True) == []
    assert port_audio.streams["input"].device == 2


PI_OUTPUTS = ["bcm2835 Headphones: - (hw:0,0)", "vc4-hdmi: MAI PCM i2s-hifi-0 (hw:1,0)", "default"]


@pytest.mark.parametrize(
    ("settings", "speaker"),
    [({}, "Jabra"), ({"speaker": "hdmi"}, "vc4"), ({"speaker": "default"}, "default")],
)
def test_on_a_pi_a_speakerphone_both_hears_and_speaks(port_audio, settings, speaker):
    port_audio.plugged = [*PI_OUTPUTS, "Jabra SPEAK 510 USB: Audio (hw:2,0)"]
    port_audio.deaf, port_audio.default.device = PI_OUTPUTS, {"input": 3, "output": 2}
    card = SoundCard()
    card.attach(VoiceSettings(**settings), lambda *heard: None, Playback())
    assert card.mend(idle=True) == []
    assert card.speaker.name.startswith(speaker)


def test_with_a_mere_microphone_the_default_output_speaks(port_audio):
    port_audio.plugged = [*PI_OUTPUTS, webcam := "C270: USB Audio (hw:2,0)"]
    port_audio.deaf, port_audio.dumb = PI_OUTPUTS, [webcam]
    port_audio.default.device = {"input": 3, "output": 2}
    card = SoundCard()
    card.mend(idle=True)
    assert card.speaker.name.startswith("default")


@pytest.mark.parametrize(("rates", "asked"), [((16000, 22050, 48000), 48000), ((16000,), 16000)])
def test_alsa_is_not_asked_to_resample(port_audio, rates, asked):
    port_audio.rates = rates
    SoundCard().mend(idle=True)
    assert [stream.samplerate for stream in port_audio.streams.values()] == [asked, asked]
