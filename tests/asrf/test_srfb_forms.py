"""The forms of SRFB that are not the paper's, and the record of what it selects."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import followspot
from asrf.addon_module import AddonModule
from asrf.module import AsrfModule
from asrf.network import AsrfNetwork
from asrf.selection import PERCENTS, mean_selection, selection_by_channel
from followspot.networks.weights_file import describe, save_weights
from followspot.tracking.target import Target

MENDED = {"residual": True, "shared_selection": True, "wide_exemplar": True}


def middle(crops, side):
    start = (crops.shape[1] - side) // 2
    return crops[:, start : start + side, start : start + side]


@pytest.fixture
def search(clip):
    torch.manual_seed(0)
    return torch.from_numpy(np.stack([frame[16:223, 60:267] for frame, _ in clip[:29:28]]))


def test_a_residual_srfb_starts_as_the_baseline_and_all_of_it_learns(search):
    plain = AsrfModule(False, False, initial_weights="siamfc").network.eval()
    mended = AsrfModule(True, False, initial_weights="siamfc", **MENDED).network.eval()
    expected = plain(middle(search, 127), search)
    torch.testing.assert_close(mended(middle(search, 159), search), expected, atol=1e-4, rtol=1e-4)
    optimizer = torch.optim.SGD(mended.srfb.parameters(), 0.1)
    for _ in range(3):  # the gain, then each selector's last gain, then the layers before it
        mended(middle(search, 159), search).sigmoid().mean().backward()
        optimizer.step()
    assert [name for name, p in mended.srfb.named_parameters() if not p.grad.any()] == []


@pytest.mark.parametrize(("wide", "shared"), [(True, True), (True, False), (False, True)])
def test_a_patch_is_embedded_alike_in_both_crops_only_with_both_options(search, wide, shared):
    network = AsrfNetwork(shared_selection=shared, wide_exemplar=wide).eval()
    with torch.no_grad():
        exemplar, selection = network.embed_exemplar(middle(search, network.geometry.exemplar_size))
        same_cells = network.embed(search, *selection)[..., 5:11, 5:11]
    assert torch.allclose(exemplar, same_cells, atol=1e-4) == (wide and shared)


def test_the_mended_form_is_stored_and_tracks_on_both_back_ends(clip, tmp_path):
    network = AsrfModule(True, False, initial_weights="siamfc", **MENDED).network
    torch.nn.init.constant_(network.srfb.gain, 0.1)
    save_weights(path := tmp_path / "w.safetensors", describe(network, []), network.state_dict())
    boxes = []
    for backend in ("onnx", "torch"):
        tracker = followspot.load(path, backend=backend, precision="fp32")
        tracker.init(*clip[0])
        boxes.append(tracker.update(clip[2][0]).box)
    np.testing.assert_allclose(*boxes, atol=0.01)
    np.testing.assert_allclose(boxes[0].centre, clip[2][1].centre, atol=3)
    assert AsrfNetwork().arguments == {"srfb": True, "msrf": True}


def test_opposite_choices_cancel_in_the_means_but_not_in_the_shift():
    rising = np.linspace(0, 1, 5)
    channel = np.stack([rising, np.zeros(5), 1 - rising])
    figures = mean_selection(np.stack([channel, channel[::-1]], -1))
    assert figures["srfb/1x1_at_50"] == figures["srfb/1x1_at_200"] == 0.5
    assert figures["srfb/shift"] == 1


def test_msrf_joins_a_baseline_as_correlations_of_its_averaged_features(search):
    plain = AddonModule("siamfc", srfb=False, msrf=False).network.eval()
    grown = AddonModule("siamfc", srfb=False, msrf=True).network.eval()
    exemplar = middle(search, 127)
    maps = grown(exemplar, search)
    torch.testing.assert_close(maps[:, :1], plain(exemplar, search), atol=1e-4, rtol=1e-4)
    means = plain.embed(exemplar).mean((2, 3), keepdim=True)
    products = (means * F.avg_pool2d(plain.embed(search), 6, 1)).sum(1)
    torch.testing.assert_close(maps[:, 3], 0.036 * products + plain.msrf.bias, atol=1e-4, rtol=1e-4)


def test_only_the_last_convolutions_and_the_modules_go_on_learning():
    network = AddonModule("siamfc").network
    convolutions = [each for each in network.backbone if isinstance(each, torch.nn.Conv2d)]
    assert [each.weight.requires_grad for each in convolutions] == [False] * 3 + [True] * 2
    assert all(p.requires_grad for p in [*network.srfb.parameters(), *network.msrf.parameters()])


def test_a_shared_selection_is_recorded_as_the_exemplar_makes_it(clip):
    torch.manual_seed(0)
    network = AsrfNetwork(shared_selection=True, wide_exemplar=True).eval()
    exemplar = Target(*clip[0], network.geometry).exemplar(clip[0][0])
    _, (expected,) = network.embed_exemplar(torch.from_numpy(exemplar)[None])
    recorded = selection_by_channel(network, clip[:1])[:, PERCENTS.index(100)]
    np.testing.assert_allclose(recorded, expected[:, 0].detach(), atol=1e-3)


def test_only_the_selectors_take_batch_statistics():
    module = AddonModule("siamfc")
    module.trainer = SimpleNamespace(estimated_stepping_batches=100, global_step=0)
    module.on_train_batch_start({}, 0)
    kinds = torch.nn.BatchNorm1d, torch.nn.BatchNorm2d
    learning = {(type(each), each.training) for each in module.modules() if type(each) in kinds}
    assert learning == {(kinds[0], True), (kinds[1], False)}
