import cv2
import numpy as np
import pytest

from followspot.boxes import Box
from followspot.hybrid.hunches import squared_differences
from followspot.hybrid.online_head import NEGATIVES, OnlineHead
from followspot.hybrid.scan import Scan
from followspot.motion.camera import Camera
from followspot.motion.path import Path
from followspot.synthetic import aquarium


def test_the_online_head_learns_a_distractor_and_never_forgets_the_first_look():
    target, twin, other = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]], np.float32)
    head = OnlineHead(target, [other])
    assert head(twin) > 0.3
    for _ in range(1000):
        head.add_negative(twin)
        head.add_positive(other)
    head.fit()
    assert head(twin) < 0.05 < 0.7 < head(target) and len(head.rows) < 2 * NEGATIVES
    assert head.resemblance(target) == 2


def test_a_hunchs_errors_are_opencvs_less_a_constant():
    image = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    template = image[5:13, 20:28]
    expected = cv2.matchTemplate(image, template, cv2.TM_SQDIFF) - (template.astype(int) ** 2).sum()
    np.testing.assert_allclose(squared_differences(image, template), expected, atol=10)


@pytest.mark.parametrize("side", [300, 5000])
def test_a_scan_starts_near_and_covers_the_frame(side):
    scan, near = Scan(np.array([1280.0, 720]), side, 0), 100 + 100j
    centres = np.array([scan.next_view(near, 30, time)[0] for time in range(1, 120)])
    assert abs(centres[0] - near) < side
    for x, y in np.random.default_rng(0).uniform(0, [1280, 720], (100, 2)):
        assert np.abs(centres - complex(x, y)).min() < 0.65 * side


def test_a_path_predicts_steady_motion_and_learns_to_ignore_jitter():
    steady, jittery = Path(0j, 10, 0), Path(0j, 10, 0)
    for time in range(1, 20):
        steady.extend(time * (20 + 5j), 10, time)
        jittery.extend(20 * (time % 2) + 0j, 10, time)
    assert abs(steady.predict(20) - (400 + 100j)) < 1
    assert abs(jittery.predict(20) - jittery.place) < 1
    assert steady.surprise(400 + 100j, 20) < steady.surprise(380 + 95j, 20)
    assert steady.spread(60) > 2 * steady.spread(20)


def test_the_camera_sums_a_pan_and_does_not_drift_when_still():
    (frame, _), box = next(aquarium(1, 960, 360)), Box(280, 150, 40, 40)
    panning, still = Camera(frame[:, :600], box), Camera(frame, box)
    rng = np.random.default_rng(0)
    for step in range(1, 40):
        panning.watch(np.ascontiguousarray(frame[:, 3 * step : 600 + 3 * step]), box)
        still.watch(frame // 2 + rng.integers(0, 4, frame.shape, np.uint8), box)
    assert abs(panning.offset + 117) < 15 and still.offset == 0
