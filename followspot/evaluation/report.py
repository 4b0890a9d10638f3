"""One self-contained HTML page for a comparison."""

import base64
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

LOST_OVERLAP, THUMBNAILS, THUMBNAIL_WIDTH = 0.1, 4, 240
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
    template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.from_string(template).render(
        title=comparison.benchmark.label,
        protocol=comparison.scoring.protocol,
        rows=score_rows(summary),
        remarks=remarks(summary),
        charts=[*charts, *_speed_chart(comparison)],
        attribute_charts=attribute_charts,
        sequences=[_sequence_panel(comparison, index, summary) for index in range(len(sequences))],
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
    failures: dict[int, tuple[int, str]] = {}
    key = "accuracy" if restarts else "success_auc"
    for number, (entry, run) in enumerate(zip(comparison.entries, runs, strict=True)):
        overlaps = np.where(run.status == START, 1, frame_overlaps(run, sequence))
        score = cell(key, summary[entry.name]["by_sequence"][sequence.name][key])
        label = f"{entry.name} {score}" + " (trained on it)" * entry.trained_on[index]
        frames = np.flatnonzero(sequence.visible)
        chart.add(number, label, frames, overlaps[frames])
        lost = (run.status == TRACKED) & (overlaps < LOST_OVERLAP) & sequence.visible
        onsets = run.status == FAILURE if restarts else lost & ~np.r_[False, lost[:-1]]
        for order, frame in enumerate(np.flatnonzero(onsets)[:THUMBNAILS].tolist()):
            failures.setdefault(frame, (order, entry.name))
    shown = sorted(sorted(failures, key=failures.__getitem__)[:THUMBNAILS])
    images = sequence.images(shown) if shown and sequence.has_frames else iter(())
    thumbnails = [
        _thumbnail(image, frame, sequence, runs)
        | {"caption": f"frame {frame}: {failures[frame][1]}"}
        for frame, image in zip(shown, images, strict=False)
    ]
    return {"chart": chart, "thumbnails": thumbnails}


def _thumbnail(
    image: np.ndarray, frame: int, sequence: Sequence, runs: list[Run]
) -> dict[str, Any]:
    zoom = THUMBNAIL_WIDTH / image.shape[1]
    size = THUMBNAIL_WIDTH, max(1, round(image.shape[0] * zoom))
    small = cv2.cvtColor(cv2.resize(image, size, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2BGR)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1]
    shapes = [("#ffffff", outlines(sequence)[frame])]
    for number, run in enumerate(runs):  # VOT's files have no box for the failing frame itself
        shapes.append((colour(number), outlines(run)[frame - (run.status[frame] == FAILURE)]))
    return {
        "size": size,
        "jpeg": base64.b64encode(jpeg.tobytes()).decode(),
        "shapes": [
            (hue, np.round(c * zoom, 1).tolist()) for hue, c in shapes if np.isfinite(c).all()
        ],
    }
