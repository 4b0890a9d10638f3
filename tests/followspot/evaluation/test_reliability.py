import numpy as np
import pytest

import followspot
from followspot.evaluation.hiding import without_target
from followspot.evaluation.reliability import Sample, fit_calibration
from followspot.hybrid.calibration import Calibration
from followspot.networks.weights_file import SHIPPED, WeightsFile
from tests import miniatures


def test_the_fit_recovers_the_chances_behind_the_outcomes():
    rng, true = np.random.default_rng(0), Calibration(0.6, 0.3, 1.2)
    margins, unbroken = rng.uniform(-8, 8, 20000), rng.random(20000) < 0.5
    logits = np.array(list(map(true.logit, margins, unbroken)))
    right = rng.logistic(size=20000) < logits
    fitted = fit_calibration(list(map(Sample, margins, unbroken, right)))
    assert vars(fitted) == pytest.approx(vars(true), abs=0.1)


def test_hiding_removes_the_target_and_leaves_the_scene(clip):
    frame, box = clip[0]
    changed = (without_target(frame, box) != frame).any(2)
    rows, columns = np.nonzero(changed)
    assert box.x - box.w < columns.min() < box.x and box.y + box.h < rows.max() < box.y + 2 * box.h
    orange = [(image[..., 0] > 240) & changed for image in (frame, without_target(frame, box))]
    assert orange[0].sum() > 200 and not orange[1].any()


def test_calibrate_writes_weights_whose_scores_follow_the_fit(cli, clip, tmp_path):
    miniatures.write_video(tmp_path / "fish.mp4", clip)
    np.savetxt(tmp_path / "fish.txt", miniatures.truth(clip), delimiter=",")
    out = tmp_path / "weights" / "mine.safetensors"
    assert "on the object" in cli("calibrate", tmp_path, "--out", out)
    mine, shipped = WeightsFile.open(out), WeightsFile.open(SHIPPED / "hybrid.safetensors")
    np.testing.assert_equal(mine.arrays(), shipped.arrays())
    assert mine.calibration != shipped.calibration
    margins = [
        followspot.load(weights=file.path).init(*clip[0]).raw_score
        / file.calibration["unbroken_gain"]
        for file in (mine, shipped)
    ]
    assert margins[0] == pytest.approx(margins[1])
    assert "new .safetensors" in cli.fails("calibrate", tmp_path, "--out", out)
    other = tmp_path / "other.safetensors"
    assert "only hybrid" in cli.fails(
        "calibrate", tmp_path, "--tracker", "asrf-lite", "--out", other
    )
