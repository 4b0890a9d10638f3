import numpy as np
import pytest

import followspot
from followspot.tracking.levels import Levels


def sky(level=7700):
    return np.random.default_rng(0).normal(level, 3, (200, 300)).astype(np.uint16)


def test_hot_pixels_dead_rows_blank_frames_and_a_flash_do_not_widen_the_range():
    faulty = sky()
    faulty[50, 50], faulty[:6] = 60000, 0
    levels = Levels.of([np.zeros_like(faulty), sky(30000), *[faulty] * 7])
    assert 7690 <= levels.black < levels.white <= 7710


def test_a_tiny_warm_target_keeps_its_shades():
    frame = sky()
    frame[50:55, 50:55] = 7715
    shown = Levels.of([frame]).apply(frame)
    assert shown[52, 52] == 255 and np.percentile(shown, 99) < 200


def test_what_is_not_a_number_becomes_black():
    frame = sky().astype(np.float32)
    frame[:20], frame[100, 100] = np.nan, np.inf
    shown = Levels.of([frame]).apply(frame)
    assert not shown[:20].any() and shown[100, 100] == 255 and shown[20:].std() > 30


def test_the_api_scales_16_bit_frames_by_the_first(clip):
    frames = [image[..., 1].astype(np.uint16) + 7700 for image, _ in clip[:6]]
    levels, (deep, plain) = Levels.of(frames[:1]), (followspot.load(), followspot.load())
    group = followspot.load_group()
    deep.init(frames[0], clip[0][1])
    plain.init(levels.apply(frames[0]), clip[0][1])
    group.update(frames[0], {0: clip[0][1]})
    for frame in frames[1:]:
        expected = plain.update(levels.apply(frame))
        assert deep.update(frame) == expected
        assert tuple(group.update(frame)[0].box) == pytest.approx(tuple(expected.box), abs=0.5)
    with pytest.raises(followspot.InputError, match="only follow a 16-bit"):
        plain.update(frames[0])
