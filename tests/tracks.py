"""Tracks whose rows are known, and a clip in which the fish is hidden for a while."""

from functools import cache

import numpy as np

from followspot.synthetic import aquarium
from followspot.tracks.track import RECORD, Track

HIDDEN = range(18, 24)


def track_of(boxes, scores=0.9, first=0, name="", rate=30):
    records = np.zeros(len(boxes), RECORD)
    records["frame"] = first + np.arange(len(boxes))
    records["time"], records["box"], records["score"] = records["frame"] / rate, boxes, scores
    records["lost"], records["keyframe"] = records["score"] < 0.5, True
    return Track(records, name)


@cache
def blackout_clip():
    frames = enumerate(aquarium(30, 320, 240))
    return [(frame * (number not in HIDDEN), box) for number, (frame, box) in frames]
