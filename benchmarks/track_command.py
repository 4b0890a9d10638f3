"""`followspot track` on H.264: time to the first box, speed and peak memory. Needs Linux."""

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
from followspot.presets.preset import DEFAULT
from followspot.synthetic import aquarium


def write_clip(path: Path, length: int, size: list[int]) -> None:
    frames = [frame for frame, _ in aquarium(60, *size)]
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


def decoding_speed(clip: Path) -> float:
    """Frames a second, with no conversion to RGB."""
    start = time.perf_counter()
    with av.open(clip) as container:
        container.streams.video[0].thread_type = "AUTO"
        count = sum(1 for _ in container.decode(video=0))
    return count / (time.perf_counter() - start)


def main(trackers: list[str], lengths: list[int], size: list[int], render: bool) -> None:
    box = next(aquarium(1, *size))[1]
    print("| run | frames | first box (s) | fps after it | peak MB |\n" + "|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as folder:
        clip, table = Path(folder, "clip.mp4"), Path(folder, "boxes.csv")
        for length in lengths:
            with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from this process's
                pool.submit(write_clip, clip, length, size).result()
                stored = pool.submit(decoding_speed, clip).result()
            print(f"| decoding alone | {length} | | {stored:.0f} | |")
            for tracker in trackers:
                for extra in ([], ["--render", f"{folder}/out.mp4"])[: 1 + render]:
                    first, total, peak = track(
                        [str(clip), f"--box={box}", "--tracker", tracker, *extra], table
                    )
                    name = " ".join([tracker, *extra[:1]])
                    print(
                        f"| {name} | {length} | {first:.2f} "
                        f"| {length / (total - first):.0f} | {peak:.0f} |"
                    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trackers", nargs="*", default=[DEFAULT])
    parser.add_argument("--lengths", type=int, nargs="+", default=[300, 3000])
    parser.add_argument("--size", type=int, nargs=2, default=[1920, 1080])
    parser.add_argument("--render", action="store_true", help="also time it with --render")
    main(**vars(parser.parse_args()))
