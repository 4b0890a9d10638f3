"""One self-contained HTML page for a comparison."""

import base64
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np

from followspot.datasets.sequence import Sequence
from followspot.evaluation import one_pass, reset
from followspot.evaluation.charts import Chart, colour, round_limit
from followspot.evaluation.comparison import Comparison
from followspot.evaluation.overlaps import frame_overlaps, outlines
from followspot.evaluation.run import FAILURE, START, TRACKED, Run
from followspot.evaluation.table import COLUMNS, cell, remarks, score_rows
from followspot.evaluation.tallies import Tally
from followspot.tracking.cores import available_cores

LOST_OVERLAP, FAILURES_SHOWN = 0.1, 5
PICTURE = np.array([480, 320])
CONTEXT = 2.5  # how many times the boxes' extent a picture shows
CURVES = {  # the tally's key: the thresholds, the axes' labels, and the score in the legend
    "success": (one_pass.OVERLAP_THRESHOLDS, "overlap threshold", "success rate", "success_auc"),
    "precision": (one_pass.PIXEL_THRESHOLDS, "centre error (px)", "precision", "precision"),
    "norm_precision": (
        one_pass.NORMALISED_THRESHOLDS,
        "centre error / size",
        "precision",
        "norm_precision",
    ),
}


def render_report(comparison: Comparison, summary: dict[str, dict[str, Any]]) -> str:
    restarts, entries = comparison.scoring.restarts, comparison.entries
    kinds = (
        {"EAO": "eao"}
        if restarts
        else {
            "Success": "success",
            "Precision": "precision",
            "Normalised precision": "norm_precision",
        }
    )
    charts = [
        _curves(comparison, title, kind, list(comparison.totals.values()))
        for title, kind in kinds.items()
    ]
    tagged = [comparison.by_attribute(entry) for entry in entries]
    sequences = comparison.benchmark.sequences
    attribute_charts = [
        _curves(
            comparison,
            f"{tag} ({sum(tag in sequence.attributes for sequence in sequences)})",
            "eao" if restarts else "success",
            [totals[tag] for totals in tagged],
        )
        for tag in tagged[0]
    ]
    with ThreadPoolExecutor(min(available_cores(), 8)) as threads:  # the pictures' decoding
        panel = partial(_sequence_panel, comparison, summary=summary)
        panels = list(threads.map(panel, range(len(sequences))))
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(template).render(
        title=comparison.benchmark.label,
        protocol=comparison.scoring.protocol,
        rows=score_rows(summary),
        remarks=remarks(summary),
        charts=[*charts, *_speed_chart(comparison)],
        attribute_charts=attribute_charts,
        sequences=panels,
    )


def _curves(comparison: Comparison, title: str, kind: str, totals: list[Tally]) -> Chart:
    if kind == "eao":
        band = reset.EAO_INTERVALS.get(comparison.scoring.year or 0)
        chart, key = (
            Chart(title, "frames from a start", "expected overlap", reset.LONGEST, band=band),
            "eao",
        )
    else:
        thresholds, x_label, y_label, key = CURVES[kind]
        chart = Chart(title, x_label, y_label, thresholds[-1])
    for index, (entry, total) in enumerate(zip(comparison.entries, totals, strict=True)):
        values = reset.eao_curve(total) if kind == "eao" else one_pass.curve(total, kind)
        label = f"{entry.name} {cell(key, comparison.scoring.scores(total).get(key))}"
        chart.add(index, label, np.arange(len(values)) if kind == "eao" else thresholds, values)
    return chart


def _speed_chart(comparison: Comparison) -> list[Chart]:
    speeds = [scores["fps"] for scores in comparison.scores.values() if "fps" in scores]
    if not speeds:
        return []
    key = comparison.headline
    chart = Chart(
        "Speed against accuracy", "frames a second", COLUMNS[key], round_limit(1.05 * max(speeds))
    )
    for index, (name, scores) in enumerate(comparison.scores.items()):
        if "fps" in scores:
            label = f"{name} {cell('fps', scores['fps'])} fps"
            chart.add(index, label, np.array([scores["fps"]]), np.array([scores[key]]))
    return [chart]


def _sequence_panel(comparison: Comparison, index: int, summary: dict[str, Any]) -> dict[str, Any]:
    sequence, restarts = comparison.benchmark.sequences[index], comparison.scoring.restarts
    chart = Chart(sequence.name, "frame", "overlap", round_limit(len(sequence)), 720, 140)
    runs = [entry.first_runs[index] for entry in comparison.entries]
    failures: dict[int, tuple[int, int]] = {}  # by frame: which failure of which tracker
    key = "accuracy" if restarts else "success_auc"
    for number, (entry, run) in enumerate(zip(comparison.entries, runs, strict=True)):
        overlaps = np.where(run.status == START, 1, frame_overlaps(run, sequence))
        score = cell(key, summary[entry.name]["by_sequence"][sequence.name][key])
        label = f"{entry.name} {score}" + " (trained on it)" * entry.trained_on[index]
        frames = np.flatnonzero(sequence.visible)
        chart.add(number, label, frames, overlaps[frames])
        lost = (run.status == TRACKED) & (overlaps < LOST_OVERLAP) & sequence.visible
        onsets = run.status == FAILURE if restarts else lost & ~np.r_[False, lost[:-1]]
        for order, frame in enumerate(np.flatnonzero(onsets)[:FAILURES_SHOWN].tolist()):
            failures.setdefault(frame, (order, number))
    shown = sorted(failures, key=failures.__getitem__)[:FAILURES_SHOWN]
    if not (shown and sequence.has_frames):
        return {"chart": chart, "pictures": []}
    shown, pictures = sorted({int(sequence.visible.argmax()), *shown}), []
    for frame, image in zip(shown, sequence.images(shown), strict=True):
        failed = failures[frame][1] if frame in failures else None
        event = "the start" if failed is None else f"{comparison.entries[failed].name} is off"
        picture = _picture(image, frame, sequence, [] if failed is None else runs, failed)
        pictures.append(picture | {"caption": f"frame {frame}: {event}"})
    return {"chart": chart, "pictures": pictures}


def _picture(
    image: np.ndarray, frame: int, sequence: Sequence, runs: list[Run], failed: int | None
) -> dict[str, Any]:
    """The part of the frame around the truth and the box of the run that failed."""
    truth = outlines(sequence)[frame]
    # VOT's files have no box for the failing frame itself.
    boxes = [outlines(run)[frame - (run.status[frame] == FAILURE)] for run in runs]
    points = truth if failed is None else np.vstack([truth, boxes[failed]])
    corner, size = _view(points[np.isfinite(points).all(1)], np.array(image.shape[1::-1]))
    (left, top), (right, bottom), zoom = corner, corner + size, (PICTURE / size).min()
    shown = np.maximum(np.round(size * zoom), 1).astype(int).tolist()
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    view = cv2.resize(image[top:bottom, left:right], shown, interpolation=method)
    jpeg = cv2.imencode(".jpg", view[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    shapes = [("#ffffff", truth), *((colour(number), box) for number, box in enumerate(boxes))]
    return {
        "size": shown,
        "jpeg": base64.b64encode(jpeg.tobytes()).decode(),
        "shapes": [
            (hue, np.round((corners - corner) * zoom, 1).tolist())
            for hue, corners in shapes
            if np.isfinite(corners).all()
        ],
    }


def _view(points: np.ndarray, frame_size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corner and size of a window around `points`, in the frame and at most 3x enlarged."""
    low, high = points.min(0), points.max(0)
    scale = max((CONTEXT * (high - low) / PICTURE).max(), 1 / 3)
    size = np.minimum(scale * PICTURE, frame_size).astype(int)
    return np.clip((low + high - size) / 2, 0, frame_size - size).astype(int), size
