"""`followspot track` on 1080p H.264: time to the first box, speed and peak memory. Needs Linux."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import av

from followspot.footage.source import DEFAULT_RATE
from followspot.outputs.video_writer import VideoWriter
from followspot.presets import DEFAULT
from followspot.synthetic import aquarium
from followspot.video import Video


def write_clip(path: Path, length: int) -> None:
    frames = [frame for frame, _ in aquarium(60, 1920, 1080)]
    with VideoWriter(path, DEFAULT_RATE) as writer:
        for index, frame in enumerate(islice(cycle(frames + frames[::-1]), length)):
            writer.write(frame, index / 30)


def track(arguments: list[str], table: Path) -> tuple[float, float, float]:
    """Seconds to the first tracked box and to the end, and peak megabytes."""
    table.unlink(missing_ok=True)
    start = time.perf_counter()
    command = [sys.executable, "-m", "followspot", "track", *arguments, "--out", str(table)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while not table.exists() or table.read_text().count("\n") < 3:
        time.sleep(0.005)
    first = time.perf_counter() - start
    usage = os.wait4(process.pid, 0)[2]
    return first, time.perf_counter() - start, usage.ru_maxrss / 1024


def decoding_speeds(clip: Path) -> tuple[float, float]:
    """Frames a second, as stored and as RGB arrays."""
    start = time.perf_counter()
    with av.open(clip) as container:
        container.streams.video[0].thread_type = "AUTO"
        count = sum(1 for _ in container.decode(video=0))
    middle = time.perf_counter()
    sum(1 for _ in Video(clip))
    return count / (middle - start), count / (time.perf_counter() - middle)


def main(trackers: list[str], lengths: list[int]) -> None:
    box = next(aquarium(1, 1920, 1080))[1]
    print("| run | frames | first box (s) | fps after it | peak MB |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        clip, table = Path(folder, "clip.mp4"), Path(folder, "boxes.csv")
        for length in lengths:
            with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from this process's
                pool.submit(write_clip, clip, length).result()
                stored, rgb = pool.submit(decoding_speeds, clip).result()
            print(
                f"| decoding alone | {length} | | {stored:.0f} | |\n"
                f"| decoding to RGB | {length} | | {rgb:.0f} | |"
            )
            for tracker in trackers:
                for render in ([], ["--render", f"{folder}/out.mp4"]):
                    first, total, peak = track(
                        [str(clip), f"--box={box}", "--tracker", tracker, *render], table
                    )
                    name = " ".join([tracker, *render[:1]])
                    print(
                        f"| {name} | {length} | {first:.2f} "
                        f"| {length / (total - first):.0f} | {peak:.0f} |"
                    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trackers", nargs="*", default=[DEFAULT])
    parser.add_argument("--lengths", type=int, nargs="+", default=[300, 3000])
    main(**vars(parser.parse_args()))
