import itertools

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from followspot.boxes import corners_of
from followspot.datasets.sequence import Sequence
from followspot.evaluation import reset
from followspot.evaluation.metrics import TrackingScores
from followspot.evaluation.overlaps import polygon_overlap
from followspot.evaluation.protocols import run_protocol, start_box, with_restarts
from followspot.evaluation.run import FAILURE, SKIPPED, START, TRACKED, Run
from followspot.evaluation.scoring import Scoring
from followspot.evaluation.tallies import add
from tests.miniatures import Scripted, write_frames

BOX, HALF, AWAY, NONE = [10, 10, 20, 20], [10, 10, 20, 10], [70, 70, 9, 9], [np.nan] * 4


def sequence_of(boxes, kind="own", frames=(), **fields):
    return Sequence("s", "s", frames, np.array(boxes, float), kind, **fields)


def run_of(boxes, status=None, **fields):
    return Run(np.array(boxes, float), np.array(status or [TRACKED] * len(boxes)), **fields)


def score(pairs, scoring=Scoring("ope")):  # noqa: B008
    return scoring.scores(add(scoring.tally([run], sequence) for run, sequence in pairs))


@pytest.fixture
def still(tmp_path):
    write_frames(tmp_path, [(np.zeros((100, 100, 3), np.uint8), None)], "{}.png")
    return sequence_of([BOX] * 12, "vot", [tmp_path / "1.png"] * 12, rate=10)


def test_a_perfect_tracker_scores_20_of_21():
    assert score([(run_of([BOX] * 3), sequence_of([BOX] * 3))])["success_auc"] == pytest.approx(
        20 / 21
    )


def test_auc_averages_sequences_but_ao_pools_frames_after_the_first():
    pairs = [
        (run_of([AWAY, HALF]), sequence_of([BOX] * 2)),
        (run_of([BOX] * 4), sequence_of([BOX] * 4)),
    ]
    scores = score(pairs)
    assert scores["success_auc"] == pytest.approx((15 + 20) / 2 / 21)
    assert (scores["ao"], scores["sr50"]) == pytest.approx((3.5 / 4, 3 / 4))
    assert (scores["precision"], scores["norm_precision"]) == (1, 0.75)
    metric = TrackingScores()
    for run, sequence in pairs:
        metric.update([run], sequence)
    assert {key: value.item() for key, value in metric.compute().items()} == pytest.approx(scores)


@pytest.mark.parametrize(
    ("kind", "success", "precision"),
    [("otb", 0.5, 1), ("uav123", 0.5, 1), ("lasot", 0.5, 0.5), ("got10k", 1, 1), ("own", 1, 1)],
)
def test_frames_without_truth_follow_each_benchmark(kind, success, precision):
    scores = score([(run_of([BOX, AWAY]), sequence_of([BOX, NONE], kind))])
    assert (scores["success_auc"], scores["precision"]) == pytest.approx(
        (success * 20 / 21, precision)
    )


def test_speed_is_frames_over_total_time():
    run = run_of([BOX] * 4, seconds=np.array([0.7, 0.1, 0.1, 0.1]), keyframes=1)
    scores = score([(run, sequence_of([BOX] * 4))])
    assert (scores["fps"], scores["keyframe_ratio"]) == pytest.approx((4, 0.25))


@given(
    arrays(float, (40, 4), elements=st.integers(-3, 12)),
    arrays(float, (40, 4, 2), elements=st.integers(-3, 12)),
    st.sampled_from([None, (8, 6)]),
)
def test_polygon_overlap_is_shapelys(boxes, quads, size):
    rectangles = corners_of(boxes)
    a, b = (shapely.convex_hull(shapely.multipoints(points)) for points in (rectangles, quads))
    if size:
        a, b = (shapely.intersection(shape, shapely.box(0, 0, *size)) for shape in (a, b))
    common = shapely.area(shapely.intersection(a, b))
    expected = common / np.maximum(shapely.area(a) + shapely.area(b) - common, 1e-9)
    np.testing.assert_allclose(polygon_overlap(rectangles, quads, size), expected, atol=1e-4)


def test_eao_extends_failed_pieces_with_zeros_and_ends_the_others():
    status = [START, TRACKED, FAILURE, *[SKIPPED] * 4, START, *[TRACKED] * 12]
    run, sequence = (
        run_of([NONE, BOX, *[NONE] * 6, *[HALF] * 12], status),
        sequence_of([BOX] * 20, "vot"),
    )
    total = reset.tally([run], sequence)
    expected = [1] + [(1 / n + 0.5) / 2 for n in range(1, 13)]
    np.testing.assert_allclose(reset.eao_curve(total), expected)
    assert reset.scores(total, None) == {"accuracy": 0.5, "robustness": 1, "failures": 1}


def test_a_failure_skips_four_frames_and_restarts(still):
    run = with_restarts(Scripted([BOX, HALF, AWAY, *[BOX] * 9]), still)
    assert run.status.tolist() == [START, TRACKED, FAILURE, *[SKIPPED] * 4, START, *[TRACKED] * 4]


def test_in_real_time_a_slow_tracker_misses_frames_after_its_grace(still):
    clock = itertools.count(step=0.25).__next__  # each call takes two and a half frames
    run = with_restarts(Scripted([[10 + n, 10, 20, 20] for n in range(12)]), still, True, clock)
    assert (run.boxes[:, 0] - 10).tolist() == [0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7]


def test_only_a_tracker_with_a_seed_is_repeated(still):
    tracker = Scripted([BOX] * 999)
    assert len(run_protocol("vot", tracker, still)) == 1
    tracker.seed = 7
    assert len(run_protocol("vot", tracker, still)) == 15 and tracker.seed == 7


def test_a_rotated_start_box_keeps_its_area():
    diamond = np.array([[[10, 0], [20, 10], [10, 20], [0, 10]]], float)
    box = start_box(sequence_of([[0, 0, 20, 20]], corners=diamond), 0)
    assert (*box.centre, *box.size) == pytest.approx((10, 10, 200**0.5 + 1, 200**0.5 + 1))
