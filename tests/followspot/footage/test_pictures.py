from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from followspot.footage.colour import BT601, BT709, BT2020, HLG, PQ, Colour
from followspot.footage.decoding import Decoded
from followspot.footage.geometry import Orientation
from followspot.footage.pictures import Converter, planes_of
from followspot.footage.video import Video
from followspot.tracking.crops import crop
from followspot.tracking.frames import as_rgb
from tests.films import NO_B_FRAMES, X264, card, joined, write

# Each takes the stored picture to the one that ISO 14496-12 says is shown.
MATRICES = {
    (1, 0, 0, 1): lambda image: image,
    (-1, 0, 0, 1): np.fliplr,
    (1, 0, 0, -1): np.flipud,
    (-1, 0, 0, -1): lambda image: np.rot90(image, 2),
    (0, 1, -1, 0): lambda image: np.rot90(image, -1),
    (0, -1, 1, 0): np.rot90,
    (0, 1, 1, 0): lambda image: image.swapaxes(0, 1),
    (0, -1, -1, 0): lambda image: np.rot90(image, 2).swapaxes(0, 1),
}
NOISE = np.random.default_rng(0).integers(0, 256, (222, 350, 3), np.uint8)
VIEWS = st.tuples(st.floats(-50, 400), st.floats(-50, 400), st.floats(0.2, 4))


def disc(width, height, x=None, aspect=1.0):
    image = np.full((height, round(width * aspect), 3), 60, np.uint8)
    centre = (image.shape[1] // 2 if x is None else x, height // 2)
    return cv2.resize(cv2.circle(image, centre, 20, (230,) * 3, -1), (width, height))


def flat(width, height, values, pixels="yuv420p"):
    frame = av.VideoFrame(width, height, pixels)
    kind = np.uint16 if "10" in pixels else np.uint8
    for plane, value in zip(planes_of(frame, kind), values, strict=True):
        plane[:] = value
    return frame


@pytest.mark.parametrize("entries", MATRICES)
def test_each_display_matrix_is_applied(clip, tmp_path, entries):
    a, b, c, d = (entry << 16 for entry in entries)
    path = write(tmp_path / "a.mp4", [clip[0][0]], matrix=[a, b, 0, c, d, 0, 0, 0, 1 << 30])
    (frame,) = Video(path)
    assert np.abs(frame.image.astype(int) - MATRICES[entries](clip[0][0])).mean() < 4


@given(
    st.builds(Orientation, st.booleans(), st.booleans(), st.booleans()),
    st.sampled_from(["yuv420p", "yuvj422p", "yuv444p", "yuv420p10le", "nv12"]),
    st.sampled_from([Colour(), Colour(BT601), Colour(BT2020, 1, BT2020, HLG)]),
    st.lists(VIEWS, min_size=1, max_size=4),
)
def test_a_lazy_frame_gives_exactly_the_whole_frames_crops(orientation, pixels, colour, views):
    stored = av.VideoFrame.from_ndarray(NOISE, "rgb24").reformat(format=pixels)
    colour.tag(stored)
    converter = Converter(Decoded(stored), "noise")
    rgb = orientation.show(converter.picture(Decoded(stored)).whole())
    converter.orientation = orientation
    bgr, mirrored = np.ascontiguousarray(rgb[..., ::-1]), np.ascontiguousarray(rgb[:, ::-1])
    decoded = converter.picture(Decoded(stored))
    for lazy in (decoded, as_rgb(bgr, bgr=True), as_rgb(bgr[..., ::-1]), as_rgb(mirrored[:, ::-1])):
        lazy.pixels[:] = 7
        for x, y, zoom in views:
            ours, expected = (crop(f, np.array([x, y]), zoom, 32, (1, 2, 3)) for f in (lazy, rgb))
            assert np.array_equal(ours, expected)


@pytest.mark.parametrize(("size", "aspect"), [((96, 160), 1), ((160, 96), 0.75), ((80, 96), 2)])
def test_a_disc_stays_round_when_the_frame_changes_shape(tmp_path, size, aspect):
    first = write(tmp_path / "1.h264", [disc(160, 96)] * 18)
    images = [disc(*size, aspect=aspect)] * 18
    second = write(tmp_path / "2.h264", images, sample_aspect_ratio=Fraction(aspect))
    footage = Video(joined(tmp_path / "a.h264", first, second))
    for frame in [footage.frame_at(27), *footage]:
        _, _, width, height = cv2.boundingRect(np.uint8(frame.image[..., 0] > 150))
        assert frame.image.shape == (96, 160, 3) and abs(width - height) <= 2
        assert (frame.image[48, 2, 0] == 0) == (frame.number >= 18 and aspect != 2)


def test_interlaced_video_has_no_combs(tmp_path):
    fields = [disc(160, 96, 30 + 6 * number) for number in range(16)]
    for top, bottom in zip(fields[::2], fields[1::2], strict=True):
        top[1::2] = bottom[1::2]
    options = X264 | {"flags": "+ildct+ilme"}
    path = write(tmp_path / "a.ts", fields[::2], options=options, sample_aspect_ratio=Fraction(2))
    frames = list(Video(path))
    assert len(frames) == 8 and frames[4].image.shape == (96, 320, 3)
    left_edge = (frames[4].image[40:56, :, 0] > 150).argmax(1)
    assert np.abs(np.diff(left_edge)).max() <= 3  # the fields are 12 px apart


@pytest.mark.parametrize(
    ("size", "red"), [((1280, 16), (63, 102, 240)), ((640, 16), (81, 90, 240))]
)
def test_untagged_video_is_bt709_if_it_is_hd_and_else_bt601(tmp_path, size, red):
    (frame,) = Video(write(tmp_path / "a.mp4", [flat(*size, red)]))
    assert frame.image[8, 8].tolist() == pytest.approx([255, 0, 0], abs=4)


@pytest.mark.parametrize(("transfer", "grey", "white"), [(HLG, 0.38, 0.75), (PQ, 0.38, 0.58)])
def test_hdr_is_tone_mapped(tmp_path, transfer, grey, white):
    """BT.2408 gives the signals of an 18% grey card and of white paper."""
    signals = [0, grey, white, 0.97]
    frames = [flat(64, 64, (64 + round(876 * s), 512, 512), "yuv420p10le") for s in signals]
    tags = {"colorspace": BT2020, "color_primaries": BT2020, "color_trc": transfer}
    path = write(tmp_path / "a.mp4", frames, options=NO_B_FRAMES, pix_fmt="yuv420p10le", **tags)
    shown = [frame.image[8, 8].mean() for frame in Video(path)]
    assert shown == pytest.approx([0, 110, 226, 252], abs=7)


@pytest.mark.parametrize("field", Colour._fields)
def test_any_colour_tag_gives_a_picture(field):
    for code in range(3 if field == "range" else 23):
        stored = flat(32, 32, (126, 128, 128))
        Colour(BT709)._replace(**{field: code}).tag(stored)
        assert (
            80 < Converter(Decoded(stored), "grey").picture(Decoded(stored)).whole().mean() < 190
        ), code


def test_16_bit_grey_video_has_one_range_from_all_over_it(tmp_path):
    values = [np.uint16(card(5)[..., 0] * (1 + number / 20) + 7700) for number in range(21)]
    frames = [av.VideoFrame.from_ndarray(image, "gray16le") for image in values]
    path = write(tmp_path / "a.mkv", frames, "ffv1", {"g": "1"}, pix_fmt="gray16le")
    brightest = [int(frame.image.max()) for frame in Video(path)]
    assert brightest == sorted(brightest) and 100 < brightest[0] < 150 and brightest[-1] == 255
    assert Video(path).frame_at(9).image.max() == brightest[9]


def test_a_view_of_a_frame_keeps_its_pixels_while_later_frames_reuse_memory(tmp_path):
    corners = [frame.image[:8, :8] for frame in Video(write(tmp_path / "a.mp4", 12))]
    assert [corner.mean() > 125 for corner in corners] == [False, True] * 6
