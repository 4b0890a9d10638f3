"""What earlier releases stored still opens."""

import followspot
from followspot.hybrid.appearance import EvidenceWeights
from followspot.hybrid.calibration import Calibration
from followspot.networks.weights_file import SHIPPED, WeightsFile, _save_arrays


def test_weights_of_format_version_1(tmp_path, clip):
    shipped = WeightsFile.open(SHIPPED / "asrf-lite.safetensors")
    record = {
        "format_version": 1,
        "preset": "asrf-lite",
        "arguments": shipped.record["arguments"],
        "geometry": {"exemplar_size": 96, "search_size": 224, "context_size": 112},
        "trained_on": ["a video"],
    }
    _save_arrays(path := tmp_path / "old.safetensors", record, shipped.arrays())
    old = WeightsFile.open(path)
    assert old.geometry == shipped.geometry and old.record["trained_on"] == ["a video"]
    tracker, expected = followspot.load(weights=path), followspot.load()
    assert tracker.tracker.calibration == Calibration()
    for each in (tracker, expected):
        each.init(*clip[0])
    assert tracker.update(clip[5][0]).box == expected.update(clip[5][0]).box


def test_a_preset_of_release_0_2(tmp_path, clip):
    (tmp_path / "mine.yaml").write_text(
        "extends: asrf-lite\n"
        "class_path: asrf.lite_tracker.LiteTracker\n"
        "network: asrf.lite_network.LiteNetwork\n"
        "wrappers: [dfcnet.adaptive.AdaptiveTracker, dfcnet.schedule.KeyframeTracker]\n"
        "init_args: {calibration: [2.5, 4, -1], doubt: 1, narrow: true, rerank: false}"
    )
    tracker = followspot.load(tmp_path / "mine.yaml")
    assert tracker.tracker.weights == EvidenceWeights(2.5, 4, -1)
    tracker.init(*clip[0])
    assert not tracker.update(clip[1][0]).lost
