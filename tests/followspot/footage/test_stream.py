import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice

import numpy as np
import pytest

from followspot.errors import InputError
from followspot.footage import stream
from followspot.footage.opening import open_footage
from tests.films import NO_B_FRAMES, X264, card, joined, number_on, remux, write, zero_packet

FRAGMENTS = {"movflags": "frag_keyframe+empty_moov"}


@pytest.fixture
def serve():
    """Gives the URL of some bytes, sent with no stated length, or `cut` before half of that."""
    servers, over = [], threading.Event()

    def start(data, status=200, cut=False, stall=False):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response_only(status)
                if cut:
                    self.send_header("Content-Length", str(2 * len(data)))
                else:
                    self.send_header("Transfer-Encoding", "chunked")
                self.end_headers()
                self.wfile.write(data if cut else b"%x\r\n%b\r\n0\r\n\r\n" % (len(data), data))
                if stall:
                    over.wait(20)

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.handle_request, daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/film"

    yield start
    over.set()
    for server in servers:
        server.server_close()


@pytest.mark.parametrize(
    ("name", "muxing", "live"),
    [
        ("a.flv", {"flvflags": "no_duration_filesize"}, True),
        ("a.mp4", FRAGMENTS, True),
        ("a.ts", {}, True),
        ("a.flv", {}, False),
        ("a.mp4", {"movflags": "faststart"}, False),
        ("a.avi", {}, False),
    ],
)
def test_a_stream_is_live_unless_it_states_its_whole_duration(serve, tmp_path, name, muxing, live):
    footage = open_footage(serve(write(tmp_path / name, 30, muxing=muxing).read_bytes()))
    frames = list(footage)
    assert footage.live == live and not footage.seekable and footage.length is None
    assert [number_on(frame.image) for frame in frames] == list(range(30))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(30) / 25)
    assert any("closed by its sender after 30" in note for note in footage.notes) == live
    with pytest.raises(InputError, match="only be played forwards"):
        footage.frame_at(0)


def test_time_rises_through_a_pipe_whose_clock_starts_again(tmp_path):
    part = write(tmp_path / "part.ts", 15)
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=joined, args=(pipe, part, part), daemon=True).start()
    assert [frame.time for frame in open_footage(pipe)] == pytest.approx(np.arange(30) / 25)


def test_a_damaged_packet_of_a_stream_keeps_its_number(serve, tmp_path):
    path = zero_packet(write(tmp_path / "a.mkv", 30, options=NO_B_FRAMES), 11)
    frames = list(open_footage(serve(path.read_bytes())))
    assert [frame.number for frame in frames if frame.damaged] == [11]
    assert number_on(frames[20].image) == 20 and frames[20].time == pytest.approx(0.8)


def test_a_cameras_mjpeg_is_timed_by_its_arrival(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "monotonic", iter([50, 50.2, 50.7]).__next__)
    path = write(tmp_path / "a.mjpg", 3, "mjpeg", {}, pix_fmt="yuvj420p")
    url = serve(remux(path, tmp_path / "parts", format="mpjpeg").read_bytes())
    assert [frame.time for frame in islice(open_footage(url), 3)] == pytest.approx([0, 0.2, 0.7])


@pytest.mark.parametrize(
    ("status", "cause"),
    [(401, "password"), (404, "no such stream"), (200, "nothing that can be read as video")],
)
def test_a_refusal_is_explained(serve, status, cause):
    with pytest.raises(InputError, match=cause):
        open_footage(serve(b"<html>Hello</html>", status))


@pytest.mark.parametrize(("stall", "cause"), [(True, "silent for 0.5 s"), (False, "was lost")])
def test_a_stream_that_breaks_off_gives_its_frames_and_says_why(
    serve, tmp_path, monkeypatch, stall, cause
):
    monkeypatch.setattr(stream, "TIMEOUT", 0.5)
    data = write(tmp_path / "a.flv", list(map(card, range(200))), options=X264).read_bytes()
    frames = []
    with pytest.raises(InputError, match=rf"broke off after \d+ frames: .*{cause}"):
        frames.extend(open_footage(serve(data, cut=True, stall=stall)))
    assert len(frames) == 200
