"""What a frame's values mean, and HDR as an ordinary screen shows it."""

from functools import cache
from typing import NamedTuple, Self

import av
import cv2
import numpy as np

# The codes of ITU-T H.273, which FFmpeg uses too.
BT709, UNSPECIFIED, BT470, BT601, BT2020, PQ, HLG = 1, 2, 5, 6, 9, 16, 18
MATRICES = (BT709, 4, BT470, BT601, 7, BT2020)  # those that FFmpeg converts
LIMITED, FULL = 1, 2
HDR_WHITE, HDR_PEAK = 203, 1000  # in cd/m², as in ITU-R BT.2408
KNEE = 0.5  # the share of white above which highlights are compressed
GAMMA = 2.4
BT2020_TO_BT709 = np.array(  # ITU-R BT.2087, on linear light
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
STRIP = 64  # rows that are tone-mapped at a time, so that they stay in the cache


class Colour(NamedTuple):
    matrix: int = BT709
    range: int = LIMITED
    primaries: int = BT709
    transfer: int = BT709

    @classmethod
    def of(cls, frame: av.VideoFrame) -> Self:
        """The frame's tags, and what a player assumes where there are none."""
        matrix, primaries, transfer = frame.colorspace, frame.color_primaries, frame.color_trc
        if matrix not in MATRICES:
            matrix = BT709 if frame.width >= 1280 or frame.height > 576 else BT601
        if primaries in (0, UNSPECIFIED):
            primaries = BT2020 if matrix == BT2020 else BT709
        full = frame.color_range == FULL or frame.format.name.startswith("yuvj")
        transfer = BT709 if transfer in (0, UNSPECIFIED) else transfer
        return cls(matrix, FULL if full else LIMITED, primaries, transfer)

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (PQ, HLG)

    @property
    def can_be_kept(self) -> bool:
        """Whether the values can go into an ordinary video as they are."""
        return not self.is_hdr and self.matrix in (BT709, BT601, BT470, BT2020)

    def tag(self, target: av.VideoFrame | av.VideoCodecContext) -> None:
        target.colorspace, target.color_range = self.matrix, self.range
        target.color_primaries, target.color_trc = self.primaries, self.transfer


def tone_map(image: np.ndarray, colour: Colour) -> np.ndarray:
    """From 8-bit HDR RGB to BT.709."""
    shown = np.empty(image.shape, np.uint8)
    for top in range(0, len(image), STRIP):
        strip = slice(top, top + STRIP)
        light = cv2.LUT(image[strip], _light(colour.transfer))
        if colour.primaries == BT2020:
            light = np.maximum(cv2.transform(light, BT2020_TO_BT709), 0)
        shown[strip] = cv2.LUT(cv2.convertScaleAbs(cv2.sqrt(light), alpha=255), _from_root())
    return shown


@cache
def _light(transfer: int) -> np.ndarray:
    """For each 8-bit value, the light from 0 to 1 that shows it. The curves are BT.2100's."""
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
        nits = 10_000 * ratio ** (1 / 0.1593017578125)
    else:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        nits = HDR_PEAK * np.where(signal <= 0.5, signal**2 / 3, upper) ** 1.2
    light = nits / HDR_WHITE
    excess = np.maximum(light - KNEE, 0) / (1 - KNEE)
    return (np.minimum(light, KNEE) + (1 - KNEE) * excess / (1 + excess)).astype(np.float32)


@cache
def _from_root() -> np.ndarray:
    """A square root is much faster than any other power, and this table makes up the rest."""
    return np.round(255 * np.linspace(0, 1, 256) ** (2 / GAMMA)).astype(np.uint8)
