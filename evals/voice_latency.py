"""The wait from the end of speech to the first audio, idle CPU and memory, on a quiet machine.

Questions about last week's conversations are spoken in real time to the whole companion. Then the
same parts answer them one after another: wait out the pause, transcribe, reply, synthesize.
Answers that the model writes are reported apart from those that code makes.
"""

import resource
import sys
import time
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import numpy as np
from support.timed_companion import busy_share, model_parser, new_home, settled_companion

from lumen_common.clock import Clock
from lumen_common.settings import VoiceSettings
from lumen_device.voice import Heard
from lumen_device.voice.loading import load_recognizer
from lumen_device.voice.orders import patience
from lumen_device.voice.speakable import speakable
from lumen_memory.store import Store
from lumen_mind.dialogue import Conversation, Token
from lumen_mind.run import Mind
from lumen_models.catalogue import fetch, listing, tell_stderr
from lumen_models.hearing import RATE, Samples, resampled
from lumen_models.speech import Piper

TOLD = (
    "For the garden I plan to dig a pond by the fence in spring, plant three apple trees behind "
    "it, and build a bench from the old oak door.",
    "To make my bread I mix rye flour with warm water and honey, leave the dough overnight in the "
    "cellar, and bake it for an hour in an iron pot.",
    "On my trip to Norway I took the night train north, walked along a glacier for two days, and "
    "saw whales from a small fishing boat.",
    "My sister is a beekeeper in the hills above a small village, where she looks after forty "
    "hives and sells the honey at the market.",
)
# Advice is for the model to write. What was simply told, code answers.
ASKED = (
    "What should I do in the garden this spring?",
    "How should I make my bread?",
    "Why would my trip to Norway make a good story?",
    "What does my sister do?",
    "Where did I go by night train?",
    "What is my sister's job?",
)
STAGES = ("pause and transcribing", "to the first word", "writing", "synthesis")


@dataclass(frozen=True)
class Run:
    moments: tuple[float, ...]  # the end of the speech, and then of each stage
    reply: str
    path: str

    @property
    def wait(self) -> float:
        return self.moments[-1] - self.moments[0]

    @property
    def stages(self) -> list[float]:
        return [float(seconds) for seconds in np.diff(self.moments)]

    def __str__(self) -> str:
        stages, words = " + ".join(f"{s:.2f}" for s in self.stages), len(self.reply.split())
        return f"  {stages} = {self.wait:.2f} s, {self.path}, {words} words: {self.reply}"


def path_of(mind: Mind) -> str:
    return "by the model" if mind.session.trace and mind.session.trace.prompt else "in code"


def give_a_past(home: Path) -> None:
    with Store(home, Clock(datetime.now().astimezone() - timedelta(days=7))) as store:
        conversation = Conversation(store)
        for told in TOLD:
            conversation.log("user", told)
            conversation.log("assistant", "I see.")
            conversation.end()


def spoken(voice: Piper, text: str) -> Samples:
    """It ends where the speech does."""
    sound = resampled(voice.speak(text), voice.rate) * 0.5
    return sound[: np.flatnonzero(np.abs(sound) > 0.02)[-1]]


def overlapped(home: Path, model: str, calls: list[Samples], idle_s: float) -> list[Run]:
    runs = []
    with settled_companion(home, model) as echo:
        sound = echo.sound
        for call in calls:
            sound.say(call)
            reply = echo.reply()
            echo.wait_for(lambda: sound.first_sound_at)
            words = [moment for moment in echo.moments(Token) if moment < sound.first_sound_at]
            moments = sound.said_at, echo.moments(Heard)[0], words[0], words[-1]
            runs.append(Run((*moments, sound.first_sound_at), reply, path_of(echo.mind)))
            print(runs[-1], flush=True)
            echo.board.keyboard.press("escape")  # the rest need not be heard out
            echo.settle()
        time.sleep(3)  # the echo canceller runs on for so long
        print(f"Idle listening: {busy_share(idle_s):.1%} of one core")
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9:.2f} GB")
    return runs


def serial(home: Path, model: str, questions: list[Samples]) -> list[Run]:
    settings, runs = VoiceSettings(), []
    recognizer = load_recognizer(settings, tell_stderr)
    voice = Piper(fetch(listing(settings.english_voice)))
    with closing(Mind(home, model)) as mind:
        mind.wake()
        for question in questions:
            while mind.idle(lambda: False):
                pass
            started = time.monotonic()
            take = recognizer.begin()
            take.feed(np.pad(question, RATE // 4))
            text, heard = take.text(), time.monotonic()
            words = [(time.monotonic(), e.text) for e in mind.respond(text) if isinstance(e, Token)]
            reply, written = "".join(piece for _, piece in words), time.monotonic()
            voice.speak(" ".join(plain for _, plain in speakable(reply, "en")))
            ended = started - settings.pause_seconds * patience(text)
            moments = ended, heard, words[0][0], written, time.monotonic()
            runs.append(Run(moments, reply, path_of(mind)))
            print(runs[-1], flush=True)
    return runs


def compare(path: str, pairs: list[tuple[Run, Run]]) -> None:
    sides = list(zip(*pairs, strict=True))
    print(f"\n{f'Answered {path}: median of {len(pairs)}':40}{'Echo':>8}{'Serial':>8}")
    for at, stage in enumerate(STAGES):
        cells = (f"{median(run.stages[at] for run in runs):8.2f}" for runs in sides)
        print(f"{stage:40}{''.join(cells)}")
    ours, theirs = (median(run.wait for run in runs) for runs in sides)
    print(f"{'end of speech to audio':40}{ours:8.2f}{theirs:8.2f}   ratio {ours / theirs:.2f}")


def main() -> None:
    parser = model_parser(__doc__)
    parser.add_argument("--questions", type=int, default=len(ASKED))
    parser.add_argument("--idle-seconds", type=float, default=10)
    options = parser.parse_args()

    asked = ASKED[: options.questions]
    voice = Piper(fetch(listing(VoiceSettings.english_voice)), steady=True)
    calls = [spoken(voice, f"Hey Echo, {question}") for question in asked]
    questions = [spoken(voice, question) for question in asked]
    del voice  # it is no part of Echo's memory
    with new_home() as first, new_home() as second:
        give_a_past(first)
        give_a_past(second)
        print("Echo")
        echo = overlapped(first, options.model, calls, options.idle_seconds)
        print("One after another")
        plain = serial(second, options.model, questions)
    for path in sorted({run.path for run in echo}):
        pairs = zip(echo, plain, strict=True)
        if alike := [pair for pair in pairs if all(run.path == path for run in pair)]:
            compare(path, alike)


if __name__ == "__main__":
    main()
