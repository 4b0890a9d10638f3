import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import followspot
from followspot import Tracks
from followspot.footage.video import Video
from followspot.outputs.blurring import cover_of
from followspot.outputs.camera import Camera, view_size
from tests.miniatures import truth, write_video
from tests.tracks import track_of

FACES = np.array([[20 + 6 * frame, 80, 48, 48] for frame in range(30)])


@pytest.fixture(scope="module")
def checkers(tmp_path_factory):
    """A board of squares crosses a plain ground, so any contrast is its detail."""
    board = np.kron(np.indices((8, 8)).sum(0) % 2 * 255, np.ones((6, 6)))
    frames = np.full((len(FACES), 240, 320, 3), 128, np.uint8)
    for frame, (x, y, w, h) in zip(frames, FACES, strict=True):
        frame[y : y + h, x : x + w] = board[..., None]
    return write_video(tmp_path_factory.mktemp("board") / "a.mp4", [(f, None) for f in frames])


def images(path):
    return np.array([frame.image for frame in Video(path)])


def test_blur_covers_a_target_that_is_lost_or_has_no_rows_and_says_where(checkers, tmp_path):
    boxes, scores = FACES.astype(float), np.full(30, 0.9)
    boxes[8:14], scores[8:14] = boxes[7], 0.1  # the box stays behind
    boxes[24:], scores[24:] = [250, 180, 48, 48], 0.1  # or wanders off for good
    track = track_of(boxes, scores).where(~np.isin(range(30), [18, 19, 20]))
    lines = followspot.render(checkers, Tracks({0: track}), tmp_path / "b.mp4", blur=True)
    assert np.abs(images(tmp_path / "b.mp4").astype(int) - 128).max() < 30
    for stretch in ("8-13", "18-20", "24-29"):
        assert any(f"frames {stretch} " in line for line in lines)


def test_blur_leaves_the_rest_alone_and_names_the_frames_that_it_does_not_cover(
    video, clip, tmp_path
):
    tracks = Tracks({0: track_of(truth(clip)[5:], first=5)})
    lines = followspot.render(video, tracks, tmp_path / "b.mp4", blur=True)
    assert "NOT covered" in lines[0] and "frames 0-4 " in lines[1]
    change = np.abs(images(tmp_path / "b.mp4")[10].astype(int) - images(video)[10]).mean(2)
    x, y, w, h = map(int, clip[10][1])
    assert change[y : y + h, x : x + w].mean() > 25
    change[y - h // 2 : y + 3 * h // 2, x - w // 2 : x + 3 * w // 2] = 0
    assert change.mean() < 3


def test_a_cover_grows_over_the_frame_while_its_target_stays_lost():
    edges = cover_of(track_of([[100, 100, 40, 40]] * 200, [0.9] * 20 + [0.1] * 180)).edges
    assert edges[0].tolist() == [84, 84, 156, 156]
    assert (edges[-1] * [-1, -1, 1, 1] > [0, 0, 640, 480]).all()


def test_follow_keeps_the_pixels_and_the_target(checkers, tmp_path):
    followspot.render(checkers, Tracks({0: track_of(FACES)}), tmp_path / "f.mp4", follow="9:16")
    frames = images(tmp_path / "f.mp4")
    assert frames.shape == (30, 240, 136, 3)
    for frame in frames:
        assert cv2.boundingRect(np.uint8(np.abs(frame[..., 1] - 128.0) > 80))[1:] == (80, 48, 48)


@given(st.lists(st.tuples(st.floats(0, 1820), st.floats(0, 980)), min_size=1, max_size=20))
def test_the_camera_stays_in_the_frame_and_holds_the_box(corners):
    view = view_size("9:16", (1920, 1080), zoom=1.5)
    tracks = Tracks({0: track_of([(x, y, 100, 100) for x, y in corners])})
    camera = Camera(tracks, (1920, 1080), view, 30)
    for number, corner in enumerate(corners):
        for part, start, side in zip(
            camera.window(number), corner[::-1], (1080, 1920), strict=True
        ):
            assert 0 <= part.start <= start + 1 and start + 99 <= part.stop <= side


def test_the_camera_does_not_jitter_or_lag():
    steady = 400 + 5 * np.arange(120)
    boxes = [(x + 10 * (-1) ** n, 500, 100, 100) for n, x in enumerate(steady)]
    camera = Camera(Tracks({0: track_of(boxes)}), (1920, 1080), (608, 1080), 30)
    assert np.abs(camera.corners[:, 0] + 304 - (steady + 50)).max() <= 2


def test_a_trail_names_and_the_frame_number_are_drawn(cli, checkers, tmp_path):
    Tracks({0: track_of(FACES, name="board")}).write(table := tmp_path / "a.csv")
    cli("render", checkers, table, "--out", tmp_path / "t.mp4", "--trail", "--start", 10)
    frames = images(tmp_path / "t.mp4").astype(int)
    yellow = frames[-1, ..., 0] - frames[-1, ..., 2] > 100
    assert len(frames) == 20 and yellow[103:106, 110:180].any(0).all() and not yellow[:, :90].any()
    assert yellow[64:76, 195:250].mean() > 0.4 and frames[-1, :10, :12].mean() > 150


def test_crops_come_from_a_saved_table_too(cli, checkers, tmp_path):
    tracks = Tracks({0: track_of(FACES[:4]), 7: track_of(FACES[:2], name="b")})
    tracks.write(table := tmp_path / "a.csv")
    cli("render", checkers, table, "--out", tmp_path / "c.mp4", "--crop", "--blur")
    assert [len(images(tmp_path / f"c-{n}.mp4")) for n in (0, 7)] == [4, 2]
    assert images(tmp_path / "c-7.mp4").max() < 160
    cli("render", checkers, table, "--out", tmp_path / "d.mp4", "--crop", "--target", "b")
    assert images(tmp_path / "d.mp4").shape == (2, 512, 512, 3)


@pytest.mark.parametrize(
    ("row", "options", "cause"),
    [
        ("30,1,1,9,9", "", "the video's last is 29"),
        ("0,900,1,9,9", "", "outside the 320x240 frame"),
        ("0,.1,.1,.2,.2", "", "fractions"),
        ("", "", "no rows"),
        ("0,1,1,9,9", "--follow tall", "not W:H"),
        ("0,1,1,9,9", "--follow 1:900", "only 0x240"),
        ("0,1,1,9,9", "--zoom 2", "needs --follow"),
        ("0,1,1,9,9", "--target cat", "no target 'cat'"),
        ("0,1,1,9,9", "--start 99", "no frame from"),
    ],
)
def test_bad_input_gets_one_line_and_loses_nothing(cli, video, tmp_path, row, options, cause):
    (table := tmp_path / "a.csv").write_text(f"frame,x,y,w,h\n{row}\n")
    (out := tmp_path / "old.mp4").write_text("kept")
    assert cause in cli.fails("render", video, table, "--out", out, *options.split())
    assert out.read_text() == "kept"
