"""Video files as JPEG frames, which training can read in any order."""

import zlib
from dataclasses import replace
from pathlib import Path

import cv2
from tqdm import tqdm

from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.storage import replacing


def with_image_files(sequence: Sequence, folder: Path) -> Sequence:
    """A video is extracted into `folder` once, and again if its file or its length changes."""
    if (video := sequence.video_file) is None:
        return sequence
    state = repr((video.resolve(), video.stat().st_size, video.stat().st_mtime_ns, len(sequence)))
    place = folder / f"{sequence.name}-{zlib.crc32(state.encode()):08x}"
    frames = NumberedFrames(place, "{:08d}.jpg", range(len(sequence)))
    if not (place / "complete").exists():
        images = tqdm(sequence.images(), f"extracting {video.name}", len(sequence), disable=None)
        for index, image in enumerate(images):
            with replacing(frames[index]) as scratch:
                encoded = cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))[1]
                scratch.write_bytes(encoded.tobytes())
        (place / "complete").touch()
    return replace(sequence, frames=frames, video_file=None)
