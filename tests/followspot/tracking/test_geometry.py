import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from followspot.boxes import Box, overlap
from followspot.tracking.crops import CropGeometry, crop

boxes = st.builds(Box, *[st.integers(0, 20)] * 2, *[st.integers(1, 20)] * 2)


@given(boxes, boxes)
def test_overlap_counts_pixels(a, b):
    masks = np.zeros((2, 40, 40), bool)
    for mask, (x, y, w, h) in zip(masks, (a, b), strict=True):
        mask[y : y + h, x : x + w] = True
    assert overlap(a, b) == pytest.approx(masks.all(0).sum() / masks.any(0).sum())


def test_overlap_with_nothing_is_zero():
    assert overlap([[np.nan] * 4, [0, 0, 0, 0]], [0, 0, 5, 5]).tolist() == [0, 0]


@given(st.floats(30, 50), st.floats(30, 50), st.floats(1, 2))
def test_a_crop_puts_a_point_where_its_formula_says(x, y, zoom):
    image = np.zeros((80, 80, 3), np.uint8)
    image[36:44, 38:46] = 255
    view = crop(image, np.array([x, y]), zoom, 101, (0, 0, 0))[..., 0]
    centre = [np.average(np.arange(101) + 0.5, weights=view.sum(axis)) for axis in (0, 1)]
    assert centre == pytest.approx(50.5 + zoom * (np.array([42, 40]) - [x, y]), abs=0.1)


def test_a_crop_is_filled_outside_the_image():
    view = crop(np.zeros((10, 10, 3), np.uint8), np.zeros(2), 1, 10, (1, 2, 3))
    assert view[0, 0].tolist() == [1, 2, 3] and not view[5:, 5:].any()


def test_zoom_follows_siamfc_context_rule():
    assert CropGeometry().zoom(np.array([40.0, 20])) == pytest.approx(127 / np.sqrt(70 * 50))
