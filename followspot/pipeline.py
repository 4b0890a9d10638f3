"""Streaming a video through trackers, into a CSV file and a rendered video."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from followspot.errors import InputError
from followspot.prefetch import prefetch
from followspot.render import VideoWriter, draw_estimates
from followspot.tracker import Estimate, Tracker
from followspot.video import Frame, Video

CSV_HEADER = "frame,time,target,x,y,w,h,score,lost,keyframe\n"
Targets = list[tuple[Tracker, Iterable[float]]]


def follow(frames: Iterable[Frame], targets: Targets) -> Iterator[tuple[Frame, list[Estimate]]]:
    """Each frame with one estimate a target. The first frame's are the given boxes."""
    for index, frame in enumerate(frames):
        if index == 0:
            yield frame, [tracker.init(frame.image, box) for tracker, box in targets]
        else:
            yield frame, [tracker.update(frame.image) for tracker, _ in targets]


def csv_row(index: int, time: float, target: int, estimate: Estimate) -> str:
    x, y, w, h = estimate.box
    return (
        f"{index},{time:.6f},{target},{x:.2f},{y:.2f},{w:.2f},{h:.2f},"
        f"{estimate.score:.4f},{estimate.lost:d},{estimate.keyframe:d}\n"
    )


def track_video(video: Video, targets: Targets, out: Path, render: Path | None) -> int:
    """Gives the number of frames. No file is touched until the first frame has its boxes."""
    outputs = [out, render] if render else [out]
    _check_outputs(outputs, video)
    with ExitStack() as stack:
        results = follow(stack.enter_context(closing(prefetch(video))), targets)
        first = next(results)
        for path in outputs:
            path.parent.mkdir(parents=True, exist_ok=True)
        writer = stack.enter_context(VideoWriter(render, video.rate)) if render else None
        table = stack.enter_context(out.open("w", buffering=1, encoding="utf-8"))
        table.write(CSV_HEADER)
        progress = tqdm(chain([first], results), total=video.length, unit="frame", disable=None)
        for index, (frame, estimates) in enumerate(stack.enter_context(progress)):
            for target, estimate in enumerate(estimates):
                table.write(csv_row(index, frame.time, target, estimate))
            if writer:
                image = frame.image.copy()  # a tracker may still hold the frame
                draw_estimates(image, estimates)
                writer.write(image, frame.time)
    return index + 1


def _check_outputs(outputs: list[Path], video: Video) -> None:
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError(f"the boxes and the rendered video cannot both go to {outputs[0]}")
    for path in filter(Path.exists, outputs):
        if path.is_dir():
            raise InputError(f"{path} is a folder: name a file")
        if path.samefile(video.path / path.name if path.name in video.names else video.path):
            raise InputError(f"{path} is the input, and would be overwritten")
