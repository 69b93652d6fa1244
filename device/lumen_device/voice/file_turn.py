"""One turn with a recording for the microphone, as if the button were held all through it."""

import threading
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from lumen_common.errors import EchoError
from lumen_common.settings import VoiceSettings
from lumen_device.voice.listener import Listener, Utterance, split_frames
from lumen_device.voice.loading import load_recognizer, load_voices
from lumen_device.voice.mouth import Mouth, Speech
from lumen_device.voice.playback import Playback
from lumen_device.voice.wav import LONGEST_FILE_S, SPEAKER_RATE
from lumen_memory.store import Store, read_lexicon
from lumen_mind.dialogue import Announcement, Event, Failure, Reply, Token
from lumen_mind.run import Mind, Runner
from lumen_models import ModelError
from lumen_models.catalogue import tell_stderr
from lumen_models.hearing import Recognizer, Samples, SpeechDetector


def transcribe(recognizer: Recognizer, samples: Samples) -> str:
    listener = Listener(recognizer, SpeechDetector(), longest_s=2 * LONGEST_FILE_S)
    listener.press()
    # A faint recording would pass for silence.
    level = min(0.5 / max(float(np.abs(samples).max(initial=0)), 1e-9), 30.0)
    for frame in split_frames(samples * level):
        list(listener.feed(frame, behind=True))
    return next((sign.text for sign in listener.release() if isinstance(sign, Utterance)), "")


def take_turn(home: Path, model: str, samples: Samples) -> tuple[str, str, Samples]:
    """What was heard, the reply, and its sound. Silence makes no turn."""
    settings = VoiceSettings.load(home)
    recognizer = load_recognizer(settings, tell_stderr)
    with suppress(EchoError), Store(home) as store:  # the mind reports it, or mends it
        recognizer.expect(read_lexicon(store).names)
    heard = transcribe(recognizer, samples)
    if not heard:
        tell_stderr("There is no speech in the recording.")
        return "", "", np.zeros(0, np.float32)

    playback, spoken = Playback(), threading.Event()
    playback.connect(SPEAKER_RATE, 0.0)
    notices: dict[str, None] = {}
    mouth = Mouth(playback, notices.setdefault, lambda ended: spoken.set() if ended else None)
    mouth.voices = load_voices(settings, tell_stderr)
    speech, failures = mouth.begin(), list[str]()
    runner = Runner(lambda: Mind(home, model), lambda event: _route(event, mouth, speech, failures))
    blocks = [np.zeros(0, np.float32)]
    with closing(mouth), closing(runner):
        mouth.start()
        runner.say(heard)
        runner.start()
        try:
            while not spoken.wait(0.05):
                blocks.append(playback.pull(round(playback.waiting_s * SPEAKER_RATE)))
        finally:
            runner.interrupt()
    for notice in notices:
        tell_stderr(notice)
    if failures:
        raise ModelError(failures[0])
    return heard, speech.clauses.text, np.concatenate(blocks)


def _route(event: Event, mouth: Mouth, speech: Speech, failures: list[str]) -> None:
    match event:
        case Token(text):
            mouth.write(speech, text)
        case Reply():
            mouth.finish(speech)
        case Failure(message):
            failures.append(message)
            mouth.finish(speech)
        case Announcement(_, text):
            tell_stderr(text)
