"""Small video files whose frames say which they are."""

import re
from fractions import Fraction
from itertools import product

import av
import numpy as np

X264 = {"preset": "veryfast", "x264-params": "keyint=12:scenecut=0:bframes=3:b-adapt=0", "qp": "12"}
OPEN_GROUPS = X264 | {"x264-params": X264["x264-params"] + ":open-gop=1"}
NO_B_FRAMES = X264 | {"x264-params": "keyint=12:scenecut=0:bframes=0"}


def card(number, width=128, height=64):
    """The number's eight bits as stripes."""
    bits = (number >> np.arange(8) & 1).repeat(width // 8)
    return np.tile((40 + 170 * bits).astype(np.uint8)[:, None], (height, 1, 3))


def number_on(image):
    stripes = np.array([part.mean() for part in np.array_split(image, 8, axis=1)])
    return int((stripes > 125) @ (1 << np.arange(8)))


def write(
    path, images, codec="libx264", options=X264, times=None, rate=25, matrix=None, **settings
):
    """`images` are RGB arrays or PyAV's frames, or how many cards. `settings` are the encoder's."""
    images = list(map(card, range(images))) if isinstance(images, int) else images
    frames = [
        av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24")
        if isinstance(image, np.ndarray)
        else image
        for image in images
    ]
    with av.open(path, "w", container_options=settings.pop("muxing", {})) as container:
        stream = container.add_stream(codec, rate, dict(options))
        unit = Fraction(1, 1000 if times else rate)
        size = {"width": frames[0].width, "height": frames[0].height, "time_base": unit}
        for name, value in (size | {"pix_fmt": "yuv420p", "thread_count": 1} | settings).items():
            setattr(stream.codec_context, name, value)
        if matrix:
            stream.set_display_matrix(matrix)
        for number, frame in enumerate(frames):
            frame.pts, frame.time_base = round(times[number] / unit) if times else number, unit
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def remux(source, path, change=lambda packet: None, format=None):
    with av.open(source) as original, av.open(path, "w", format) as copy:
        streams = [copy.add_stream_from_template(stream) for stream in original.streams]
        for packet in original.demux():
            if packet.size:
                change(packet)
                packet.stream = streams[packet.stream_index]
                copy.mux(packet)
    return path


def joined(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def zero_packet(path, serial):
    with av.open(path) as container:
        packet = bytes(list(container.demux(video=0))[serial])
        start = list(av.open(path).demux(video=0))[serial].pos
    data = path.read_bytes()
    start = data.index(packet, start)
    path.write_bytes(data[:start] + bytes(len(packet)) + data[start + len(packet) :])
    return path


def _golomb(*values):
    return "".join(f"{value + 1:b}".zfill(2 * (value + 1).bit_length() - 1) for value in values)


def _padded(bits):
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def _unit(kind, body):
    return b"\0\0\0\1" + bytes([0x60 | kind]) + re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", body)


def write_fields(path, length):
    """Cards as H.264 with a picture for each field, as camcorders write it and x264 cannot.

    Every macroblock is stored raw (I_PCM). The syntax is that of H.264's section 7.3.
    """
    timing = f"00001{1:032b}{50:032b}1" + "0000"
    sequence = f"{77:08b}{0:08b}{30:08b}" + _golomb(0, 0, 2, 2) + "0" + _golomb(7, 1) + "00101"
    picture = _golomb(0, 0) + "00" + _golomb(0, 0, 0) + "000" + _golomb(0, 0, 0) + "000"
    headers = _unit(7, _padded(sequence + timing + "1")) + _unit(8, _padded(picture + "1"))
    data = b""
    for number, bottom in product(range(length), (0, 1)):
        key = number % 10 == 0 and not bottom
        bits = _golomb(0, 7, 0) + f"{number % 10:04b}1{bottom}"
        bits += (_golomb(number // 10) + "00" if key else "0") + _golomb(0)
        body = b""
        for value in [*card(number)[0, ::16, 0]] * 2:
            body += _padded(bits + _golomb(25)) + bytes([value] * 256 + [128] * 128)
            bits = ""
        data += headers * key + _unit(5 if key else 1, body + b"\x80")
    path.write_bytes(data)
    return path
