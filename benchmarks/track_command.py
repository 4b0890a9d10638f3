"""`followspot track` beside FFmpeg's own decoding and encoding. Needs Linux and `ffmpeg`.

The clips are made from the beginning of one video, played forwards and backwards in a loop.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from followspot import load_group
from followspot.footage.opening import open_footage
from followspot.outputs.video_writer import ENCODING, VideoWriter
from followspot.synthetic import aquarium

RATE, HD, UHD = 30, (1920, 1080), (3840, 2160)
SEEK_FRAMES = 60
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
NOWHERE = ["-f", "null", "-"]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


class Job(NamedTuple):
    name: str
    ours: list[object]  # the arguments of `track`
    ffmpeg: list[object]


def cost_of(*command: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"this failed: {' '.join(map(str, command))}")
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def write_aquarium(path: Path, length: int) -> list[float]:
    """With a camera's grain, or decoding would cost almost nothing. It gives the first box."""
    grain = np.random.default_rng(0).integers(0, 12, (HD[1] + length, HD[0], 3), np.uint8)
    with VideoWriter(path, Fraction(RATE)) as writer:
        for number, (image, _) in enumerate(aquarium(length, *HD)):
            writer.write(cv2.add(image, grain[number : number + HD[1]]), number / RATE)
    return list(next(aquarium(1, *HD))[1])


def frame_size(video: Path) -> tuple[int, ...]:
    return open_footage(video).frame_at(0).picture.shape[1::-1]


def write_loop(video: Path, length: int, size: tuple[int, int], path: Path) -> Path:
    """`length` frames forwards and then backwards, as one group of pictures."""
    filters = (
        f"trim=end_frame={length},split[a][b];[b]reverse[c];[a][c]concat,"
        f"scale={size[0]}:{size[1]},setsar=1,setpts=N/{RATE}/TB,format=yuv420p"
    )
    encoding = ["-r", RATE, "-an", "-preset", "veryfast", "-crf", 20, "-sc_threshold", 0]
    cost_of(*FFMPEG, "-i", video, "-filter_complex", filters, *encoding, path)
    return path


def repeated(loop: Path, length: int, path: Path) -> Path:
    cost_of(*FFMPEG, "-stream_loop", -1, "-i", loop, "-frames:v", length, "-c", "copy", path)
    return path


def write_jpegs(loop: Path, length: int, folder: Path) -> Path:
    folder.mkdir()
    cost_of(
        *FFMPEG, "-i", loop, "-frames:v", length, "-q:v", 3, "-start_number", 0, folder / "%05d.jpg"
    )
    made = sorted(folder.iterdir())
    for number in range(len(made), length):
        (folder / f"{number:05}.jpg").hardlink_to(made[number % len(made)])
    return folder


def box_option(share: np.ndarray, size: tuple[int, int]) -> str:
    return "--box=" + ",".join(f"{value:.1f}" for value in share * np.tile(size, 2))


def jobs(
    video: Path, share: np.ndarray, folder: Path, options: argparse.Namespace
) -> Iterator[Job]:
    """`share` is the target's box in fractions of the frame."""
    length, box = round(options.seconds * RATE), box_option(share, HD)
    loop = write_loop(video, options.loop, HD, folder / "loop.mp4")
    clip = repeated(loop, length, folder / "hd.mp4")
    yield Job("first 2 frames", [clip, box, "--end", 2], ["-i", clip, "-frames:v", 2, *NOWHERE])

    start, stop = options.start, options.start + SEEK_FRAMES
    long = repeated(loop, stop + RATE, folder / "long.mp4")
    yield Job(
        f"`--start {start}`, {SEEK_FRAMES} frames",
        [long, box, "--start", start, "--end", stop],
        ["-ss", start / RATE, "-i", long, "-frames:v", SEEK_FRAMES, *NOWHERE],
    )
    long.unlink()

    large = repeated(
        write_loop(video, options.loop, UHD, folder / "big.mp4"), length, folder / "4k.mp4"
    )
    yield Job(f"4K, {length} frames", [large, box_option(share, UHD)], ["-i", large, *NOWHERE])
    yield Job(f"1080p, {length} frames", [clip, box], ["-i", clip, *NOWHERE])
    jpegs = write_jpegs(loop, length, folder / "jpegs")
    yield Job(f"{length} JPEGs", [jpegs, box], ["-i", jpegs / "%05d.jpg", *NOWHERE])
    encoding = [word for name, value in ENCODING.items() for word in (f"-{name}", value)]
    out = folder / "render.mp4"
    yield Job(
        f"`--render`, {length} frames", [clip, box, "--render", out], ["-i", clip, *encoding, out]
    )


def tracking_times(clip: Path, boxes: np.ndarray, tracker: str | None) -> list[tuple[float, float]]:
    """Milliseconds a frame and the share of lost rows, with one box and with all, less decoding."""
    cv2.setNumThreads(0)
    results = []
    for chosen in (boxes[:1], boxes):
        first, *rest = islice(open_footage(clip), 150)
        group = load_group(tracker)
        group.update(first.picture, dict(enumerate(chosen)))
        start = time.perf_counter()
        count, lost = len(rest), []
        while rest:  # a frame that is kept would keep its RGB pixels, as `track` does not
            lost += [estimate.lost for estimate in group.update(rest.pop(0).picture).values()]
        results.append((1000 * (time.perf_counter() - start) / count, float(np.mean(lost))))
    return results


def four_targets(shares: np.ndarray) -> np.ndarray:
    """Boxes that the user did not give lie in the frame's corners, whatever is there."""
    size = shares[0, 2:]
    spare = [
        [*np.multiply(corner, 1 - size), *size] for corner in ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9))
    ]
    return np.array([*shares, *spare][:4]) * np.tile(HD, 2)


def main(options: argparse.Namespace) -> None:
    # A command's peak memory starts from this process's, so heavy work is left to another.
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1) as aside:
        folder = Path(name)
        video = options.video or folder / "aquarium.mp4"
        boxes = (
            options.box
            if options.video
            else [aside.submit(write_aquarium, video, options.loop).result()]
        )
        shares = np.array(boxes) / np.tile(aside.submit(frame_size, video).result(), 2)
        track = [sys.executable, "-m", "followspot", "track", "--out", folder / "boxes.csv"]
        track += ["--tracker", options.tracker] if options.tracker else []
        print("| job | ours (s) | FFmpeg (s) | ratio | ratio of CPU time | our peak MB |")
        print("|---" * 6 + "|")
        for job in jobs(video, shares[0], folder, options):
            ours = min(cost_of(*track, *job.ours) for _ in range(options.repeats))
            theirs = min(cost_of(*FFMPEG, *job.ffmpeg) for _ in range(options.repeats))
            print(
                f"| {job.name} | {ours.wall:.2f} | {theirs.wall:.2f} "
                f"| {ours.wall / theirs.wall:.2f} | {ours.cpu / theirs.cpu:.2f} "
                f"| {ours.megabytes:.0f} |",
                flush=True,
            )
        (one, _), (four, lost) = tracking_times(
            folder / "hd.mp4", four_targets(shares), options.tracker
        )
        print(
            f"\nTracking takes {one:.2f} ms a frame with one target, and {four:.2f} ms with four "
            f"({lost:.0%} of their rows lost): each further one costs {(four / one - 1) / 3:.2f} "
            "of the first."
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", nargs="?", type=Path, help="default: a synthetic one")
    parser.add_argument(
        "--box",
        action="append",
        type=lambda text: list(map(float, text.split(","))),
        metavar="X,Y,W,H",
        help="a target in the video's first frame; up to four",
    )
    parser.add_argument("--tracker")
    parser.add_argument("--seconds", type=float, default=30, help="of each clip")
    parser.add_argument("--start", type=int, default=9975, help="the frame to seek")
    parser.add_argument("--loop", type=int, default=60, help="frames taken from the video")
    parser.add_argument("--repeats", type=int, default=1, help="the fastest counts")
    arguments = parser.parse_args()
    if bool(arguments.video) != bool(arguments.box):
        parser.error("a video and --box go together")
    main(arguments)
