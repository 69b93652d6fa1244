import numpy as np
import pytest

from lumen_device.voice.barge_in import BargeIn
from lumen_device.voice.listener import split_frames
from lumen_models.hearing import FRAME, RATE


@pytest.fixture
def played(spoken):
    return np.concatenate(
        [spoken("Hey Echo, how far is the moon?"), spoken("Open the window.")] * 2
    )


def in_a_room(played, delay_s=0.2, slips_s=()):
    """Through a distorting speaker. At each second, the sound card adds or drops a piece."""
    random = np.random.default_rng(0)
    room = random.normal(0, 0.03, RATE // 4) * np.geomspace(1, 0.001, RATE // 4)
    room[0] = 1
    echo = np.pad(np.convolve(np.tanh(3 * played) / 3, room), (int(delay_s * RATE), RATE))
    for second, slip in enumerate(slips_s, 1):
        at, size = second * RATE, int(slip * RATE)
        echo = np.concatenate([echo[:at], np.zeros(max(size, 0)), echo[at - min(size, 0) :]])
    return echo[: len(played)] + random.normal(0, 0.002, len(played))


def alarms(played, heard):
    barge_in, seconds = BargeIn(), []
    for number, frame in enumerate(split_frames(heard.astype(np.float32))):
        barge_in.play(played[number * FRAME : (number + 1) * FRAME], RATE)
        if barge_in.hear(frame, echoing=True)[1]:
            seconds.append(number * FRAME / RATE)
    return seconds


@pytest.mark.parametrize("slips_s", [(), (0.02, -0.01, 0.07, -0.05), (-0.03, 0.004, 0.03, 0.03)])
@pytest.mark.parametrize("delay_s", [0.08, 0.2, 0.4])
def test_only_a_person_interrupts_however_late_the_echo_comes(played, spoken, delay_s, slips_s):
    heard = in_a_room(played, delay_s, slips_s)
    assert alarms(played, heard) == []
    words = spoken("Stop talking.")
    heard[3 * RATE : 3 * RATE + len(words)] += words
    assert 3 < alarms(played, heard)[0] < 4


def test_a_person_interrupts_where_there_is_no_echo(played, spoken):
    heard, words = in_a_room(0 * played), spoken("Stop talking.")
    heard[3 * RATE : 3 * RATE + len(words)] += words
    assert 3 < alarms(played, heard)[0] < 4


def test_a_rustle_does_not_interrupt(played):
    heard = in_a_room(played)
    heard[2 * RATE : 4 * RATE] += np.random.default_rng(1).normal(0, np.std(heard), 2 * RATE)
    assert alarms(played, heard) == []


def test_words_over_one_reply_do_not_cut_the_next(played, spoken):
    barge_in, heard = BargeIn(), in_a_room(played).astype(np.float32)
    words = spoken("Stop talking.")
    heard[2 * RATE : 2 * RATE + len(words)] += words
    for out, frame in zip(split_frames(played), split_frames(heard), strict=True):
        barge_in.play(out, RATE)
        if talked_over := barge_in.hear(frame, echoing=True)[1]:
            break
    assert talked_over
    assert not any(barge_in.hear(0 * frame, echoing)[1] for echoing in (False, True))
