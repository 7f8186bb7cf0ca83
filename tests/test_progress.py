import logging

from mtadapt import progress


def test_the_time_left_is_right_when_work_comes_in_batches(monkeypatch, caplog):
    clock = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])

    def a_batch_a_minute():
        for _ in range(3):
            clock[0] += 60
            yield from range(100)

    with caplog.at_level(logging.INFO):
        list(progress.Progress("lines", 300).track(a_batch_a_minute(), 100))
    assert caplog.messages[0] == "100 of 300 lines, 0:02:00 left"
