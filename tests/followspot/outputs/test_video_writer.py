from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from followspot.footage.colour import BT601, BT709, BT2020, FULL, HLG, Colour
from followspot.footage.decoding import Decoded
from followspot.footage.painting import Painter
from followspot.footage.pictures import Converter, planes_of
from followspot.footage.source import BEGINNING, Moment
from followspot.footage.video import Video
from followspot.outputs.video_writer import VideoWriter
from tests.films import X264, joined, write

SPANS = st.builds(lambda a, b: slice(a, a + b), st.integers(-40, 260), st.integers(0, 90))


def render(source, path, start=BEGINNING, windows=(), paint=None):
    footage = Video(source)
    with VideoWriter(path, footage.rate, footage.sound) as writer:
        for frame in footage.frames(start):
            writer.write_frame(frame, windows, paint)
    return path


def tags_of(path):
    with av.open(path) as container:
        frame = next(container.decode(video=0))
        return frame.colorspace, max(frame.color_range, 1), frame.color_primaries, frame.color_trc


@given(st.lists(st.tuples(SPANS, SPANS), max_size=4))
def test_painting_changes_its_windows_and_leaves_what_is_far_from_them(windows):
    luma = np.random.default_rng(0).integers(16, 200, (210, 250), np.uint8)
    stored = av.VideoFrame.from_ndarray(np.vstack([luma, np.full_like(luma[::2], 128)]), "yuv420p")
    inside = np.zeros(luma.shape, bool)
    for window in windows:
        inside[tuple(slice(max(span.start, 0), max(span.stop, 0)) for span in window)] = True
    picture = Converter(Decoded(stored), "noise").picture(Decoded(stored))
    painted = Painter().painted(picture, windows, lambda image: image.__setitem__(inside, 255))
    result = planes_of(painted)[0].astype(int)
    assert (result[inside] == 235).all() and np.abs(result - luma)[~inside].max(initial=0) <= 2
    assert (planes_of(stored)[0] == luma).all() and not picture.ready
    assert windows or (result == luma).all()


@pytest.mark.parametrize(
    ("colour", "pixels", "written"),
    [
        (Colour(), "yuv420p", Colour()),
        (Colour(BT601, FULL), "yuvj422p", Colour(BT601, FULL)),
        (Colour(BT2020, 1, BT2020), "yuv420p10le", Colour(BT2020, 1, BT2020)),
        (Colour(BT2020, 1, BT2020, HLG), "yuv420p10le", Colour()),
        (Colour(2, 0, 2, 2), "yuv420p", Colour(BT601)),
    ],
)
def test_a_render_is_tagged_and_shows_the_sources_colours(clip, tmp_path, colour, pixels, written):
    frame = av.VideoFrame.from_ndarray(clip[0][0], "rgb24").reformat(format=pixels)
    colour.tag(frame)
    tags = dict(
        zip(("colorspace", "color_range", "color_primaries", "color_trc"), colour, strict=True)
    )
    turn = [0, 1 << 16, 0, -1 << 16, 0, 0, 0, 0, 1 << 30]
    source = write(tmp_path / "a.mp4", [frame], pix_fmt=pixels, matrix=turn, **tags)
    window = np.s_[40:90, 50:100]

    def paint(image):
        image[window] = 230, 40, 90

    path = render(source, tmp_path / "b.mp4", windows=[window], paint=paint)
    expected, shown = Video(source).frame_at(0).image, Video(path).frame_at(0).image.astype(int)
    paint(expected)
    assert tags_of(path) == written and np.abs(shown - expected).mean() < 4
    assert shown[64, 74].tolist() == pytest.approx([230, 40, 90], abs=5)


def test_images_are_written_as_tagged_bt709(tmp_path):
    with VideoWriter(tmp_path / "a.mp4", Fraction(25)) as writer:
        writer.write(image := np.full((32, 32, 3), (255, 0, 0), np.uint8), 0)
        image[:] = 0
    with av.open(tmp_path / "a.mp4") as container:
        values = [plane[4, 4] for plane in planes_of(next(container.decode(video=0)))]
    assert tags_of(tmp_path / "a.mp4") == (BT709, 1, BT709, BT709)
    assert values == pytest.approx([63, 102, 240], abs=1)


def flash_and_beep(path, sound="aac", delay=0):
    """Two seconds, with both at 1.4 s."""
    with av.open(path, "w") as container:
        video = container.add_stream("libx264", 25, X264, width=64, height=64)
        audio = container.add_stream(sound, 48000, layout="mono")
        for number in range(50):
            image = np.full((64, 64, 3), 250 if number == 35 else number, np.uint8)
            tone = np.sin(np.arange(1920, dtype=np.float32) / 8)[None] * (number == 35) / 2
            picture = av.VideoFrame.from_ndarray(image, "rgb24")
            samples = av.AudioFrame.from_ndarray(tone, "flt", "mono")
            picture.pts, samples.pts, samples.rate = delay + number, 1920 * (delay + number), 48000
            container.mux(video.encode(picture) + audio.encode(samples))
        container.mux(video.encode() + audio.encode())
    return path


def whole_file(name, sound="aac"):
    return lambda folder: (flash_and_beep(folder / name, sound), BEGINNING, [1.4], 2)


def from_a_later_frame(folder):
    return flash_and_beep(folder / "a.mp4"), Moment(20), [0.6], 1.2


def cut_between_keyframes(folder):
    path = flash_and_beep(folder / "a.ts")
    with av.open(path) as container:
        position = list(container.demux(video=0))[3].pos
    path.write_bytes(path.read_bytes()[position:])
    return path, BEGINNING, [1.4 - 0.48], 2 - 0.48


def three_parts(folder):
    parts = [
        flash_and_beep(folder / f"{n}.ts", delay=delay) for n, delay in enumerate([0, 0, 9000])
    ]
    return joined(folder / "a.ts", *parts), BEGINNING, [1.4, 3.4, 5.4], 6


@pytest.mark.parametrize(
    "make",
    [
        whole_file("a.mp4"),
        whole_file("a.mkv", "libopus"),
        whole_file("a.avi", "pcm_s16le"),
        whole_file("a.mpg", "mp2"),
        from_a_later_frame,
        cut_between_keyframes,
        three_parts,
    ],
)
def test_a_render_lasts_as_long_as_its_source_with_the_sound_in_step(tmp_path, make):
    source, start, moments, duration = make(tmp_path)
    path = render(source, tmp_path / "render.mp4", start)
    flashes = [frame.time for frame in Video(path) if frame.image.mean() > 200]
    with av.open(path) as container:
        assert container.duration / av.time_base == pytest.approx(duration, abs=0.05)
        loud = [f.time for f in container.decode(audio=0) if np.abs(f.to_ndarray()).max() > 0.1]
    beeps = [time for time, last in zip(loud, [-9, *loud], strict=False) if time > last + 0.5]
    assert flashes == pytest.approx(moments, abs=1e-3) and beeps == pytest.approx(moments, abs=0.04)


def test_an_error_of_the_encoders_thread_reaches_the_caller(tmp_path):
    with pytest.raises(OSError), VideoWriter(tmp_path / "gone/a.mp4", Fraction(25)) as writer:
        writer.write(np.zeros((32, 32, 3), np.uint8), 0)
