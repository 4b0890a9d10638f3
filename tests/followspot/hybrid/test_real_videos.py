"""Floors on real videos, a little under what the shipped weights reach."""

import numpy as np
import pytest

import followspot
from followspot.datasets.sequence import Sequence
from followspot.datasets.tables import read_regions
from followspot.evaluation.hiding import follow


def sequence_of(packed, name):
    if (video := packed / "field-dev" / f"{name}.mp4").exists():
        boxes = read_regions(video.with_suffix(".txt"))[0]
    else:
        video = packed / "otb-dev" / name / "img.mp4"
        boxes = read_regions(video.with_name("groundtruth_rect.txt"))[0] - [1, 1, 0, 0]
    return Sequence(name, name, [], boxes, video_file=video)


@pytest.mark.parametrize(
    ("preset", "name", "floor"),
    [
        ("hybrid", "Couple", 0.7),  # a shaking camera
        ("hybrid", "Crossing", 0.68),
        ("hybrid", "MotorRolling", 0.7),
        ("hybrid", "Human7", 0.77),
        ("hybrid", "ucsd_skiing", 0.75),  # grey
        ("hybrid", "ctc_fluo02_50", 0.85),  # among look-alikes
        ("precise", "Bird2", 0.75),
        ("precise", "Couple", 0.7),
        ("precise", "ucsd_skiing", 0.75),
    ],
)
def test_the_box_stays_on_the_target(packed, preset, name, floor):
    outcomes = list(follow(followspot.load(preset), sequence_of(packed, name)))
    assert np.nanmean([each.overlap for each in outcomes]) > floor
    assert np.mean([each.estimate.lost for each in outcomes]) < 0.05


@pytest.mark.parametrize("name", ["sbi_hall", "vottir_horse", "halmstad_ir_drone_073", "Toy"])
def test_a_hidden_target_is_called_lost_and_found_again(packed, name):
    outcomes = list(follow(followspot.load(), sequence_of(packed, name).head(110), range(40, 70)))
    assert np.mean([each.estimate.lost for each in outcomes if each.hidden]) > 0.9
    assert all(each.overlap > 0.3 and not each.estimate.lost for each in outcomes[-5:])
