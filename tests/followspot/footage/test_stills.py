import struct

import cv2
import numpy as np
import PIL.Image
import pytest

from followspot.errors import InputError
from followspot.footage import stills
from followspot.footage.names import image_names
from followspot.footage.opening import open_footage
from followspot.footage.source import Moment
from tests.films import card, number_on


def folder_of(folder, images, suffix="png"):
    for number, image in enumerate(images):
        cv2.imwrite(str(folder / f"{number}.{suffix}"), image)
    return folder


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


@pytest.mark.parametrize(
    "stems",
    ["9.96 10.0 10.04 10.16 10.2", "9.96 10 10.04 10.16 10.2", "1.09 1.10 2.01", "1.1 1.2 2.1"],
)
def test_names_with_decimals_play_in_order(tmp_path, stems):
    names = [f"{stem}.jpg" for stem in stems.split()]
    for name in names:
        (tmp_path / name).touch()
    assert image_names(tmp_path) == names


def test_names_that_may_be_times_or_counts_are_refused(tmp_path):
    for name in ("10.16.jpg", "10.2.jpg"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=r"no clear order.*10.2.jpg and 10.16.jpg"):
        open_footage(tmp_path)


def test_a_folder_seeks_at_a_rate_that_is_given_or_told(tmp_path):
    footage = open_footage(folder_of(tmp_path, map(card, range(12))), fps=10)
    assert [(f.number, f.time) for f in footage.ahead(Moment(seconds=0.95))] == [(10, 1), (11, 1.1)]
    assert [number_on(frame.image) for frame in footage.backwards(4, 2)] == [4, 3, 2]
    assert not footage.notes and "assume 30 frames" in open_footage(tmp_path).notes[0]


@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
@pytest.mark.parametrize("kept", [0, 0.8])
def test_a_damaged_image_is_reported_and_the_last_good_one_stands_in(tmp_path, suffix, kept):
    noise = np.random.default_rng(0).integers(0, 40, (64, 128, 3), np.uint8)
    folder_of(tmp_path, [card(number) + noise for number in range(6)], suffix)
    for path in (tmp_path / f"{number}.{suffix}" for number in (0, 3, 4)):
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    footage = open_footage(tmp_path, 30)
    assert [number_on(frame.image) for frame in footage] == [1, 1, 2, 2, 2, 5]
    assert footage.notes == [f"3 frames are damaged: 0, 3-4. The first is {tmp_path}/0.{suffix}."]


def test_an_image_of_another_shape_gets_bars(tmp_path):
    _, second = open_footage(folder_of(tmp_path, [card(0), np.full((32, 16), 200, np.uint8)]))
    assert second.image.shape == (64, 128, 3)
    assert np.flatnonzero(second.image[30, :, 0]).tolist() == list(range(48, 80))


@pytest.mark.parametrize("suffix", ["bmp", "tif"])
def test_a_huge_later_image_is_refused_before_it_is_decoded(tmp_path, suffix, monkeypatch):
    folder_of(tmp_path, [card(0), np.zeros((3, 0x1234), np.uint8)], suffix)
    path = tmp_path / f"1.{suffix}"
    path.write_bytes(path.read_bytes().replace(*(struct.pack("<H", n) for n in (0x1234, 30000))))
    frames = iter(open_footage(tmp_path))
    next(frames)
    monkeypatch.delattr(cv2, "imdecode")
    with pytest.raises(InputError, match=f"1.{suffix} is 30000x3, and the limit"):
        next(frames)


@pytest.mark.parametrize("stacked", [False, True])
@pytest.mark.parametrize(
    ("kind", "gain", "offset"),
    [(np.uint16, 0.2, 7700), (np.int16, 1, -900), (np.float32, 1e-4, 15)],
)
def test_deep_frames_share_one_range_for_the_whole_video(tmp_path, kind, gain, offset, stacked):
    pages = [(card(n)[..., 0] * (1 + n / 20) * gain + offset).astype(kind) for n in range(1, 21)]
    for page in pages:
        page[5, 5] = 30000
    cv2.imwritemulti(str(tmp_path / "a.tif"), pages) if stacked else folder_of(
        tmp_path, pages, "tif"
    )
    source = tmp_path / "a.tif" if stacked else tmp_path
    images = [frame.image for frame in open_footage(source)]
    brightest = [int(image[20:].max()) for image in images]
    assert brightest == sorted(brightest) and 100 < brightest[0] < 160 and brightest[-1] == 255
    assert images[0].min() == 0
    assert (open_footage(source).frame_at(9).image == images[9]).all()


def test_a_tiff_of_many_pages_is_a_video(tmp_path, monkeypatch):
    monkeypatch.setattr(stills, "BATCH_PIXELS", 40_000)
    pages = [card(number) // np.uint8([4, 1, 1]) for number in range(14)]
    cv2.imwritemulti(str(tmp_path / "a.tif"), [page[..., ::-1] for page in pages])
    footage = open_footage(tmp_path / "a.tif")
    assert np.array_equal([frame.image for frame in footage], pages)
    assert np.array_equal([frame.image for frame in footage.backwards(13)], pages[::-1])


@pytest.mark.parametrize(
    ("description", "cause"),
    [
        ("images=4\nchannels=2\nframes=2", "mixes channels"),
        ("images=9\nslices=9", "states 9 images"),
    ],
)
def test_a_stack_that_is_not_one_whole_series_is_refused(tmp_path, description, cause):
    first, *rest = (PIL.Image.fromarray(card(number)) for number in range(4))
    first.save(
        tmp_path / "a.tif",
        save_all=True,
        append_images=rest,
        description=f"ImageJ=1.54\n{description}",
    )
    with pytest.raises(InputError, match=cause):
        open_footage(tmp_path / "a.tif")
