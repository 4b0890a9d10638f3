"""What a video's packets tell without being decoded."""

import math
from collections.abc import Iterator

import av
from av.container import InputContainer

from followspot.footage.container import is_matroska, packets_of

PROGRESSIVE = (0, 1)  # FFmpeg's field orders: unknown and progressive
CLUSTER_BYTES, BLOCK_BYTES = 64, 24  # more than Matroska's own headers take


def with_losses_marked(container: InputContainer, film: av.VideoStream) -> Iterator[av.Packet]:
    """The film's packets. One is corrupt if others may be missing beside it."""
    if not is_matroska(container):
        yield from packets_of(container, film)
        return
    # FFmpeg skips the rest of a broken cluster without a sign, but for bytes that no packet holds.
    reach = math.inf  # the furthest position that the packets so far explain
    for packet in container.demux():
        if packet.size and packet.stream_index == film.index:
            packet.is_corrupt |= (packet.pos or 0) > reach
            reach = (packet.pos or 0) + CLUSTER_BYTES
            reach += sum(extra.data_size for extra in packet.iter_sidedata())
            yield packet
        reach += packet.size + BLOCK_BYTES


class FrameSieve:
    """Tells the packets that show a frame from second fields and VP8's hidden references."""

    def __init__(self, film: av.VideoStream) -> None:
        decoder = film.codec_context
        self.is_vp8 = decoder.name in ("vp8", "libvpx")
        self.field_duration = 0.0  # a packet that is no longer holds one field
        if decoder.name == "h264" and decoder.field_order not in PROGRESSIVE and decoder.framerate:
            self.field_duration = 0.75 / float(decoder.framerate * film.time_base)
        self.awaits_field = False
        self.is_mpeg4 = decoder.name == "mpeg4"

    def may_repeat(self, packet: av.Packet) -> bool:
        """Xvid and DivX say "the same picture again" in a few bytes, which decode to nothing."""
        return self.is_mpeg4 and packet.size <= 8 and bytes(packet).startswith(b"\0\0\1\xb6")

    def shows_frame(self, packet: av.Packet) -> bool:
        if self.is_vp8:
            return bool(memoryview(packet)[0] & 0x10)  # RFC 6386's show_frame
        is_field = 0 < (packet.duration or 0) <= self.field_duration
        is_second = is_field and self.awaits_field
        self.awaits_field = is_field and not is_second
        return not is_second
