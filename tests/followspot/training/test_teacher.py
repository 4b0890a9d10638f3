"""Distillation from a ResNet into the papers' backbones."""

from types import SimpleNamespace

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from asrf.guided_module import GuidedModule
from dfcnet.distillation import DistillationModule


class Averages(nn.Module):
    """Stands in for the ResNet: its cell i is the mean of the pixels around stride x i."""

    def forward(self, pixels):
        return [F.avg_pool2d(pixels, 9, stride, 4) for stride in (8, 16)]


def guided():
    module = GuidedModule(pretrained=False)

    def conv4(crops):
        module.network.backbone(crops)
        return module.conv4_features

    return module, conv4


def distilled():
    module = DistillationModule(pretrained=False)
    return module, module.network.convolve


@pytest.mark.parametrize("build", [guided, distilled])
def test_the_teachers_cells_lie_under_the_students(build):
    torch.manual_seed(0)
    module, student = build()
    module.eval().teacher.resnet = Averages()
    crops = (255 * torch.rand(8, 207, 207, 3)).requires_grad_()
    features = student(crops)
    features[..., 4, 2].sum().backward()
    rows, columns = crops.grad.abs().sum((0, 3)).nonzero().T
    spot = torch.zeros(1, 207, 207, 3)
    spot[0, (rows.min() + rows.max()) // 2, (columns.min() + columns.max()) // 2] = 255
    targets = module.teacher.targets(spot, features.shape[2])
    assert targets.shape[2:] == features.shape[2:]
    for scale in targets[0, ::3]:
        assert divmod(int(scale.argmax()), len(scale)) == (4, 2)


@pytest.mark.parametrize("build", [guided, distilled])
def test_conv1_is_the_teachers_and_stays_so(build):
    module, _ = build()
    module.start_afresh()
    conv1 = next(module.network.parameters())
    margin = (conv1.shape[-1] - 7) // 2
    ours = conv1[:48, :, margin : margin + 7, margin : margin + 7].flatten(1)
    theirs = module.teacher.resnet.conv1.weight.flatten(1)
    assert (F.normalize(ours) @ F.normalize(theirs).T).amax(1).min() > 0.999
    assert not conv1.requires_grad


def test_a_distillation_checkpoint_of_version_1_resumes():
    stored, module = DistillationModule(pretrained=False), DistillationModule(pretrained=False)
    state = {
        **stored.network.state_dict(prefix="network."),
        **stored.teacher.resnet.state_dict(prefix="teacher."),
        **stored.teacher.probe.state_dict(prefix="probe."),
    }
    checkpoint = {"state_dict": state, "optimizer_states": [{}], "followspot": {"trained_on": []}}
    module.trainer = SimpleNamespace(state=SimpleNamespace(fn="validate"))
    module.on_load_checkpoint(checkpoint)
    module.load_state_dict(checkpoint["state_dict"])
    torch.testing.assert_close(module.state_dict(), stored.state_dict())
    assert checkpoint["optimizer_states"] == []
