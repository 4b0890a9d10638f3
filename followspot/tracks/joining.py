"""Joining a forward and a backward run over the frames between two of a target's boxes."""

from collections.abc import Callable, Iterable

import numpy as np

from followspot.boxes import overlap
from followspot.tracks.cues import Cues, Stretch
from followspot.tracks.rows import Reason, Row, Stamp
from followspot.tracks.smoothing import smooth
from followspot.tracks.track import RECORD, Track, record, runs_of
from followspot.tracks.tracks import Tracks

AGREEMENT = 0.3  # the IoU above which both runs are on one object
JITTER = 1 / 3  # the variance of one box, as a share of the drift over a whole stretch
SIZE_SMOOTHING = 3.0  # frames
DISPUTED_SCORE = 0.6


def assemble(
    cues: Cues, parts: Iterable[tuple[Stretch, Track]], time_of: Callable[[int], float]
) -> Tracks:
    """The user's own boxes, and the stretches between them."""
    pieces: dict[int, list[np.ndarray]] = {target: [] for target in cues.marks}
    for frame, target, box in cues.in_order():
        if box:
            pieces[target].append(record(Stamp(frame, time_of(frame)), Row.given(box))[None])
    for stretch, part in parts:
        if len(part):
            pieces[stretch.target].append(part.records)
    tracks = {}
    for target, own in pieces.items():
        records = np.concatenate(sorted(own, key=lambda piece: piece["frame"][0]), dtype=RECORD)
        tracks[target] = Track(records, cues.names.get(target, ""))
    return Tracks(tracks)


def join(stretch: Stretch, forward: Track | None, backward: Track | None) -> Track:
    """Each run covers the stretch, and is None if there is no box to start it from."""
    if not (forward and backward and stretch.opening and stretch.closing):
        only = forward or backward
        assert only is not None
        return only
    agree = overlap(forward.boxes, backward.boxes) > AGREEMENT
    progress = np.linspace(0, 1, len(agree) + 2)[1:-1]

    # A run's variance grows with the distance from its box, and the surer run counts more.
    trust_forward = (forward.scores + 1e-6) / (JITTER + progress)
    trust_backward = (backward.scores + 1e-6) / (JITTER + 1 - progress)
    share = trust_backward / (trust_forward + trust_backward)
    disputed = np.zeros(len(agree), bool)
    for run in runs_of(~agree):
        share[run], proven = _choose(run, backward.scores - forward.scores)
        disputed[run] = not proven

    ahead, behind = _shapes(forward.boxes), _shapes(backward.boxes)
    ahead, behind = (
        _without_drift(ahead, progress * agree[-1], ahead[-1], behind[-1]),
        _without_drift(behind, (1 - progress) * agree[0], behind[0], ahead[0]),
    )
    shapes = ahead + share[:, None] * (behind - ahead)
    first, last = _shapes(np.array([stretch.opening, stretch.closing]))
    log_sizes = np.vstack([first, shapes, last])[:, 2:]
    sizes = np.exp(smooth(np.arange(len(log_sizes), dtype=float), log_sizes, SIZE_SMOOTHING)[0])

    from_backward = np.where(agree, backward.scores > forward.scores, share == 1)
    records = forward.records.copy()
    records[from_backward] = backward.records[from_backward]
    records["box"] = np.hstack([shapes[:, :2] - sizes[1:-1] / 2, sizes[1:-1]]).round(2)
    sides, scores = records["box"][:, 2:], records["score"]
    np.maximum(sides, 0.01, out=sides)
    disputed &= ~forward.lost & ~backward.lost
    np.minimum(scores, DISPUTED_SCORE, out=scores, where=disputed)
    records["flaw"][disputed] = Reason.DISPUTED
    return Track(records, forward.name)


def _choose(run: slice, backward_lead: np.ndarray) -> tuple[np.ndarray, bool]:
    """Where the runs disagree: which frames take the backward one, and whether that is proven.

    A run that misses the box at its far end went astray when it left the other.
    """
    lead = backward_lead[run]
    at_opening, at_closing = run.start == 0, run.stop == len(backward_lead)
    if at_opening != at_closing:
        return np.full(len(lead), at_closing), True
    if not at_opening:
        return np.full(len(lead), lead.sum() > 0), False
    # They never meet, and each starts right: change over once, where that scores best.
    costs = np.cumsum([0, *lead])
    best = np.flatnonzero(costs <= costs.min() + 1e-9)
    return np.arange(len(lead)) >= best[len(best) // 2], False


def _shapes(boxes: np.ndarray) -> np.ndarray:
    """Centres, and logarithms of sizes."""
    return np.hstack([boxes[:, :2] + boxes[:, 2:] / 2, np.log(boxes[:, 2:])])


def _without_drift(
    shapes: np.ndarray, progress: np.ndarray, arrived: np.ndarray, right: np.ndarray
) -> np.ndarray:
    """Spreads the part of a run's last error that is not jitter back over the run."""
    errors = progress[:, None] * (right - arrived) / (1 + 2 * JITTER)
    growth = shapes[:, 2:] - arrived[2:]
    errors[:, :2] *= np.exp(growth)  # an offset scales with the target
    return shapes + errors
