"""dfcnet-lite's regressors, and its rules for the box's size."""

import numpy as np
import pytest
import torch

import followspot
from dfcnet.lite_tracker import variations
from dfcnet.regression import OnlineRidge, Ridge
from followspot.boxes import Box


@pytest.fixture
def rows():
    generator = torch.Generator().manual_seed(0)
    return lambda *shape: torch.randn(*shape, generator=generator)


def test_a_prior_supplies_what_too_few_rows_cannot(rows):
    truth, known, unseen = rows(30, 2), rows(5, 30), rows(10, 30)
    torch.testing.assert_close(Ridge(known, known @ truth, 1, truth)(unseen), unseen @ truth)
    assert (Ridge(known, known @ truth, 1)(unseen) - unseen @ truth).abs().mean() > 1


def test_an_online_ridge_solves_for_its_first_rows_and_its_newest(rows):
    first, values, prior = rows(20, 6), rows(20, 1), rows(6, 1)
    ridge = OnlineRidge(first, values, 2, prior, room=8)
    ridge.learn(rows(8, 6), 100 * rows(8, 1))  # to be forgotten
    newest, new_values = rows(8, 6), rows(8, 1)
    for _ in range(10):
        ridge.learn(newest, new_values)
    known = torch.cat([first, newest]) - first.mean(0)
    wanted = torch.cat([values, new_values]) - values.mean()
    weights = torch.linalg.solve(known.T @ known + 2 * torch.eye(6), known.T @ wanted + 2 * prior)
    torch.testing.assert_close(ridge(newest), known[20:] @ weights + values.mean())


def test_variations_leave_the_box_at_the_centre():
    view = np.zeros((96, 96, 3), np.uint8)
    view[38:58, 28:68] = 255
    for varied in variations(view):
        np.testing.assert_allclose(np.argwhere(varied[..., 0] > 127).mean(0), 47.5, atol=0.1)


@pytest.fixture
def tracker(clip):
    tracker = followspot.load("dfcnet-lite", first_negatives=100, first_steps=1).tracker
    tracker.init(*clip[0])
    return tracker


def test_a_doubtful_find_moves_the_box_and_does_not_resize_it(tracker):
    before = tracker.target.box
    tracker._move_towards(Box.around(before.centre + 5, before.size / 2), logit=1)
    np.testing.assert_allclose(tracker.target.box, np.add(before, [5, 5, 0, 0]))


def test_a_steady_error_of_shape_stays_bounded_and_growth_does_not(tracker):
    first = tracker.target.size
    for _ in range(100):
        box = tracker.target.box
        tracker._move_towards(Box.around(box.centre, box.size * [1.05, 0.99]), logit=8)
    wider, taller = tracker.target.size / first
    assert 1.1 < wider / taller < 1.2
    assert taller > 1.5
