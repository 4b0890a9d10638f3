import numpy as np
import pytest

import followspot
from followspot.tracking.group import MAX_TARGETS
from tests.followspot.test_trackers import follow

OTHERS = [(20, 20, 50, 40), (200, 150, 60, 60)]


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_each_target_gets_the_boxes_that_it_would_get_alone(clip, backend):
    frames, boxes = [frame for frame, _ in clip[:8]], [clip[0][1], *OTHERS]
    group = followspot.load_group(backend=backend)
    together = [group.update(frames[0], dict(enumerate(boxes))), *map(group.update, frames[1:])]
    for target, box in enumerate(boxes):
        alone = follow(followspot.load(backend=backend), frames, box)
        expected = [estimate.box for estimate in alone]
        np.testing.assert_allclose([each[target].box for each in together], expected, atol=0.3)


def test_a_bad_box_or_too_many_change_nothing(clip):
    group, frame = followspot.load_group(), clip[0][0]
    with pytest.raises(ValueError, match=f"limit is {MAX_TARGETS}"):
        group.update(frame, dict.fromkeys(range(MAX_TARGETS + 1), OTHERS[0]))
    with pytest.raises(ValueError, match="empty"):
        group.update(frame, {0: OTHERS[0], 1: (1, 1, 0, 0)})
    assert group.update(frame) == {}
