import os
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

import followspot
from followspot.adapters import Got10kTracker, OpenCvTracker
from tests.followspot.test_trackers import boxes_on
from tests.miniatures import write_frames


@pytest.fixture
def expected(clip):
    return boxes_on(clip[:8], followspot.load())


@pytest.fixture
def files(clip, tmp_path):
    write_frames(tmp_path, clip[:8], "{}.png")
    return [str(tmp_path / f"{number}.png") for number in range(1, 9)]


def test_opencvs_interface_takes_bgr_and_says_when_it_is_lost(clip, expected):
    first, *frames = (np.ascontiguousarray(frame[..., ::-1]) for frame, _ in clip[:8])
    tracker = OpenCvTracker()
    tracker.init(first, tuple(map(int, clip[0][1])))
    found, boxes = zip(*map(tracker.update, frames), strict=True)
    assert all(found) and np.array_equal(boxes, expected[1:].round())
    assert {type(value) for value in boxes[0]} == {int}
    assert tracker.update(first * 0)[0] is False and tracker.getTrackingScore() < 0.5


def test_got10ks_interface(clip, files, expected):
    tracker = Got10kTracker()
    boxes, seconds = tracker.track(files, np.array(clip[0][1]))
    assert np.array_equal(boxes, expected) and seconds.min() > 0 and tracker.is_deterministic
    tracker.init(PIL.Image.open(files[0]), clip[0][1])
    assert np.array_equal(tracker.update(PIL.Image.open(files[1])), expected[1])


def test_the_vot_toolkits_client_gets_the_same_boxes(clip, files, expected):
    trax = pytest.importorskip("trax")
    from trax.client import Client

    command, pipes = [sys.executable, "-m", "followspot", "trax"], subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipes, stdout=pipes, env=os.environ | {"TRAX": "1"}
    ) as ours:
        client = Client((ours.stdin.fileno(), ours.stdout.fileno()), log=lambda text: None)
        first, *images = ({"color": trax.FileImage.create(file)} for file in files)
        client.initialize(first, [(trax.Rectangle.create(*clip[0][1]), {})], {})
        boxes = [client.frame(image, {}, [])[0][0][0].bounds() for image in images]
        client.quit()
    np.testing.assert_allclose(boxes, expected[1:], atol=0.01)
