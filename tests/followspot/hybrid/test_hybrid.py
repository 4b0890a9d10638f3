"""The default tracker on drawn scenes, each of which is hard in one way."""

import copy
import pickle
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import followspot
from followspot.boxes import Box, overlap
from followspot.hybrid.trust import State
from followspot.synthetic import aquarium

GREY = 150


def scene(*figures, width=400, height=240):
    """Each figure is x, y and its colour."""
    noise = np.random.default_rng(0).normal(GREY, 6, (height // 8, width // 8))
    frame = np.dstack([cv2.resize(noise, (width, height)).astype(np.uint8)] * 3)
    for x, y, colour in figures:
        centre = np.array([x, y], int)
        cv2.ellipse(frame, centre, (9, 16), 0, 0, 360, colour, -1, cv2.LINE_AA)
        cv2.circle(frame, centre - [0, 8], 4, (240, 220, 190), -1, cv2.LINE_AA)
    return frame


def box_at(x, y):
    return Box.around((x, y), (19, 33))


def views_of(tracker, monkeypatch):
    engine, calls = tracker.tracker.tracker.engine, []
    run = engine.run
    monkeypatch.setattr(engine, "run", lambda *inputs: calls.append(inputs[0]) or run(*inputs))
    return calls


@pytest.mark.parametrize("twin_x", [160, 250])
def test_a_twin_that_was_in_view_is_never_taken_and_the_target_is_found_again(twin_x):
    red, tracker = (150, 30, 30), followspot.load()
    twin = twin_x, 120, red
    tracker.init(scene((80, 120, red), twin), box_at(80, 120))
    for x in range(81, 90):
        assert not tracker.update(scene((x, 120, red), twin)).lost
    assert all(tracker.update(scene(twin)).lost for _ in range(30))
    *_, last = (tracker.update(scene((95, 125, red), twin)) for _ in range(15))
    assert not last.lost and overlap(last.box, box_at(95, 125)) > 0.5


def test_nothing_is_learnt_while_lost_or_until_a_find_is_confirmed():
    (frame, box), tracker = next(aquarium(1, 960, 360)), followspot.load()
    tracker.init(frame, box)
    assert [tracker.update(frame).keyframe for _ in range(5)] == [False] * 4 + [True]
    identity = tracker.tracker
    before = identity.appearance.head.rows.copy()
    gone = [tracker.update(np.full_like(frame, 90)) for _ in range(12)]
    assert all(estimate.lost and estimate.score < 0.5 for estimate in gone)
    moved, states = np.roll(frame, 60 - round(box.x), 1), []
    while State.FOLLOWING not in states and len(states) < 60:
        np.testing.assert_array_equal(identity.appearance.head.rows, before)
        last = tracker.update(moved)
        states.append(identity.trust.state)
    assert states.count(State.CONFIRMING) >= 10
    assert not last.lost and overlap(last.box, box._replace(x=60)) > 0.6


def test_a_small_object_that_moves_twice_its_size_a_frame_is_followed():
    def frame(n):
        return cv2.circle(
            scene(width=640), (40 + 22 * n, 100 + n), 5, (20, 20, 20), -1, cv2.LINE_AA
        )

    tracker = followspot.load()
    tracker.init(frame(0), (35, 95, 11, 11))
    estimates = [tracker.update(frame(n)) for n in range(1, 25)]
    errors = [abs(estimate.box.x - 35 - 22 * n) for n, estimate in enumerate(estimates, 1)]
    assert max(errors[2:]) < 6 and not any(estimate.lost for estimate in estimates[12:])


def test_a_lost_frame_costs_few_views_even_in_4k_and_the_far_corner_is_reached(monkeypatch):
    blue, tracker, size = (30, 40, 160), followspot.load(), {"width": 3840, "height": 2160}
    tracker.init(scene((200, 200, blue), **size), box_at(200, 200))
    calls, empty, far = (
        views_of(tracker, monkeypatch),
        scene(**size),
        scene((900, 700, blue), **size),
    )
    tracker.update(empty)
    calls.clear()
    assert all(tracker.update(empty).lost for _ in range(10)) and len(calls) <= 30
    calls.clear()
    assert all(tracker.update(empty).lost for _ in range(10)) and len(calls) <= 25
    *_, last = (tracker.update(far) for _ in range(50))
    assert overlap(last.box, box_at(900, 700)) > 0.5


@pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda tracker: pickle.loads(pickle.dumps(tracker))]
)
@pytest.mark.parametrize("name", ["hybrid", "asrf-lite"])
def test_a_copy_goes_on_as_the_original_does(clip, clone, name):
    tracker = clone(followspot.load(name))
    tracker.init(*clip[0])
    frames = [clip[1][0], clip[2][0] * 0, *(frame for frame, _ in clip[3:12])]
    for frame in frames[:3]:
        tracker.update(frame)
    twin = clone(tracker)
    assert list(map(twin.update, frames[3:])) == list(map(tracker.update, frames[3:]))


def test_what_looks_like_another_target_of_the_group_is_foreign():
    group, places = followspot.load_group(), {1: 100, 2: 130}
    frame = scene((100, 120, (150, 30, 30)), (130, 120, (30, 40, 160)))
    group.update(frame, {target: box_at(x, 120) for target, x in places.items()})
    group.update(frame)
    for target, tracker in group.trackers.items():
        appearance = tracker.tracker.appearance
        for other in places:
            seen = SimpleNamespace(description=group.trackers[other].looks[0])
            assert appearance.is_foreign(seen) == (other != target)
