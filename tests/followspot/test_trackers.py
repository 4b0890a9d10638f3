"""What every shipped tracker promises."""

import numpy as np
import pytest

import followspot
from followspot.boxes import overlap
from followspot.footage.video import Video
from followspot.presets.preset import preset_names
from tests.miniatures import truth

QUICK_MDNET = {"first_negatives": 200, "first_steps": 20, "candidates": 100, "mined": 128}
FAST = ["asrf-lite", "dfcnet-lite", "hybrid"]


def follow(tracker, frames, box):
    frames = iter(frames)
    return [tracker.init(next(frames), box), *map(tracker.update, frames)]


def boxes_on(clip, tracker):
    return np.array([e.box for e in follow(tracker, (frame for frame, _ in clip), clip[0][1])])


@pytest.fixture(scope="module", params=FAST)
def tracker(request):
    return followspot.load(request.param, threads=1)


def test_follows_the_target_and_can_start_again(tracker, clip):
    boxes = boxes_on(clip, tracker)
    assert overlap(boxes, truth(clip)).mean() > 0.65
    np.testing.assert_array_equal(boxes_on(clip, tracker), boxes)


@pytest.mark.parametrize("name", preset_names())
def test_a_preset_as_it_ships_follows_a_target_that_a_still_box_loses(clip, name):
    quick = clip[::3]
    later = slice(-4, None)
    expected = truth(quick)[later]
    assert overlap(quick[0][1], expected).mean() < 0.05
    found = overlap(boxes_on(quick, followspot.load(name))[later], expected)
    assert found.mean() > 0.6 and found.min() > 0.5


def test_follows_a_real_car(tracker, packed):
    folder = packed / "otb-dev/CarScale"
    expected = np.loadtxt(folder / "groundtruth_rect.txt", delimiter=",") - [1, 1, 0, 0]
    estimates = follow(tracker, (frame.image for frame in Video(folder / "img.mp4")), expected[0])
    assert overlap([e.box for e in estimates], expected).mean() > 0.55
    assert np.mean([e.lost for e in estimates]) < 0.1


def test_onnx_and_pytorch_agree(clip):
    onnx, torch = (
        boxes_on(clip, followspot.load("asrf-lite", backend=b)) for b in ("onnx", "torch")
    )
    np.testing.assert_allclose(onnx[:3], torch[:3], atol=0.01)
    assert overlap(onnx, torch).min() > 0.97  # rounding grows as each box moves the next crop


def test_a_gpu_agrees_with_the_cpu(clip):
    if not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a GPU")
    cpu, gpu = (boxes_on(clip, followspot.load("asrf-lite", device=d)) for d in ("cpu", "cuda"))
    assert overlap(cpu, gpu).min() > 0.95


@pytest.mark.parametrize(
    "box",
    [(0, 100, 320, 4), (50, 50, 3, 3), (9.5, 9.25, 0.5, 0.5), (-20, -20, 40, 40), (0, 0, 320, 240)],
)
def test_odd_boxes_stay_bounded(tracker, clip, box):
    frames = [frame for frame, _ in clip[:5]] + [np.zeros_like(clip[0][0])] * 15
    for estimate in follow(tracker, frames, box):
        x, y, w, h = estimate.box
        assert 0 < w <= 330 and 0 < h <= 250 and -5 <= x + w / 2 <= 325 and -5 <= y + h / 2 <= 245
        assert 0 <= estimate.score <= 1
    assert estimate.lost


def test_black_frames_are_lost(tracker, clip):
    estimates = follow(tracker, [clip[0][0]] + [np.zeros_like(clip[0][0])] * 6, clip[0][1])
    assert all(estimate.lost for estimate in estimates[1:])


def test_grey_and_strided_frames_give_the_plain_result(tracker, clip):
    grey = [frame[..., 0] for frame, _ in clip[:4]]
    plain = follow(tracker, [np.dstack([frame] * 3) for frame in grey], clip[0][1])
    assert follow(tracker, grey, clip[0][1]) == plain
    assert (
        follow(tracker, [np.dstack([frame] * 3)[..., ::-1] for frame in grey], clip[0][1]) == plain
    )


@pytest.mark.parametrize(
    ("box", "cause"),
    [
        ((1, 1, 0, 5), "empty"),
        ((1, np.nan, 5, 5), "finite"),
        ((320, 0, 5, 5), "outside the 320x240"),
        ((0, 0, 1e9, 5), "four times"),
        ((1, 2, 3), "four numbers"),
    ],
)
def test_impossible_boxes_are_refused(clip, box, cause):
    with pytest.raises(ValueError, match=cause):
        followspot.load().init(clip[0][0], box)


def test_misuse_is_named(clip):
    tracker, (frame, box) = followspot.load(), clip[0]
    with pytest.raises(ValueError, match="before init"):
        tracker.update(frame)
    tracker.init(frame, box)
    for bad, cause in (
        (frame / 255, "uint8"),
        (frame[:100], "320x240 to 320x100"),
        (frame[..., :2], "shape"),
    ):
        with pytest.raises(ValueError, match=cause):
            tracker.update(bad)
