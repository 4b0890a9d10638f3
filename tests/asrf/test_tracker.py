import numpy as np
import pytest
import torch
from torch import nn

import followspot
from asrf.network import AsrfNetwork
from followspot.presets.preset import Preset
from followspot.tracking.crops import CropGeometry

FRAME = np.zeros((600, 600, 3), np.uint8)


class Peak:
    """An engine whose maps have one peak, of a given height at each scale."""

    geometry = CropGeometry()

    def __init__(self, cell, heights):
        self.logits = np.full((3, 17, 17), -9, np.float32)
        self.logits[:, cell[0], cell[1]] = heights

    def run(self, graph, *inputs):
        return [self.logits]


def step(engine):
    tracker = Preset.find("asrf").tracker(engine)
    tracker.init(FRAME, (200, 200, 127, 127))  # two frame pixels a crop pixel
    return tracker.update(FRAME).box


def test_a_peak_moves_the_box_by_its_cells_times_the_stride():
    box = step(Peak((7, 11), [5, 5, 5]))
    assert box == pytest.approx((200 + 48, 200 - 16, 127, 127), abs=0.6)


@pytest.mark.parametrize(
    ("heights", "scale"),
    [([5, 5, 6], 1.025), ([5, 6, 5], 1 / 1.025), ([5, 5, 5.1], 1), ([-5, -5, -5], 1)],
)
def test_another_scale_must_beat_the_penalty(heights, scale):
    assert step(Peak((8, 8), heights)).w == pytest.approx(127 * (1 + 0.59 * (scale - 1)))


def test_a_siamfc_pytorch_checkpoint_gives_the_same_features(tmp_path):
    torch.manual_seed(0)
    theirs, layers = {}, []
    for layer in AsrfNetwork(False, False).backbone:
        if isinstance(layer, nn.Conv2d):
            layer.bias = nn.Parameter(torch.randn(layer.out_channels))
            prefix = f"backbone.conv{sum(isinstance(x, nn.Conv2d) for x in layers) + 1}"
        place = int(isinstance(layer, nn.BatchNorm2d))
        theirs |= {f"{prefix}.{place}.{key}": value for key, value in layer.state_dict().items()}
        layers.append(layer)
    torch.save(theirs, tmp_path / "siamfc.pth")
    network = followspot.load(
        "siamfc", weights=tmp_path / "siamfc.pth", backend="torch"
    ).engine.network
    crop = torch.randint(256, (1, 127, 127, 3), dtype=torch.uint8)
    expected = nn.Sequential(*layers).eval()(crop.permute(0, 3, 1, 2).float())
    torch.testing.assert_close(network.embed(crop), expected, atol=0.1, rtol=0.01)
