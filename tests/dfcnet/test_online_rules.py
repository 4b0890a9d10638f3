"""MDNet's rules for searching, storing and learning, on a network that costs nothing."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from dfcnet.head import Head
from dfcnet.tracker import MdnetTracker
from followspot.boxes import Box
from followspot.presets.preset import Preset
from followspot.tracking.crops import CropGeometry


@pytest.fixture
def tracker(clip):
    torch.manual_seed(0)
    engine = SimpleNamespace(
        network=SimpleNamespace(head=Head(27, 8, 0)),
        geometry=CropGeometry(),
        run=lambda graph, crops: [crops[:, 20::33, 20::33].reshape(-1, 27) / np.float32(255)],
    )
    quick = {"first_negatives": 200, "first_steps": 1, "candidates": 10, "mined": 96}
    tracker = MdnetTracker(engine, **Preset.find("mdnet").init_args | quick)
    tracker.init(*clip[0])
    tracker.updates = []
    tracker.head.learn = lambda positives, negatives, steps, newest=None: tracker.updates.append(
        (tracker.frames, newest)
    )
    return tracker


def step(tracker, clip, logit):
    tracker.logits = lambda features: torch.full((len(features),), logit)
    return tracker.update(clip[0][0])


def test_a_failure_widens_the_search_stores_nothing_and_learns_from_recent_frames(tracker, clip):
    stored, shifts = (tracker.positives.count, tracker.negatives.count), []
    for _ in range(11):
        assert step(tracker, clip, -1.0).lost
        shifts.append(tracker.shift)
    assert shifts == pytest.approx(np.minimum(0.6 * 1.1 ** np.arange(1, 12), 1.5))
    assert (tracker.positives.count, tracker.negatives.count) == stored
    assert tracker.updates == [(frame, 30 * 50) for frame in range(1, 12)]
    assert not step(tracker, clip, 1.0).lost and tracker.shift == 0.6


def test_a_success_stores_samples_and_every_tenth_learns_from_all_of_them(tracker, clip):
    for _ in range(11):
        step(tracker, clip, 1.0)
    assert (tracker.positives.count, tracker.negatives.count) == (500 + 11 * 50, 200 + 11 * 200)
    assert tracker.updates == [(10, None)]


def test_an_update_that_falls_between_keyframes_is_made_on_the_next(tracker, clip):
    for _ in range(8):
        tracker.skip()
        tracker.skip()
        step(tracker, clip, 1.0)
    assert tracker.updates == [(12, None), (21, None)]


def test_regression_changes_the_reported_box_of_a_success_and_never_the_state(tracker, clip):
    tracker.regressor = lambda features, boxes: boxes + np.array([7, 0, 0, 0])
    assert step(tracker, clip, 1.0).box.x == pytest.approx(tracker.target.box.x + 7)
    assert step(tracker, clip, -1.0).box == tracker.target.box


def test_flow_moves_the_state_as_it_moves_the_reported_box(tracker, clip):
    tracker.regressor = lambda features, boxes: boxes * np.array([1, 1, 1.5, 1])
    reported, state = step(tracker, clip, 1.0).box, tracker.target.box
    for shift, growth in ((2, 1.1), (5, 1.2)):
        tracker.relocate(Box.around(reported.centre + shift, reported.size * growth))
    assert tracker.target.box == pytest.approx(Box.around(state.centre + 5, state.size * 1.2))


def test_regression_learns_from_boxes_that_are_larger_than_the_target(tracker):
    seen, features = [], tracker.features
    tracker.features = lambda boxes: seen.append(boxes) or features(boxes)
    tracker.fit_regressors()
    assert seen[0][:, 2:].prod(1).min() > 0.95 * tracker.target.size.prod()
