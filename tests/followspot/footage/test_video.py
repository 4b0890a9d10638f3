from fractions import Fraction

import av
import cv2
import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from followspot.footage.geometry import Orientation
from followspot.footage.opening import open_footage
from followspot.footage.pictures import Converter
from followspot.footage.prefetch import prefetch
from followspot.footage.video import Video
from followspot.tracking.crops import crop
from followspot.tracking.frames import as_rgb
from tests.miniatures import write_video


def test_frames_keep_their_colours_and_their_own_times(clip, tmp_path):
    times = [0, 0.02, 0.1, 0.5, 0.51]
    frames = list(Video(write_video(tmp_path / "à: b.mp4", clip[:5], times)))
    assert [frame.time for frame in frames] == pytest.approx(times, abs=1e-4)
    assert np.abs(frames[4].image.astype(int) - clip[4][0]).mean() < 4


def test_an_odd_size_is_padded(clip, tmp_path):
    path = write_video(tmp_path / "odd.mp4", [(clip[0][0][:99, :101], None)])
    assert next(iter(Video(path))).image.shape == (100, 102, 3)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_metadata_is_applied(clip, tmp_path, turns):
    stored = np.ascontiguousarray(np.rot90(clip[0][0], -turns))
    with av.open(tmp_path / "phone.mp4", "w") as container:
        stream = container.add_stream("libx264", 30, width=stored.shape[1], height=stored.shape[0])
        stream.set_display_rotation(90 * turns)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "rgb24")) + stream.encode())
    (frame,) = Video(tmp_path / "phone.mp4")
    assert np.abs(frame.image.astype(int) - clip[0][0]).mean() < 4


def test_a_folder_plays_in_number_order_without_stray_files(tmp_path):
    for number in (10, 2, 1):
        cv2.imwrite(str(tmp_path / f"f{number}.PNG"), np.full((8, 8), number, np.uint8))
    (tmp_path / "notes.txt").touch()
    (tmp_path / "._f1.png").touch()
    assert [frame.image[0, 0].tolist() for frame in open_footage(tmp_path)] == [
        [1] * 3,
        [2] * 3,
        [10] * 3,
    ]


def test_prefetch_gives_every_item_before_an_error():
    def items():
        yield from range(7)
        raise ValueError("cut")

    seen = []
    with pytest.raises(ValueError, match="cut"):
        seen.extend(prefetch(items()))
    assert seen == list(range(7))


def encode(path, image, codec="libx264", **settings):
    with av.open(path, "w") as container:
        stream = container.add_stream(
            codec, 30, width=image.shape[1], height=len(image), **settings
        )
        container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")) + stream.encode())
    return path


@pytest.mark.parametrize(
    ("codec", "pixels"),
    [("libx264", "yuv420p10le"), ("libx264", "yuv444p"), ("ffv1", "gray"), ("ffv1", "yuv420p")],
)
def test_other_pixel_formats_and_odd_sizes_give_the_same_picture(clip, tmp_path, codec, pixels):
    image = clip[0][0][:, :, [1, 1, 1]] if pixels == "gray" else clip[0][0]
    image = np.ascontiguousarray(image if "10" in pixels else image[:239, :319])
    (frame,) = Video(encode(tmp_path / "a.mkv", image, codec, pix_fmt=pixels))
    assert np.abs(frame.image.astype(int) - image).mean() < 4


def test_wide_pixels_are_stretched_as_a_player_does(clip, tmp_path):
    squeezed = cv2.resize(clip[0][0], (240, 240))
    (frame,) = Video(encode(tmp_path / "a.mp4", squeezed, sample_aspect_ratio=Fraction(4, 3)))
    assert np.abs(frame.image.astype(int) - clip[0][0]).mean() < 5


NOISE = np.random.default_rng(0).integers(0, 256, (333, 350), np.uint8)
VIEWS = st.tuples(st.floats(-50, 400), st.floats(-50, 400), st.floats(0.2, 4))


@given(st.integers(0, 3), st.sampled_from([1, 2, 9]), st.lists(VIEWS, min_size=1, max_size=4))
def test_a_lazy_frame_gives_exactly_the_whole_frames_crops(turns, colorspace, views):
    stored = av.VideoFrame.from_ndarray(NOISE, "yuv420p")
    stored.colorspace = colorspace
    rgb = np.ascontiguousarray(np.rot90(stored.to_ndarray(format="rgb24"), turns))
    bgr, mirrored = np.ascontiguousarray(rgb[..., ::-1]), np.ascontiguousarray(rgb[:, ::-1])
    converter = Converter(stored, 1, "noise")
    converter.orientation = Orientation(turns % 2 == 1, turns > 1, turns in (1, 2))
    converter.shown = converter.orientation.size(350, 222)
    decoded = converter.picture(stored)
    for lazy in (decoded, as_rgb(bgr, bgr=True), as_rgb(bgr[..., ::-1]), as_rgb(mirrored[:, ::-1])):
        lazy.pixels[:] = 7
        for x, y, zoom in views:
            ours, expected = (crop(f, np.array([x, y]), zoom, 32, (1, 2, 3)) for f in (lazy, rgb))
            assert np.array_equal(ours, expected)


def test_frames_with_exif_rotation_or_alpha_give_the_same_picture(clip, tmp_path):
    image, exif = PIL.Image.fromarray(clip[0][0]), PIL.Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(tmp_path / "1.JPG", exif=exif, quality=98)
    image.convert("RGBA").save(tmp_path / "2.png")
    image.resize((16, 12)).save(tmp_path / "0 thumbnail.jpg")
    (tmp_path / "3.png").mkdir()
    first, second = (frame.image.astype(int) for frame in open_footage(tmp_path))
    assert np.abs(first - clip[0][0]).mean() < 3 and (second == clip[0][0]).all()


@pytest.mark.parametrize(
    ("names", "cause"),
    [("1.png 2.png mask1.png mask2.png", "more than one series"), ("1.png 1.jpg", "two images")],
)
def test_an_ambiguous_folder_is_named(tmp_path, names, cause):
    for name in names.split():
        (tmp_path / name).touch()
    with pytest.raises(ValueError, match=cause):
        open_footage(tmp_path)


def test_a_frame_past_the_limit_is_refused(tmp_path):
    wide = np.zeros((2, 16386, 3), np.uint8)
    cv2.imwrite(str(tmp_path / "1.png"), wide)
    for attempt in (
        lambda: list(open_footage(tmp_path)),
        lambda: Video(encode(tmp_path / "a.mkv", wide, "ffv1")),
        lambda: as_rgb(wide),
    ):
        with pytest.raises(ValueError, match="16386x2, and the limit is 16384"):
            attempt()


def test_a_file_without_a_frame_count_says_that_it_was_cut(clip, tmp_path):
    path = write_video(tmp_path / "a.mkv", clip * 4)
    assert Video(path).shortfall([*Video(path)][-1]) is None
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    *_, last = Video(path)
    assert f"after {last.number + 1} frames" in Video(path).shortfall(last)
