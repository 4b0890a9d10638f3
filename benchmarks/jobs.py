"""Whole jobs: what --both-ways gains and costs, the outputs' speed, and the page's delays.

`both-ways ROOT` gives each sequence a true box every 100 frames. `outputs` and `page` use a drawn
H.264 clip, which has a keyframe every 250 frames. All times include decoding.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from playwright.sync_api import Page

import followspot
from benchmarks.browser import chromium, drag, go_to, wait_for_frame, wait_until_saved
from followspot.annotate.commands import open_session
from followspot.annotate.server import Site
from followspot.datasets.layouts import read_benchmark
from followspot.datasets.sequence import Sequence, open_recording
from followspot.evaluation.run import Run
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.tallies import add
from followspot.footage.source import DEFAULT_RATE
from followspot.footage.stills import ImageFiles
from followspot.jobs.span import Span
from followspot.jobs.track import TrackingJob
from followspot.outputs import Outputs
from followspot.outputs.video_writer import VideoWriter
from followspot.synthetic import aquarium
from followspot.tracks.cues import Cues
from followspot.tracks.tracks import Recorder

READING_PAUSE = 150  # milliseconds between two steps
# Milliseconds from the next such event until `done` holds, as the screen is drawn.
STOPWATCH = """(event) => {
  const done = %s;
  window.elapsed = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
    const look = () =>
      done() ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
SHOWS_FRAME = "() => document.querySelector('#stage').dataset.frame == %d"
SHOWS_SCORE = (
    SHOWS_FRAME + " && /: (\\d|lost)/.test(document.querySelector('#current').textContent)"
)


def write_clip(path: Path, length: int, size: list[int]) -> None:
    frames = [frame for frame, _ in aquarium(60, *size)]
    with VideoWriter(path, DEFAULT_RATE) as writer:
        for number, frame in enumerate(islice(cycle(frames + frames[::-1]), length)):
            writer.write(frame, float(number / DEFAULT_RATE))


def timed(job: Callable[[], Any]) -> tuple[Any, float, float]:
    """Its result, and seconds on the clock and of the CPU."""
    clock, cpu = time.perf_counter(), time.process_time()
    result = job()
    return result, time.perf_counter() - clock, time.process_time() - cpu


def tracked(sequence: Sequence, group: followspot.Group, every: int, both_ways: bool) -> np.ndarray:
    given = np.flatnonzero(sequence.visible)[::every]
    cues, recorder = Cues.of({0: {frame: sequence.boxes[frame] for frame in given}}), Recorder()
    file = sequence.video_file
    footage = open_recording(file) if file else ImageFiles(sequence.frames, sequence.name)
    with TrackingJob(footage, group, cues, Span.of(0, len(sequence)), both_ways) as job:
        job.run(Outputs([recorder]))
    track, boxes = recorder.tracks({})[0], np.full((len(sequence), 4), np.nan)
    boxes[track.frames] = track.boxes
    return boxes


def compare_ways(root: Path, tracker: str | None, every: int) -> None:
    sequences, scoring = read_benchmark(root).sequences, Scoring("ope")
    group = followspot.load_group(tracker)
    print("| run | success AUC | seconds | CPU seconds |\n" + "|---" * 4 + "|")
    for name, both_ways in (("forwards", False), ("both ways", True)):
        runs = [timed(partial(tracked, each, group, every, both_ways)) for each in sequences]
        boxes, clock, cpu = zip(*runs, strict=True)
        tallies = (
            scoring.tally([replace(Run.blank(len(own)), boxes=own)], sequence)
            for own, sequence in zip(boxes, sequences, strict=True)
        )
        auc = scoring.scores(add(tallies))["success_auc"]
        print(f"| {name} | {auc:.4f} | {sum(clock):.1f} | {sum(cpu):.1f} |", flush=True)


def time_outputs(clip: Path, length: int, size: list[int], tracker: str | None) -> None:
    box, table = next(aquarium(1, *size))[1], clip.with_suffix(".csv")
    boxes = {0: dict.fromkeys([0, *range(119, length, 120)], box)}  # the clip repeats itself
    track = partial(followspot.track, clip, boxes, tracker=tracker)
    render = partial(followspot.render, clip, table, clip.with_stem("out"))
    jobs: dict[str, Callable[[], Any]] = {
        "track": track,
        "track --both-ways": lambda: track(both_ways=True).write(table),
        "render": render,
        "render --trail": partial(render, trail=True),
        "render --blur": partial(render, blur=True),
        "render --follow 9:16": partial(render, follow="9:16"),
    }
    for to in ("yolo", "coco", "cvat", "mot", "paths"):
        jobs[f"convert --to {to}"] = partial(
            followspot.convert, clip, table, clip.with_name(to), to=to
        )
    print("| job | frames a second | CPU ms a frame |\n" + "|---" * 3 + "|")
    for name, job in jobs.items():
        _, clock, cpu = timed(job)
        print(f"| {name} | {length / clock:.0f} | {1000 * cpu / length:.2f} |", flush=True)


def delay(page: Page, event: str, condition: str, act: Callable[[], object]) -> float:
    page.wait_for_timeout(READING_PAUSE)
    page.evaluate(STOPWATCH % condition, event)
    act()
    return page.evaluate("window.elapsed")


def time_page(clip: Path, length: int, size: list[int], tracker: str | None) -> None:
    """A correction's result is the next frame's new box, which the user steps to at once."""
    truth = [box for _, box in aquarium(60, *size)]
    truth += truth[::-1]
    frame_size, steps = (size[0], size[1]), min(100, length // 3)
    delays: dict[str, list[float]] = {}

    def correct() -> None:
        page.mouse.up()
        page.keyboard.up("Shift")
        page.keyboard.press("ArrowRight")

    with (
        open_session(clip, None, None, None, tracker, {}) as session,
        Site(session, picking=False).serving(0) as (address, _),
        chromium(1920, 1080) as page,
    ):
        page.goto(address)
        wait_for_frame(page, 0)
        drag(page, frame_size, truth[0])
        wait_until_saved(page)
        for frame in np.random.default_rng(0).permutation(range(5, length - 5, length // 8)):
            page.fill("#frame", str(frame))
            jump = delay(
                page, "keydown", SHOWS_FRAME % frame, partial(page.keyboard.press, "Enter")
            )
            delays.setdefault("a jump to any frame", []).append(jump)
            page.keyboard.down("Shift")
            drag(page, frame_size, truth[frame % len(truth)], release=False)
            page.wait_for_timeout(1000)  # as long as a drag takes
            first = delay(page, "pointerup", SHOWS_SCORE % (frame + 1), correct)
            delays.setdefault("a correction's first result", []).append(first)
            wait_until_saved(page)
        for name, key, way in (("a step on", "ArrowRight", 1), ("a step back", "ArrowLeft", -1)):
            go_to(page, start := length // 2)
            press, frames = partial(page.keyboard.press, key), start + way * np.arange(1, steps)
            delays[name] = [delay(page, "keydown", SHOWS_FRAME % frame, press) for frame in frames]
    print("| in the page | median (ms) | slowest (ms) |\n" + "|---" * 3 + "|")
    for name, values in delays.items():
        print(f"| {name} | {np.median(values):.0f} | {max(values):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["both-ways", "outputs", "page"])
    parser.add_argument("root", type=Path, nargs="?", help="a benchmark, for both-ways")
    parser.add_argument("--tracker")
    parser.add_argument("--every", type=int, default=100, help="frames between true boxes")
    parser.add_argument("--length", type=int, default=600)
    parser.add_argument("--size", type=int, nargs=2, default=[1920, 1080])
    options = parser.parse_args()
    cv2.setNumThreads(0)  # as the commands do
    if options.part == "both-ways":
        compare_ways(options.root or parser.error("give ROOT"), options.tracker, options.every)
        return
    with tempfile.TemporaryDirectory() as folder:
        write_clip(clip := Path(folder, "clip.mp4"), options.length, options.size)
        measure = time_outputs if options.part == "outputs" else time_page
        measure(clip, options.length, options.size, options.tracker)


if __name__ == "__main__":
    main()
