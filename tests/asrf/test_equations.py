"""Each equation of the ASRF paper against a direct computation."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from asrf.losses import balanced_logistic_loss, cell_targets
from asrf.module import AsrfModule
from asrf.msrf import MSRF, correlate, fold
from asrf.network import AsrfNetwork
from asrf.srfb import SRFB
from followspot.boxes import overlap


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def crops(count, side):
    return torch.randint(256, (count, side, side, 3), dtype=torch.uint8)


def slide(exemplar, search):
    return torch.cat([F.conv2d(x[None], z[None]) for z, x in zip(exemplar, search, strict=True)])


def test_alexnet_has_siamfc_sizes():
    backbone = AsrfNetwork().backbone
    assert backbone(crops(1, 127)).shape == (1, 256, 6, 6)
    assert backbone(crops(1, 255)).shape == (1, 256, 22, 22)
    assert sum(p.numel() for p in backbone.parameters()) == pytest.approx(2.33e6, rel=0.005)


@pytest.mark.parametrize("srfb", [False, True])
@pytest.mark.parametrize("msrf", [False, True])
def test_each_module_switches_alone(srfb, msrf):
    network = AsrfNetwork(srfb, msrf).eval()
    assert network(crops(1, 127), crops(1, 255)).shape == (1, 4 if msrf else 1, 17, 17)
    assert any(name.startswith("srfb.") for name in network.state_dict()) == srfb
    assert (network.preset == "siamfc") == (not srfb and not msrf)


def test_srfb_is_equations_2_to_9():
    block, u = SRFB(5), torch.randn(4, 5, 6, 6)

    def norm_relu(values):
        return F.batch_norm(values, None, None, training=True).relu()

    kernels = [branch[0].weight for branch in block.branches]
    five = torch.zeros(5, 5, 5, 5)
    five[..., ::2, ::2] = kernels[2]
    fields = [norm_relu(F.conv2d(u, k, padding="same")) for k in (*kernels[:2], five)]
    assert [k.shape[-1] for k in kernels] == [1, 3, 3]
    exponentials = []
    for field, selector in zip(fields, block.selectors, strict=True):
        z = norm_relu(field.sum((2, 3)) / 36 @ selector[0].weight.T)
        assert z.shape[1] == 3  # ceil(5 / 2)
        exponentials.append(norm_relu(z @ selector[3].weight.T).exp())
    weights = [(e / sum(exponentials))[..., None, None] for e in exponentials]
    expected = sum(x * field for x, field in zip(weights, fields, strict=True))
    torch.testing.assert_close(block(u), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("gains", [[0.5] * 4, [0.5, 0.72, 1.125, 18]])
def test_msrf_is_equations_10_to_12_with_the_same_gradients(gains):
    module = MSRF(8, gain=0.5, equalise=gains[3] > 1).double()
    torch.nn.init.normal_(module.bias)
    z, x = torch.randn(2, 8, 6, 6).double(), torch.randn(2, 8, 22, 22).double()
    assert [conv.kernel_size[0] for conv in module.convs] == [1, 2, 3, 6]
    maps = torch.cat(
        [g * slide(conv(z), conv(x)) for g, conv in zip(gains, module.convs, strict=True)], 1
    )
    maps = maps + module.bias[:, None, None]
    ours = correlate(*module(z), x)
    torch.testing.assert_close(ours, maps)
    torch.testing.assert_close(correlate(*fold(*module(z)), x), maps.sum(1, keepdim=True))
    gradients = [
        torch.autograd.grad(m.square().sum(), list(module.parameters())) for m in (ours, maps)
    ]
    torch.testing.assert_close(*gradients)


def test_without_msrf_it_is_equation_1():
    z, x = torch.randn(2, 8, 6, 6), torch.randn(2, 8, 22, 22)
    torch.testing.assert_close(correlate(*MSRF(8, 1e-3, enabled=False)(z), x), 1e-3 * slide(z, x))


def test_loss_is_equations_13_and_14_balanced():
    logits, positive = torch.randn(2, 4, 17, 17), torch.rand(2, 17, 17) < 0.1
    for branch, loss in enumerate(balanced_logistic_loss(logits, positive)):
        v = logits[:, branch]
        halves = (1 + (-v[positive]).exp()).log().mean(), (1 + v[~positive].exp()).log().mean()
        torch.testing.assert_close(loss, sum(halves) / 2)


def test_total_loss_is_equation_15_and_each_branch_is_logged():
    module, logged = AsrfModule(), {}
    module.log_dict, module.log = logged.update, lambda *args, **kwargs: None
    box = torch.tensor([[100.0, 100, 55, 55]] * 2)
    batch = {
        "exemplar": crops(2, 127),
        "search": crops(2, 255),
        "box": box,
        "present": torch.ones(2).bool(),
    }
    loss = module.training_step(batch, 0)
    assert logged.pop("train/fused_loss") <= loss  # as the loss is convex
    assert list(logged) == [f"train/loss_{k}x{k}" for k in (1, 2, 3, 6)]
    torch.testing.assert_close(loss, sum(0.25 * value for value in logged.values()))


def test_labels_are_the_13_cells_around_the_target():
    labels = AsrfModule().labels(torch.tensor([[100.0, 103, 55, 55], [124, 92, 55, 55]]))
    assert labels.sum((1, 2)).tolist() == [13, 13]
    assert [label.nonzero().float().mean(0).tolist() for label in labels] == [[8, 8], [7, 11]]


def test_box_loss_measures_iou():
    a, b = np.random.default_rng(0).uniform(1, 20, (2, 200, 4))
    centred = [torch.tensor(np.hstack([v[:, :2] + v[:, 2:] / 2, v[:, 2:]])) for v in (a, b)]
    boxes, truth = (part[..., None, None] for part in centred)
    targets = cell_targets(boxes, truth, torch.zeros(200, 1, 1), torch.ones(200))
    iou, generalised = targets.quality.ravel(), 1 - targets.box_errors.ravel()
    np.testing.assert_allclose(iou, overlap(a, b), atol=1e-6)
    assert (generalised <= iou + 1e-6).all() and (generalised[iou == 0] < 0).all()
