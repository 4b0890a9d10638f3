"""Playing, seeking, going backwards and scrubbing agree with plain decoding."""

import struct
from itertools import islice

import av
import numpy as np
import pytest

from followspot.footage import video
from followspot.footage.opening import open_footage
from followspot.footage.source import Moment
from tests.films import NO_B_FRAMES, OPEN_GROUPS, card, joined, number_on, remux, write

LENGTH = 70
STEADY = [number / 25 for number in range(LENGTH)]
UNEVEN = np.cumsum([0, *np.random.default_rng(0).integers(10, 90, LENGTH - 1)]) / 1000
MPEG = {"g": "12", "bf": "2", "sc_threshold": "1000000000", "qmax": "4"}
X265 = {"preset": "ultrafast", "x265-params": "keyint=12:scenecut=0:log-level=none:pools=none"}
INTERLACED = {"flags": "+ildct+ilme", "g": "12", "preset": "veryfast"}


def plain(name, *arguments, **settings):
    return lambda folder: (write(folder / name, LENGTH, *arguments, **settings), 0, STEADY)


def variable(name):
    return lambda folder: (write(folder / name, LENGTH, times=list(UNEVEN)), 0, UNEVEN)


def edit_list(folder):
    def earlier(packet):
        shift = round(17 / 25 / packet.time_base)
        packet.pts, packet.dts = packet.pts - shift, packet.dts - shift

    return remux(write(folder / "all.mp4", LENGTH), folder / "a.mp4", earlier), 17, STEADY[:-17]


def stamped_as_decoded(folder):
    def restamp(packet):
        packet.pts = packet.dts = packet.dts + round(2 / 25 / packet.time_base)

    source = write(folder / "right.mp4", LENGTH, options=OPEN_GROUPS)
    return remux(source, folder / "a.mp4", restamp), 0, STEADY


def joined_parts(folder):
    cards = list(map(card, range(LENGTH)))
    late = [100 + time for time in STEADY]
    parts = (
        write(folder / "1.ts", cards[:30]),
        write(folder / "2.ts", cards[30:35]),
        write(folder / "3.ts", cards[35:], times=late),
    )
    return joined(folder / "a.ts", *parts), 0, STEADY


def cut_start(folder):
    path = write(folder / "a.ts", LENGTH, options=OPEN_GROUPS)
    with av.open(path) as container:
        position = list(container.demux())[5].pos
    path.write_bytes(path.read_bytes()[position:])
    return path, 12, STEADY[:-12]


KINDS = {
    "mp4": plain("a.mp4"),
    "fragments": plain("a.mp4", muxing={"movflags": "frag_keyframe+empty_moov"}),
    "open groups": plain("a.mp4", options=OPEN_GROUPS),
    "one group": plain("a.mp4", options={"x264-params": "keyint=999:scenecut=0"}),
    "refresh": plain("a.mkv", options={"x264-params": "keyint=12:intra-refresh=1:bframes=0:ref=1"}),
    "hevc": plain("a.mov", "libx265", X265),
    "flv": plain("a.flv"),
    "ts": plain("a.ts", options=OPEN_GROUPS),
    "interlaced": plain("a.ts", options=INTERLACED),
    "avi": plain("a.avi", options=NO_B_FRAMES),
    "avi with b": plain("a.avi", options=OPEN_GROUPS),
    "xvid": plain("a.avi", "mpeg4", MPEG),
    "dvd": plain("a.mpg", "mpeg2video", MPEG),
    "raw": plain("a.h264", options=OPEN_GROUPS),
    "raw hevc": plain("a.hevc", "libx265", X265),
    "raw mjpeg": plain("a.mjpeg", "mjpeg", {}, pix_fmt="yuvj420p"),
    "mjpeg": plain("a.avi", "mjpeg", {}, pix_fmt="yuvj422p"),
    "wmv": plain("a.wmv", "wmv2", {"g": "12", "qmax": "4"}),
    "gif": plain("a.gif", "gif", {}, pix_fmt="rgb8"),
    "vp8": plain("a.webm", "libvpx", {"g": "12", "cpu-used": "8"}),
    "vp9": plain("a.webm", "libvpx-vp9", {"g": "12", "cpu-used": "8"}),
    "variable mp4": variable("a.mp4"),
    "variable mkv": variable("a.mkv"),
    "edit list": edit_list,
    "stamped as decoded": stamped_as_decoded,
    "joined": joined_parts,
    "cut start": cut_start,
}


@pytest.fixture(scope="module", params=KINDS)
def film(request, tmp_path_factory):
    """A file, the card that it shows first, and its times."""
    return KINDS[request.param](tmp_path_factory.mktemp("film"))


def told(frames):
    return [
        (f.number, f.time, f.damaged, number_on(f.image), hash(f.image.tobytes())) for f in frames
    ]


def test_numbers_are_those_of_decoding_and_times_are_the_true_ones(film):
    path, first, times = film
    footage = open_footage(path)
    frames = list(footage)
    assert [(f.number, number_on(f.image)) for f in frames] == [
        (number, first + number) for number in range(len(times))
    ]
    assert [frame.time for frame in frames] == pytest.approx(list(times), abs=1e-4)
    with av.open(path) as container:
        assert open_footage(path).length == len(list(container.decode(video=0)))
    assert not footage.damage and footage.shortfall(frames[-1]) is None


def test_every_way_of_reading_gives_the_same_frames(film, monkeypatch):
    monkeypatch.setattr(video, "MOST_HELD", 17)
    played = told(open_footage(film[0]))
    footage = open_footage(film[0])
    for number in (47, 11, 12, 13, 23, 24, 30, 34, 36, len(played) - 1, len(played)):
        assert told(islice(footage.frames(Moment(number)), 3)) == played[number : number + 3]
    assert told(footage.frames(Moment(seconds=footage.time_of(40)))) == played[40:]
    assert told(footage.backwards(len(played) - 2, 3)) == played[-2:2:-1]
    visits = [40, 41, 39, *range(38, 20, -1), 0, 1, 50, len(played) - 1, 2]
    assert told(map(footage.frame_at, visits)) == [played[number] for number in visits]


def test_an_edit_list_of_several_stretches_shows_only_those(tmp_path):
    path = write(tmp_path / "a.mp4", LENGTH)
    data = bytearray(path.read_bytes())
    table = data.rindex(b"elst") + 8
    scale = struct.unpack_from(">I", data, data.rindex(b"mvhd") + 16)[0] // 25
    delay = struct.unpack_from(">i", data, table + 8)[0]  # of two frames, in the track's unit
    stretches = [range(3, 30), range(58, 70), range(20, 40)]
    edits = [
        struct.pack(">Iii", len(s) * scale, delay + s[0] * delay // 2, 1 << 16) for s in stretches
    ]
    data[table : table + 16] = struct.pack(">I", 3) + b"".join(edits)
    for box in (b"moov", b"trak", b"edts", b"elst"):
        size = data.rindex(box) - 4
        struct.pack_into(">I", data, size, struct.unpack_from(">I", data, size)[0] + 24)
    path.write_bytes(data)
    footage = open_footage(path)
    played = told(footage)
    assert [shown for *_, shown, _ in played] == [number for s in stretches for number in s]
    times = [time for _, time, *_ in played]  # FFmpeg joins the stretches to within a frame
    assert times == pytest.approx(STEADY[:59], abs=0.041) and not footage.damage
    assert told(next(footage.frames(Moment(number))) for number in range(59)) == played
    assert told(footage.backwards(58)) == played[::-1] and len(footage.index.parts) == 1
