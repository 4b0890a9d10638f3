import socket
import threading
import time
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from followspot.footage.live import freshest
from followspot.footage.opening import open_footage
from followspot.footage.source import BEGINNING, Frame


def test_a_tracker_that_is_behind_gets_the_first_and_the_newest_frames():
    sent = threading.Event()

    def frames():
        yield from (Frame(None, 0, number) for number in range(50))
        sent.set()

    taken = freshest(frames())
    assert next(taken).number == 0 and sent.wait(10)
    assert [frame.number for frame in taken] == [49]


def test_frames_that_come_early_are_not_dropped_and_an_error_follows_them():
    def frames():
        yield from (Frame(None, 100 * number, number) for number in range(5))
        raise ValueError("cut")

    seen = []
    with pytest.raises(ValueError, match="cut"):
        for frame in freshest(frames()):
            time.sleep(0.01)
            seen.append(frame.number)
    assert seen == list(range(5))


def test_a_stream_is_tracked(cli, clip, tmp_path):
    with av.open(path := tmp_path / "a.ts", "w") as container:
        stream = container.add_stream("libx264", 1, width=320, height=240)
        for image, _ in clip[:12]:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    with socket.create_server(("127.0.0.1", 0)) as server:

        def send():
            with server.accept()[0] as connection:
                connection.sendall(path.read_bytes())

        threading.Thread(target=send, daemon=True).start()
        url = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        output = cli("track", url, "--box", clip[0][1], "--out", tmp_path / "boxes.csv")
    assert "Tracked 12 frames" in output


def test_a_urls_secrets_stay_out_of_messages(cli):
    line = cli.fails("track", "nothing://me:secret@camera/live?key=secret", "--box", "1,1,9,9")
    assert "nothing://camera/live as" in line and "secret" not in line


def test_a_camera_gives_rgb_frames_and_is_released(clip, monkeypatch):
    class Capture:
        def __init__(self, number):
            self.open = number == 3

        def isOpened(self):
            return self.open

        def get(self, setting):
            return -1

        def read(self):
            return True, np.ascontiguousarray(clip[0][0][..., ::-1])

        def release(self):
            self.open = False

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    with pytest.raises(ValueError, match="4 is neither a file nor a camera"):
        open_footage("4")
    camera = open_footage("3")
    frames = camera.frames(BEGINNING)
    first, second = islice(frames, 2)
    frames.close()
    assert (first.image == clip[0][0]).all() and first.time == 0 < second.time
    assert camera.rate == 30 and not camera.capture.open
