import copy

import numpy as np
import pytest
import torch

import followspot
from asrf.lite_module import LiteModule
from asrf.slimming import WIDTHS, Passage
from dfcnet.transfer import TransferModule
from followspot.tracking.target import Target
from recipes.prune import best_channels, prune


@pytest.fixture(scope="module")
def batch(clip):
    geometry = followspot.load("asrf-lite").engine.geometry
    targets = [(Target(frame, box, geometry), frame) for frame, box in clip[:8]]
    parts = {
        "exemplar": [target.exemplar(frame) for target, frame in targets],
        "exemplar_size": [np.float32(target.size * target.zoom) for target, _ in targets],
        "search": [target.search(frame, target.zoom) for target, frame in targets],
    }
    return {name: torch.from_numpy(np.stack(values)) for name, values in parts.items()}


@torch.no_grad()
def predict(network, batch):
    return network.eval()(*batch.values())


@pytest.mark.parametrize(("srfb", "msrf"), [(True, False), (False, True), (True, True)])
def test_modules_added_to_the_slim_form_start_by_changing_nothing(batch, srfb, msrf):
    plain = LiteModule(initial_weights="hybrid").network
    larger = LiteModule(initial_weights="hybrid", srfb=srfb, msrf=msrf).network
    assert (plain.srfb, plain.msrf) == (None, None)
    assert (larger.srfb is not None, larger.msrf is not None) == (srfb, msrf)
    for found, expected in zip(predict(larger, batch)[:4], predict(plain, batch), strict=False):
        torch.testing.assert_close(found, expected)


def test_reordering_a_passages_channels_changes_nothing(batch):
    network = LiteModule(initial_weights="asrf-lite").network
    expected = predict(network, batch)
    for maker in WIDTHS:
        passage = Passage.after(network, maker)
        passage.keep(list(reversed(range(passage.reader.in_channels))))
    torch.testing.assert_close(predict(network, batch).logits, expected.logits, atol=1e-3, rtol=0)


def test_pruning_keeps_the_channels_that_explain_the_outputs():
    generator = torch.Generator().manual_seed(0)
    inputs = torch.randn(500, 6 * 2, generator=generator).double()
    inputs[:, 10:] = inputs[:, 2:4] + 0.1 * inputs[:, 10:]  # channel 5 nearly repeats channel 1
    outputs = inputs[:, [2, 3, 8]] * torch.tensor([5.0, 5, 1])
    assert best_channels(inputs.T @ inputs, inputs.T @ outputs, taps=2, count=2) == [1, 4]


def test_pruning_refits_what_is_left(batch):
    teacher, maker = LiteModule(initial_weights="asrf-lite").network.eval(), "backbone.early.0"
    pruned, cut = copy.deepcopy(teacher), copy.deepcopy(teacher)
    prune(pruned, teacher, maker, 16, [batch])
    Passage.after(cut, maker).keep(list(range(16)))
    wanted = predict(teacher, batch).features
    errors = [(predict(each, batch).features - wanted).abs().mean() for each in (pruned, cut)]
    assert errors[0] < errors[1] / 3


def test_a_backbone_of_another_shape_is_refused():
    with pytest.raises(followspot.InputError, match="layers of hybrid do not fit dfcnet-lite"):
        TransferModule(backbone_weights="hybrid")
