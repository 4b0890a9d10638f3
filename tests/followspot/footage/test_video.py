from fractions import Fraction
from itertools import count
from weakref import WeakSet

import av
import cv2
import numpy as np
import pytest

from followspot.errors import InputError
from followspot.footage import video
from followspot.footage.opening import open_footage
from followspot.footage.prefetch import prefetch
from followspot.footage.source import Moment
from followspot.footage.video import Video
from followspot.tracking.frames import as_rgb
from tests.films import NO_B_FRAMES, X264, card, number_on, remux, write, write_fields, zero_packet
from tests.miniatures import write_video


def test_frames_keep_their_colours_and_their_own_times(clip, tmp_path):
    times = [0, 0.02, 0.1, 0.5, 0.51]
    frames = list(Video(write_video(tmp_path / "à: b.mp4", clip[:5], times)))
    assert [frame.time for frame in frames] == pytest.approx(times, abs=1e-4)
    assert np.abs(frames[4].image.astype(int) - clip[4][0]).mean() < 4


def test_an_odd_size_is_padded(clip, tmp_path):
    path = write_video(tmp_path / "odd.mp4", [(clip[0][0][:99, :101], None)])
    assert next(iter(Video(path))).image.shape == (100, 102, 3)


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


def test_playing_from_the_start_reads_only_the_first_packets(tmp_path):
    one_group = {"preset": "ultrafast", "x264-params": "keyint=999:scenecut=0"}
    footage = Video(write(tmp_path / "a.mkv", 250, options=one_group))
    assert next(iter(footage)).number == 0 and len(footage.index.numbers) < 70
    assert footage.length == 250 and footage.lacks(250) and not footage.lacks(249)
    with pytest.raises(InputError, match="no frame 250"):
        footage.frame_at(250)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264", "a.flv", "a.mpg"])
def test_a_seek_decodes_only_from_a_keyframe_nearby(tmp_path, monkeypatch, name):
    noise = np.random.default_rng(0).integers(0, 40, (200, 64, 128, 3), np.uint8)
    footage = Video(write(tmp_path / name, [card(n) + noise[n] for n in range(200)]))
    footage.frame_at(0)
    asked, number_of = [], footage.index.number_of
    monkeypatch.setattr(footage.index, "number_of", lambda n: asked.append(n) or number_of(n))
    assert number_on(next(footage.frames(Moment(190))).image) == 190 and len(set(asked)) < 45


@pytest.mark.parametrize(
    ("name", "options", "serial", "number"),
    [
        ("a.mp4", NO_B_FRAMES, 23, 23),
        ("a.mp4", NO_B_FRAMES, 47, 47),
        ("a.mkv", X264, 15, 13),
        ("a.avi", NO_B_FRAMES, 23, 23),
    ],
)
def test_a_damaged_packet_is_reported_and_later_frames_keep_their_numbers(
    tmp_path, name, options, serial, number
):
    path = zero_packet(write(tmp_path / name, 48, options=options), serial)
    footage = Video(path)
    frames = list(footage)
    assert [number_on(frame.image) for frame in frames] == [n - (n == number) for n in range(48)]
    assert [frame.number for frame in frames if frame.damaged] == [number]
    assert frames[number].time == pytest.approx(number / 25)
    assert footage.notes == [f"1 frame is damaged: {number}."]
    for frame in (Video(path).frame_at(number), next(Video(path).backwards(number))):
        assert frame.damaged and number_on(frame.image) == number - 1


@pytest.mark.parametrize("serial", [0, 12])
def test_frames_after_a_damaged_keyframe_keep_their_numbers(tmp_path, serial):
    footage = Video(zero_packet(write(tmp_path / "a.mp4", 36, options=NO_B_FRAMES), serial))
    frames = list(footage)
    assert [frame.number for frame in frames] == list(range(36)) and frames[serial].damaged
    assert [number_on(frame.image) for frame in frames[24:]] == list(range(24, 36))
    assert footage.frame_at(serial).damaged and not footage.frame_at(24).damaged


def test_a_frame_that_a_broadcast_lost_keeps_its_number(tmp_path):
    path = write(tmp_path / "a.ts", 36, options=NO_B_FRAMES)
    with av.open(path) as container:
        starts = [packet.pos for packet in container.demux()]
    data = path.read_bytes()
    path.write_bytes(data[: starts[22]] + data[starts[24] :])
    frames = list(Video(path))
    assert [frame.number for frame in frames if frame.damaged] == [22, 23]
    assert number_on(frames[30].image) == 30 and frames[30].time == pytest.approx(1.2)
    assert number_on(open_footage(path, fps=10).frame_at(30).image) == 30


def test_the_frames_of_a_broken_matroska_cluster_keep_their_numbers(tmp_path):
    muxing = {"cluster_size_limit": "1"}
    path = write(tmp_path / "a.mkv", 36, options=NO_B_FRAMES | {"qp": "1"}, muxing=muxing)
    with av.open(path) as container:
        start, _, _, stop = [packet.pos for packet in container.demux()][20:24]
    data = path.read_bytes()
    path.write_bytes(data[: start - 20] + bytes(stop - start + 20) + data[stop:])
    frames = list(Video(path))
    assert len(frames) == 36 and frames[21].damaged and not frames[18].damaged
    assert number_on(frames[30].image) == 30


def test_a_frame_that_repeats_the_last_one_is_no_damage(tmp_path):
    path = write(tmp_path / "all.avi", 20, "mpeg4", {"g": "12"})
    with av.open(path) as source, av.open(tmp_path / "a.avi", "w") as copy:
        stream = copy.add_stream_from_template(source.streams[0])
        for number, original in zip(range(20), source.demux(), strict=False):
            not_coded = b"\0\0\1\xb6" + bytes([0b0101_0101, 0b1100_1111])
            packet = av.Packet(not_coded) if number == 11 else original
            packet.pts, packet.dts, packet.time_base = number, number, Fraction(1, 25)
            packet.stream = stream
            copy.mux(packet)
    footage = Video(tmp_path / "a.avi")
    assert [number_on(frame.image) for frame in footage] == [n - (n == 11) for n in range(20)]
    assert not footage.notes


@pytest.mark.parametrize("still_is_default", [False, True])
def test_the_film_is_chosen_and_not_a_still_track(tmp_path, still_is_default):
    sources = [av.open(write(tmp_path / f"{n}.mp4", n)) for n in (1, 30)]
    with av.open(tmp_path / "a.mkv", "w") as both:
        tracks = [both.add_stream_from_template(source.streams[0]) for source in sources]
        tracks[not still_is_default].disposition = av.stream.Disposition.default
        tracks[still_is_default].disposition = av.stream.Disposition(0)
        for source, track in zip(sources, tracks, strict=True):
            for packet in filter(lambda packet: packet.size, source.demux()):
                packet.stream = track
                both.mux(packet)
    assert [number_on(frame.image) for frame in Video(tmp_path / "a.mkv")] == list(range(30))


def test_a_guessed_rate_is_told_and_fps_sets_it(tmp_path):
    raw, stamped = write(tmp_path / "a.h264", 5, rate=50), write(tmp_path / "a.mp4", 5)
    (note,) = open_footage(raw).notes
    assert "assume 50 frames a second" in note and not open_footage(stamped).notes
    for footage in (open_footage(raw, 12.5), open_footage(stamped, 12.5)):
        assert footage.time_of(4) == pytest.approx(0.32) and not footage.notes
    for fps in (0, -1, float("nan"), float("inf")):
        with pytest.raises(InputError, match="the rate must be"):
            open_footage(raw, fps)


def test_repeated_timestamps_rise_and_do_not_shift_later_frames(tmp_path):
    def repeat(packet):
        packet.pts = packet.dts = packet.pts - 40 * (packet.pts == 120)

    source = write(tmp_path / "a.mkv", 8, "mjpeg", {}, pix_fmt="yuvj420p")
    times = [frame.time for frame in Video(remux(source, tmp_path / "b.mkv", repeat))]
    assert times == pytest.approx(np.arange(8) / 25)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_metadata_that_is_not_utf8_does_no_harm(tmp_path, name):
    with av.open(path := tmp_path / name, "w") as container:
        stream = container.add_stream("mpeg4", 25, width=128, height=64)
        container.metadata["title"] = stream.metadata["title"] = "Caf?????"
        stream.metadata["handler_name"] = "Caf?????"
        container.mux(stream.encode(av.VideoFrame.from_ndarray(card(5), "rgb24")) + stream.encode())
    data = path.read_bytes()
    assert b"Caf?????" in data
    path.write_bytes(data.replace(b"Caf?????", b"Caf\xe9\xff\xfe\x80!"))
    assert [number_on(frame.image) for frame in Video(path)] == [5]


def test_a_stream_of_single_fields_has_one_frame_for_each_pair(tmp_path):
    raw = write_fields(tmp_path / "a.h264", 40)
    stamps = count()

    def stamp(packet):
        packet.pts = packet.dts = round(next(stamps) / 50 / packet.time_base)

    for path in (raw, remux(raw, tmp_path / "a.ts", stamp)):
        footage = Video(path)
        assert [(number_on(f.image), f.damaged) for f in footage] == [(n, False) for n in range(40)]
        assert footage.time_of(25) == pytest.approx(1) and footage.rate == 25
        assert number_on(Video(path).frame_at(33).image) == 33


def test_going_backwards_through_one_huge_group_holds_few_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(video, "MOST_HELD", 20)
    one_group = X264 | {"x264-params": "keyint=999:scenecut=0"}
    footage, pictures = Video(write(tmp_path / "a.mp4", 100, options=one_group)), WeakSet()
    make = footage._converter().picture
    footage.converter.picture = lambda stored: pictures.add(new := make(stored)) or new
    for frames in (footage.backwards(99), map(footage.frame_at, range(99, -1, -1))):
        for number, frame in zip(range(99, -1, -1), frames, strict=True):
            assert number_on(frame.image) == number and len(pictures) <= 30
