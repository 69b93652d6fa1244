import threading
import time

from lumen_models.runtime.scheduling import Cores


def test_speech_waits_for_the_batch_under_way_and_goes_before_the_next():
    cores, order = Cores(), []

    def speak():
        with cores.urgently():
            time.sleep(0.05)
            order.append("speech")

    with cores.when_free():
        speaker = threading.Thread(target=speak)
        speaker.start()
        time.sleep(0.5)
        order.append("first batch")
    with cores.when_free():
        order.append("second batch")
    speaker.join()
    assert order == ["first batch", "speech", "second batch"]
