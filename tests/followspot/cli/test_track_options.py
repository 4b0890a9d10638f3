"""Spans, later boxes, the other outputs, and runs that are cut off."""

import resource
import signal
import subprocess
import sys
import time
import zipfile
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from followspot import Box
from followspot.boxes import overlap
from followspot.footage.video import Video
from followspot.outputs.videos import SteadyView
from tests.followspot.cli.test_track import in_scratch_folder, rows_of  # noqa: F401
from tests.miniatures import truth, write_video


def boxes_of(rows):
    return [[float(row[key]) for key in "xywh"] for row in rows]


@pytest.fixture(scope="module")
def long_video(clip, tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("long") / "long.mp4", (clip + clip[::-1]) * 10)


@pytest.mark.parametrize(("start", "end"), [("15", "21"), ("0.5s", "0:00.7")])
def test_the_box_belongs_to_the_spans_first_frame(cli, video, clip, tmp_path, start, end):
    cli("track", video, "--box", clip[15][1], "--start", start, "--end", end, "--render", "a.mp4")
    rows = rows_of(tmp_path / "boxes.csv")
    assert [int(row["frame"]) for row in rows] == list(range(15, 21))
    assert float(rows[0]["time"]) == 0.5 and overlap(boxes_of(rows), truth(clip)[15:21]).min() > 0.6
    assert len(list(Video(tmp_path / "a.mp4"))) == 6


def test_a_target_starts_later_and_another_is_corrected(cli, video, clip, tmp_path):
    boxes = "5,5,40,40", f"10:{clip[10][1]}", f"0@20:{clip[20][1]}"
    cli("track", video, *(f"--box={box}" for box in boxes), "--crop", "crop.mp4")
    rows = rows_of(tmp_path / "boxes.csv")
    first, second = (boxes_of(row for row in rows if row["target"] == target) for target in "01")
    assert overlap(second, truth(clip)[10:])[:10].min() > 0.6
    assert overlap(first, truth(clip))[19] == 0 and first[20] == list(clip[20][1])
    assert overlap(first, truth(clip))[20:].min() > 0.6
    crops = [list(Video(tmp_path / f"crop-{target}.mp4")) for target in (0, 1)]
    assert list(map(len, crops)) == [30, 20]
    red, _, blue = crops[1][9].image[200:312, 200:312].mean((0, 1))
    assert red > blue + 50  # the orange fish


def test_mot_text_counts_from_one_and_leaves_out_lost_frames(cli, clip, tmp_path):
    write_video(tmp_path / "a.mp4", clip[:3] + [(clip[0][0] * 0, None)] * 3)
    for name in ("gt.txt", "cvat.zip"):
        cli("track", "a.mp4", "--box", clip[0][1], "--mot", name)
    table = np.loadtxt("gt.txt", delimiter=",")
    assert table[0].tolist() == [1, 1, *clip[0][1], 1, 1, 1] and table[:, 0].tolist() == [1, 2, 3]
    with zipfile.ZipFile("cvat.zip") as archive:
        assert archive.read("gt/gt.txt") == (tmp_path / "gt.txt").read_bytes()
        assert archive.read("gt/labels.txt") == b"target\n"
    assert not list(tmp_path.glob(".*"))


@given(st.lists(st.tuples(*[st.floats(1, 500)] * 4), min_size=2, max_size=20))
def test_the_steadied_view_always_holds_the_box(boxes):
    view = SteadyView(Box(*boxes[0]), 0)
    for index, box in enumerate(Box(*box) for box in boxes):
        view.follow(box, index / 30)
        assert (np.abs(view.centre - box.centre) + box.size / 2 <= view.side / 2 + 1e-6).all()


def test_the_steadied_view_damps_jitter():
    view = SteadyView(Box(100, 100, 50, 50), 0)
    for index in range(1, 30):
        view.follow(Box(100 + 4 * (-1) ** index, 100, 50, 50), index / 30)
        assert abs(view.centre[0] - 125) < 1


@pytest.mark.parametrize(
    ("name", "codec", "rate", "start"),
    [("a.mp4", "aac", 44100, 0), ("a.mkv", "pcm_s16le", 8000, 9), ("a.ts", "mp2", 48000, 6)],
)
def test_the_rendered_video_keeps_its_sound_in_time(cli, clip, name, codec, rate, start):
    times = np.arange(rate) / rate
    beep = (np.sin(6000 * times) * (times >= 0.6) * 20000).astype(np.int16)
    with av.open(name, "w") as container:
        video = container.add_stream("libx264", 30, width=320, height=240)
        audio = container.add_stream(codec, rate, layout="mono")
        for image, _ in clip:
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        sound = av.AudioFrame.from_ndarray(beep[None], "s16", "mono")
        sound.sample_rate, sound.pts, sound.time_base = rate, 0, Fraction(1, rate)
        container.mux(video.encode() + audio.encode(sound) + audio.encode())
    cli("track", name, "--box", clip[start][1], "--start", start, "--render", "out.mp4")
    with av.open("out.mp4") as container:
        codecs = [stream.codec_context.name for stream in container.streams]
        assert codecs == ["h264", "aac"] and container.streams.video[0].start_time == 0
        loud = [f.time for f in container.decode(audio=0) if np.abs(f.to_ndarray()).max() > 0.2]
    assert loud[0] == pytest.approx(0.6 - start / 30, abs=0.03)
    assert loud[-1] == pytest.approx(1 - start / 30, abs=0.06)


def check_partial_outputs(folder):
    rows = rows_of(folder / "boxes.csv")
    assert [int(row["frame"]) for row in rows] == list(range(len(rows)))
    assert rows[-1]["keyframe"] in "01" and 30 < len(rows) < 600
    with av.open(folder / "a.mp4") as container:
        frames = container.decode(video=0)
        assert all(next(frames).width == 320 for _ in range(25))


def start_tracking(video, **settings):
    command = [sys.executable, "-m", "followspot", "track", video, "--box=5,5,40,40"]
    return subprocess.Popen([*command, "--render=a.mp4"], stderr=subprocess.PIPE, **settings)


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_a_stopped_run_leaves_valid_outputs(long_video, tmp_path, stop, status):
    process, table = (
        start_tracking(long_video, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)),
        tmp_path / "boxes.csv",
    )
    while process.poll() is None and not (table.exists() and table.stat().st_size > 7000):
        time.sleep(0.002)
    process.send_signal(stop)
    assert b"Traceback" not in process.communicate()[1] and process.returncode == status
    check_partial_outputs(tmp_path)


def test_a_full_disk_leaves_valid_outputs(long_video, tmp_path):
    limit = (long_video.stat().st_size // 4,) * 2
    process = start_tracking(
        long_video, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    )
    (line,) = process.communicate()[1].splitlines()
    assert process.returncode == 2 and b"too large" in line and b"a.mp4" in line
    check_partial_outputs(tmp_path)


def test_a_row_that_does_not_fit_is_taken_back(python, tmp_path):
    code = """
import resource, pathlib, followspot.outputs.tables as tables
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
file = tables.RowFile(pathlib.Path("rows"))
try:
    for _ in range(3): file.write("123\\n")
except OSError as error: print(error.filename)"""
    assert python("-c", code) == "rows\n" and (tmp_path / "rows").read_text() == "123\n" * 2
