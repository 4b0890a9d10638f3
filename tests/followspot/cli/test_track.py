import csv

import av
import numpy as np
import pytest

from followspot.boxes import overlap
from followspot.footage.video import Video
from tests.miniatures import truth, write_frames


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows_of(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_writes_boxes_and_a_video(cli, video, clip, tmp_path):
    cli("track", video, "--box", clip[0][1], "--box", "-5,0,40,40", "--render", "out/a.mp4")
    rows = rows_of(tmp_path / "boxes.csv")
    assert ",".join(rows[0]) == "frame,time,target,x,y,w,h,score,lost,keyframe"
    assert [(row["frame"], row["target"]) for row in rows] == [
        (str(n // 2), str(n % 2)) for n in range(60)
    ]
    assert float(rows[-1]["time"]) == pytest.approx(29 / 30, abs=1e-4)
    boxes = [[float(row[key]) for key in "xywh"] for row in rows[::2]]
    assert overlap(boxes, truth(clip)).mean() > 0.65
    rendered = list(Video(tmp_path / "out/a.mp4"))
    x, y, w, _ = np.round(boxes[-1]).astype(int)
    assert len(rendered) == 30 and (rendered[-1].image[y, x + w // 2, :2] > 160).all()


def test_an_earlier_default_output_is_kept(cli, video, tmp_path):
    (tmp_path / "boxes.csv").write_text("mine")
    assert "boxes-2.csv" in cli("track", video, "--box", "5,5,40,40")
    assert (tmp_path / "boxes.csv").read_text() == "mine"


def test_a_bad_frame_keeps_the_boxes_so_far(cli, clip, tmp_path):
    write_frames(tmp_path / "frames", clip[:5], "{}.jpg")
    (tmp_path / "frames/4.jpg").write_bytes(b"P6 20000 2 255 ")  # past the size limit
    assert "4.jpg" in cli.fails("track", "frames", "--box", "5,5,40,40", "--render", "a.mp4")
    assert len(rows_of(tmp_path / "boxes.csv")) == len(list(Video(tmp_path / "a.mp4"))) == 3


def test_a_video_cut_short_says_where_it_ended(cli, clip, tmp_path):
    with av.open(path := tmp_path / "cut.avi", "w") as container:
        stream = container.add_stream("mjpeg", 30, width=320, height=240, pix_fmt="yuvj420p")
        for frame, _ in clip:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    output = cli("track", path, "--box", clip[0][1])
    assert f"after {len(rows_of(tmp_path / 'boxes.csv'))} of the 30 frames" in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.mp4 --box 1,1,9,9", "missing.mp4 does not exist"),
        ("text.mp4 --box 1,1,9,9", "cannot open text.mp4 as a video"),
        (". --box 1,1,9,9", "holds no images"),
        ("clip.mp4 --box 900,1,9,9", "outside the 320x240 frame"),
        ("clip.mp4 --box 1,1,9", "not four numbers"),
        ("clip.mp4 --box 1,1,9,9 --render clip.mp4", "is the input"),
        ("clip.mp4 --box 1,1,9,9 --render a.gif", "must end in"),
        ("clip.mp4 --box 1,1,9,9 --mot no.mp4/../old.csv", "cannot both"),
        ("clip.mp4 --box 1,1,9,9 --mot clip.mp4", "is the input"),
        ("clip.mp4 --box 1,1,9,9 --crop clip.mp4", "is the input"),
        ("clip.mp4 --box 1,1,9,9 --tracker my.yaml --mot my.yaml", "is the input"),
        ("clip.mp4 --box 1,1,nan,9", "not a finite number"),
        ("clip.mp4 --box 1,1,9,9 --box 9:1,1,0,9", "empty"),
        ("clip.mp4 --box 30:1,1,9,9", "the last is 29"),
        ("clip.mp4 --box 3:1,1,9,9 --start 5", "tracking starts at 5"),
        ("clip.mp4 --box 7:1,1,9,9 --end 7", "ends before frame 7"),
        ("clip.mp4 --box 1,1,9,9 --box 1@5:1,1,9,9", "no target 1"),
        ("clip.mp4 --box 1,1,9,9 --start 30", "no frame from frame 30"),
        ("clip.mp4 --box 1,1,9,9 --start 9 --end 0.1s", "no frame from frame 9 up to 0.1 s"),
        ("clip.mp4 --box 1,1,9,9 --start 1.5", "neither a frame number nor a time"),
        pytest.param("clip.mp4" + " --box 1,1,9,9" * 257, "limit is 256", id="many"),
        ("clip.mp4 --box 1,1,9,9 --set sise=1", "unknown option 'sise'"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(cli, video, tmp_path, arguments, cause):
    files = {"clip.mp4": video.read_bytes(), "text.mp4": b"text", "old.csv": b"old"}
    files["my.yaml"] = b"extends: hybrid"
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert cause in cli.fails("track", *arguments.split(), "--out", "old.csv")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_the_demo_follows_its_fish_without_torch(python, tmp_path):
    code = (
        "import sys; from followspot.cli import main; main(['demo']); print('torch' in sys.modules)"
    )
    output = python("-c", code)
    assert output.split()[-1] == "False"
    assert float(output.split("IoU of ")[1][:4]) > 0.7
    assert str(tmp_path / "followspot-demo/demo-tracked.mp4") in output


def test_tracking_leaves_no_telemetry_or_other_file_at_home(python, video, tmp_path):
    (home := tmp_path / "home").mkdir()
    python("-m", "followspot", "track", video, "--box", "5,5,40,40", env={"HOME": str(home)})
    assert not list(home.iterdir())
