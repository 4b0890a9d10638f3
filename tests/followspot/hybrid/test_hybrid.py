import copy
from itertools import islice

import numpy as np
import pytest

import followspot
from followspot.boxes import overlap
from followspot.hybrid.appearance import NEGATIVES, Appearance
from followspot.hybrid.scan import MOST_VIEWS, scan
from followspot.synthetic import aquarium


def test_the_online_head_learns_a_distractor_and_its_memory_is_bounded():
    target, twin, other = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1]], np.float32)
    head = Appearance(target, [other])
    assert head(twin) > 0.3
    for _ in range(1000):
        head.add_negative(twin)
    head.fit()
    assert head(twin) < 0.05 < 0.7 < head(target) and len(head.rows) < 2 * NEGATIVES


@pytest.mark.parametrize("side", [120, 400, 5000])
def test_a_scan_widens_until_it_has_covered_the_frame(side):
    origin, size = np.array([100.0, 100]), np.array([1280.0, 720])
    frames = list(islice(scan(origin, side, size), 40))
    centres = np.array([centre for views in frames for centre, _ in views])
    assert max(map(len, frames)) <= MOST_VIEWS and np.abs(centres[0] - origin).max() < side / 2
    for point in np.random.default_rng(0).uniform(0, size, (100, 2)):
        assert np.abs(centres - point).max(1).min() < 0.4 * side


def test_while_lost_it_learns_nothing_and_then_finds_the_target_elsewhere():
    (frame, box), tracker = next(aquarium(1, 960, 360)), followspot.load("hybrid")
    tracker.init(frame, box)
    assert [tracker.update(frame).keyframe for _ in range(5)] == [False] * 4 + [True]
    adaptive = tracker.tracker
    before = copy.deepcopy(vars(adaptive.appearance))
    gone = [tracker.update(np.full_like(frame, 90)) for _ in range(12)]
    assert all(estimate.lost and estimate.score < 0.5 for estimate in gone)
    for name, value in vars(adaptive.appearance).items():
        np.testing.assert_array_equal(value, before[name])
    shift = 60 - round(box.x)
    *_, last = (tracker.update(np.roll(frame, shift, 1)) for _ in range(30))
    assert not last.lost and overlap(last.box, box._replace(x=60)) > 0.6
