import os

import numpy as np
import pytest
import torch

import followspot
from asrf.network import AsrfNetwork
from followspot.networks.weights_file import SHIPPED, WeightsFile, describe, save_weights
from followspot.presets.preset import Preset
from tests.followspot.test_trackers import boxes_on

LITE = SHIPPED / "asrf-lite.safetensors"


class Payload:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("asrf-light", {}, "unknown tracker .* asrf-lite"),
        ("asrf-lite", {"size_rat": 1}, "unknown option 'size_rat'.* size_rate"),
        ("asrf-lite", {"size_rate": "fast"}, "size_rate must be a number from 0 to 1"),
        ("asrf-lite", {"threads": 0}, "threads"),
        ("asrf-lite", {"device": "abacus"}, "not usable"),
        ("asrf-lite", {"precision": "fp8"}, "fp8"),
        ("asrf", {"weights": LITE}, "holds asrf-lite's weights"),
        ("asrf-lite", {"size_rate": -3}, "size_rate must be a number from 0 to 1"),
        ("asrf-lite", {"seed": -1}, "seed must be a whole number"),
        ("asrf-lite", {"weights": 5}, "weights must be text"),
        ("asrf-lite", {"engine": 5}, "unknown option 'engine'"),
        ("missing.ckpt", {}, "does not exist"),
    ],
)
def test_mistakes_are_named(name, options, cause):
    with pytest.raises(ValueError, match=cause):
        followspot.load(name, **options)


def test_a_yaml_file_extends_a_preset(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: asrf-lite\ninit_args: {size_rate: 0.125}")
    tracker, plain = followspot.load(tmp_path / "mine.yaml"), followspot.load("asrf-lite")
    assert (tracker.size_rate, tracker.shape_penalty) == (0.125, plain.shape_penalty)


def test_a_checkpoint_cannot_run_code(tmp_path):
    torch.save({"followspot": Payload(tmp_path / "ran")}, tmp_path / "bad.ckpt")
    with pytest.raises(ValueError, match="more than tensors"):
        followspot.load(tmp_path / "bad.ckpt")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 99}, "upgrade followspot"),
        ({"preset": "../other.yaml"}, "not a preset"),
        ({"arguments": {"backbone": "hf-hub:someone/model"}}, "MobileNets"),
    ],
)
def test_a_record_is_checked(tmp_path, change, cause):
    shipped = WeightsFile.open(LITE)
    save_weights(tmp_path / "w.safetensors", shipped.record | change, shipped.state())
    with pytest.raises(ValueError, match=cause):
        followspot.load(tmp_path / "w.safetensors")


def test_values_past_fp16_survive_saving(tmp_path):
    state = {"variance": torch.tensor([1e6]), "weight": torch.tensor([0.5])}
    save_weights(tmp_path / "w.safetensors", WeightsFile.open(LITE).record, state)
    stored = WeightsFile.open(tmp_path / "w.safetensors").state()
    assert stored["variance"].item() == 1e6 and stored["weight"].dtype == torch.half


def test_the_papers_network_agrees_on_every_engine(tmp_path, clip, capsys):
    torch.manual_seed(0)
    network, (frame, box) = AsrfNetwork(), clip[0]
    batch = torch.from_numpy(np.stack([f[50:177, 90:217] for f, _ in clip[::4]]))
    with torch.no_grad():
        for _ in range(40):  # BatchNorm's statistics settle
            network.embed(batch)
    save_weights(path := tmp_path / "asrf.safetensors", describe(network, []), network.state_dict())
    maps = []
    for options in ({"backend": "torch"}, {"precision": "fp32"}, {}):
        tracker = followspot.load(path, **options)
        tracker.init(frame, box)
        maps.append(tracker._logits(clip[3][0]).ravel())
    assert Preset.find("asrf").precision == "int8"
    np.testing.assert_allclose(maps[1], maps[0], atol=1e-4)
    assert np.corrcoef(maps[2], maps[0])[0, 1] > 0.99
    assert capsys.readouterr().err.count("preparing") == 2
    followspot.load(path)
    assert "preparing" not in capsys.readouterr().err


def test_weights_from_before_the_recent_exemplar_load_whole(tmp_path, clip):
    shipped = WeightsFile.open(LITE)
    arguments = {
        key: value for key, value in shipped.record["arguments"].items() if key != "recall"
    }
    state = {key: value for key, value in shipped.state().items() if not key.startswith("recall.")}
    save_weights(
        path := tmp_path / "old.safetensors", shipped.record | {"arguments": arguments}, state
    )
    old = followspot.load("hybrid", weights=path, backend="torch")
    plain = followspot.load("hybrid", weights=LITE, recall_weight=0, backend="torch")
    np.testing.assert_array_equal(boxes_on(clip[:12], old), boxes_on(clip[:12], plain))


def test_the_shipped_graphs_keep_the_first_and_the_recent_exemplar_apart(clip):
    onnx, pytorch = (followspot.load("asrf-lite", backend=name) for name in ("onnx", "torch"))
    frame, box = clip[0]
    for tracker in (onnx, pytorch):
        tracker.init(frame, (10, 10, 50, 50))
        other = tracker.recent
        tracker.init(frame, box)
        tracker.recent = other
    for narrow in (False, True):
        ours, theirs = (t.survey(frame, box.centre, t.target.zoom, narrow) for t in (onnx, pytorch))
        np.testing.assert_allclose(ours.logits, theirs.logits, atol=0.01)
