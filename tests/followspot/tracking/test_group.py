import multiprocessing
import pickle

import numpy as np
import pytest

import followspot
from followspot import Box
from followspot.boxes import overlap
from followspot.tracking.group import MAX_TARGETS, Group
from tests.followspot.hybrid.test_hybrid import box_at, scene
from tests.miniatures import Scripted

OTHERS = [(20, 20, 50, 40), (200, 150, 60, 60)]
A, B = map(Box._make, OTHERS)


def follow(tracker, frames, box):
    return [tracker.init(frames[0], box), *map(tracker.update, frames[1:])]


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_targets_that_never_meet_get_the_boxes_that_they_would_get_alone(clip, backend):
    frames, boxes = [frame for frame, _ in clip[:5]], [clip[0][1], *OTHERS]
    group = followspot.load_group("asrf-lite", backend=backend)
    together = [group.update(frames[0], dict(enumerate(boxes))), *map(group.update, frames[1:])]
    for target, box in enumerate(boxes):
        alone = follow(followspot.load("asrf-lite", backend=backend), frames, box)
        expected = [estimate.box for estimate in alone]
        np.testing.assert_allclose([each[target].box for each in together], expected, atol=0.3)


@pytest.mark.parametrize(
    ("starts", "scores", "known", "lost"),
    [
        ([A, B], [5, 9], None, [True, False]),
        ([A, B], [9, 5], None, [False, True]),
        ([A, A], [9, 5], None, [False, False]),  # the user gave one object twice
        ([A, B], [9, 5], [A], [True, True]),
    ],
)
def test_of_two_on_one_object_the_worse_fit_is_lost(clip, starts, scores, known, lost):
    trackers = iter([Scripted([A] * 2, [score] * 2) for score in scores])
    group = Group(lambda: next(trackers), 1)
    group.update(clip[0][0], dict(enumerate(starts)))
    estimates = group.update(clip[0][0], known=known).values()
    assert [each.lost for each in estimates] == lost
    assert all(each.score < 0.5 for each in estimates if each.lost)


def test_a_hidden_target_leaves_its_neighbour_alone():
    red, group = (150, 30, 30), followspot.load_group(first_views=0)
    both, one = scene((100, 120, red), (135, 120, red)), scene((135, 120, red))
    group.update(both, {0: box_at(100, 120), 1: box_at(135, 120)})
    for _ in range(25):
        hidden, other = group.update(one).values()
        assert hidden.lost and not other.lost and overlap(other.box, box_at(135, 120)) > 0.6


@pytest.mark.filterwarnings("ignore:.*fork.*")
@pytest.mark.parametrize("threads", [None, 2])
def test_a_group_works_after_a_fork_and_a_pickle(clip, threads):
    group = followspot.load_group(threads=threads, keyframe_interval=1)
    group.threads = 2
    group.update(clip[0][0], dict(enumerate(OTHERS)))
    group.update(clip[1][0])
    context = multiprocessing.get_context("fork")
    answers = context.Queue()
    child = context.Process(target=lambda: answers.put(group.update(clip[2][0])), daemon=True)
    child.start()
    twin = pickle.loads(pickle.dumps(group))
    assert answers.get(timeout=60) == twin.update(clip[2][0]) == group.update(clip[2][0])


def test_a_bad_box_or_too_many_change_nothing(clip):
    group, frame = followspot.load_group(), clip[0][0]
    with pytest.raises(ValueError, match=f"limit is {MAX_TARGETS}"):
        group.update(frame, dict.fromkeys(range(MAX_TARGETS + 1), OTHERS[0]))
    with pytest.raises(ValueError, match="empty"):
        group.update(frame, {0: OTHERS[0], 1: (1, 1, 0, 0)})
    assert group.update(frame) == {}
