import cv2
import numpy as np
import pytest
import torch
from torchvision.models.optical_flow import raft_small

import followspot
from dfcnet.flow import make_flow
from dfcnet.schedule import KeyframeTracker
from followspot import Box
from followspot.motion.flow import DenseFlow, Patch
from followspot.motion.propagation import Propagator
from tests.followspot.test_trackers import QUICK_MDNET, follow
from tests.miniatures import Scripted

BOX = Box(120, 90, 60, 50)


def keyframes(clip, scores, **options):
    tracker = KeyframeTracker(Scripted([BOX] * 12, scores), **options)
    return [n for n, e in enumerate(follow(tracker, [clip[0][0]] * 10, BOX), 1) if e.keyframe]


@pytest.mark.parametrize(
    ("scores", "options", "expected"),
    [
        ([20] * 10, {}, [1, 4, 7, 10]),
        ([20] * 10, {"keyframe_interval": 1}, list(range(1, 11))),
        ([20] * 10, {"keyframe_interval": 4}, [1, 5, 9]),
        ([20, 10, 11, 3, 3, 3, 20], {}, [1, 4, 5, 7, 8, 9, 10]),
        ([-50] * 10, {"score_threshold": -np.inf}, [1, 4, 7, 10]),
    ],
)
def test_algorithm_1(clip, scores, options, expected):
    assert keyframes(clip, scores, **options) == expected


def test_above_every_score_dfcnet_is_mdnet(clip):
    frames = [frame for frame, _ in clip[:4]]
    trackers = (
        followspot.load("mdnet", **QUICK_MDNET),
        followspot.load("dfcnet", score_threshold=1e6, min_similarity=None, **QUICK_MDNET),
    )
    mdnet, dfcnet = (follow(tracker, frames, clip[0][1]) for tracker in trackers)
    assert mdnet == dfcnet


def test_flow_carries_the_box_and_the_wrapped_tracker_between_keyframes(clip):
    inner = followspot.load("asrf-lite")
    tracker = KeyframeTracker(inner, keyframe_interval=9, score_threshold=-np.inf)
    buffer = clip[0][0].copy()
    tracker.init(buffer, BOX)
    for step in (1, 2, 3):
        buffer[:] = np.roll(clip[0][0], (-2 * step, 4 * step), (0, 1))
        estimate = tracker.update(buffer)
    assert estimate.box == pytest.approx((132, 84, 60, 50), abs=1) and not estimate.keyframe
    assert inner.target.box == pytest.approx(estimate.box)


def test_checked_flow_forces_a_keyframe_at_a_cut(clip):
    frames = [clip[0][0], clip[0][0], clip[0][0][::-1, ::-1] // 2]
    for least, expected in ((None, False), (0.8, True)):
        tracker = KeyframeTracker(Scripted([BOX] * 3, [20] * 3), min_similarity=least)
        assert [e.keyframe for e in follow(tracker, frames, clip[0][1])] == [True, False, expected]


def test_even_unchecked_flow_makes_a_black_frame_a_keyframe(clip):
    tracker = KeyframeTracker(Scripted([BOX] * 2, [20] * 2))
    assert follow(tracker, [clip[0][0], clip[0][0] * 0], clip[0][1])[1].keyframe


class Given(DenseFlow):
    def __init__(self, motion):
        self.motion = motion

    def field(self, before, after):
        return self.motion


@pytest.mark.parametrize(("flow", "points"), [("dis", 100), ("lk", 9)])
def test_flow_carries_a_box_with_the_picture(clip, flow, points):
    frame, box = clip[0]
    propagator = Propagator(make_flow(flow, 64, None, "cpu"), 64, points, 0.9, 0.4)
    propagator.start(frame, box)
    moved = propagator.carry(np.roll(frame, (-3, 5), (0, 1)))
    assert moved == pytest.approx((box.x + 5, box.y - 3, box.w, box.h), abs=0.5)


def test_dfcnets_flow_follows_a_jump_of_half_the_box(clip):
    frame, box = clip[0]
    tracker = followspot.load("dfcnet", score_threshold=-np.inf, **QUICK_MDNET)
    jump = round((box.w + box.h) / 4)
    moved = follow(tracker, [frame, np.roll(frame, jump, 1)], box)[1]
    assert not moved.keyframe
    assert moved.box == pytest.approx(box._replace(x=box.x + jump), abs=2)


@pytest.mark.parametrize(("keep_ratio", "moved"), [(0.9, 0), (1, 5)])
def test_outliers_are_dropped(clip, keep_ratio, moved):
    field = np.zeros((100, 100, 2), np.float32)
    field[:30] = 50, 0  # the top row of the 10 x 10 points
    propagator = Propagator(Given(field), 100, 100, keep_ratio, 0)
    propagator.remember(clip[0][0], Box(100, 100, 50, 50))
    assert propagator.carry(clip[0][0]) == pytest.approx((100 + moved, 100, 50, 50), abs=1e-4)


def test_the_adaptive_ratio_blends_the_size(clip):
    field = 0.1 * (np.dstack(np.meshgrid(*[np.arange(100)] * 2)).astype(np.float32) - 49.5)
    propagator = Propagator(Given(field), 100, 100, 1, 0.4)
    propagator.remember(clip[0][0], Box(100, 100, 50, 50))
    assert propagator.carry(clip[0][0]) == pytest.approx((99, 99, 52, 52), abs=0.01)


def test_raft_runs_the_weights_in_a_file(clip, tmp_path):
    torch.manual_seed(0)
    network = raft_small().eval()
    torch.save(network.state_dict(), tmp_path / "raft.pth")
    patches = [cv2.resize(frame, (128, 128)) for frame, _ in clip[:2]]
    field = make_flow("raft", 128, str(tmp_path / "raft.pth"), "cpu").field(*map(Patch.of, patches))
    with torch.no_grad():
        expected = network(*(torch.tensor(p).permute(2, 0, 1)[None] / 127.5 - 1 for p in patches))[
            -1
        ][0]
    np.testing.assert_allclose(field, expected.permute(1, 2, 0), atol=0.01)
    torch.save({}, tmp_path / "raft.pth")
    with pytest.raises(ValueError, match="RAFT's weights"):
        make_flow("raft", 128, str(tmp_path / "raft.pth"), "cpu")


def test_flownet2_runs_the_weights_in_a_file(clip, tmp_path):
    torch.manual_seed(0)
    network = pytest.importorskip("ptlflow").get_model("flownet2").eval()
    torch.save({"state_dict": network.state_dict()}, tmp_path / "flownet2.ckpt")
    patches = [cv2.resize(frame, (128, 128)) for frame, _ in clip[:2]]
    field = make_flow("flownet2", 128, str(tmp_path / "flownet2.ckpt"), "cpu").field(
        *map(Patch.of, patches)
    )
    from ptlflow.utils.io_adapter import IOAdapter

    inputs = IOAdapter(network, (128, 128)).prepare_inputs([p[..., ::-1].copy() for p in patches])
    with torch.no_grad():
        expected = network(inputs)["flows"][0, 0]
    np.testing.assert_allclose(field, expected.permute(1, 2, 0), atol=0.01)
