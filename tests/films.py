"""Small video files whose frames say which they are."""

from fractions import Fraction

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


def remux(source, path, change=lambda packet: None, **muxing):
    with av.open(source) as original, av.open(path, "w", container_options=muxing) as copy:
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
