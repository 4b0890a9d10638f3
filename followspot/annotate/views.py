"""What the page is told, as JSON."""

from typing import Any

import numpy as np

from followspot.annotate.session import Session
from followspot.outputs.drawing import colour_of
from followspot.tracks.rows import GIVEN, Reason
from followspot.tracks.track import Track
from followspot.tracks.tracks import Tracks

BINS = 1200  # at most, along the timeline
NO_ROW, PENDING = 102, 101  # in place of a score from 0 to 100
PATH_REACH = 20  # frames on each side


def state(session: Session) -> dict[str, Any]:
    with session.lock:
        (cues, tracker), store, preview = session.work, session.store, session.preview()
        tracks, progress = session.tracks, session.progress()
        history = {"canUndo": bool(session.past), "canRedo": bool(session.future)}
    failure = store and store.failure
    return history | {
        "tracker": tracker,
        "progress": progress,
        "saving": bool(store and store.saving),
        "problem": f"Not saved: {failure}" if failure else session.runner.problem,
        "doubts": _doubts(tracks),
        "targets": [
            {
                "id": target,
                "name": track.name,
                "colour": "#{:02x}{:02x}{:02x}".format(*colour_of(target)),
                "boxes": sorted(frame for frame, box in cues.marks[target].items() if box),
                "ends": sorted(frame for frame, box in cues.marks[target].items() if not box),
                "scores": _timeline(track, len(session.reel.numbers)),
            }
            for target, track in preview.items()
        ],
    }


def frame_rows(session: Session, number: int) -> dict[str, Any]:
    time, rows = session.reel.footage.time_of(number), []
    for target, track in session.preview().items():
        if row := track.at(number):
            near = track.within(range(number - PATH_REACH, number + PATH_REACH + 1))
            rows.append(
                {
                    "target": target,
                    "box": row.box,
                    "score": row.score,
                    "lost": row.lost,
                    "given": row.score == GIVEN,
                    "pending": row.flaw == Reason.PENDING,
                    "why": str(row.reason),
                    "path": near.centres[~near.lost].round(1).tolist(),
                }
            )
    return {"time": time, "rows": rows}


def _timeline(track: Track, length: int) -> list[int]:
    """Each bin's lowest score, so that a single bad frame shows in a long video."""
    count = min(length, BINS)
    levels = np.floor(100 * np.where(track.lost, np.minimum(track.scores, 0.49), track.scores))
    levels[track.records["flaw"] == Reason.PENDING] = PENDING
    bins = np.full(count, float(NO_ROW))
    np.minimum.at(bins, track.frames * count // length, levels)
    return bins.astype(int).tolist()


def _doubts(tracks: Tracks) -> list[dict[str, Any]]:
    tracked = {
        n: track.where(track.records["flaw"] != Reason.PENDING) for n, track in tracks.items()
    }
    return [
        {"target": d.target, "first": d.first.number, "last": d.last.number, "why": d.why}
        for d in Tracks(tracked).doubts()
    ]
