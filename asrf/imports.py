"""Weights from other projects."""

from torch import Tensor, nn

from asrf.network import AsrfNetwork


def from_siamfc_pytorch(state: dict[str, Tensor]) -> AsrfNetwork:
    """A checkpoint of huanglianghua/siamfc-pytorch. A bias before BatchNorm joins its mean."""
    network = AsrfNetwork(srfb=False, msrf=False)
    convs = [layer for layer in network.backbone if isinstance(layer, nn.Conv2d)]
    norms = [layer for layer in network.backbone if isinstance(layer, nn.BatchNorm2d)]
    for number, conv in enumerate(convs, 1):
        conv.load_state_dict(
            {key: state[f"backbone.conv{number}.0.{key}"] for key in conv.state_dict()}
        )
    for number, norm in enumerate(norms, 1):
        values = {key: state[f"backbone.conv{number}.1.{key}"] for key in norm.state_dict()}
        values["running_mean"] = values["running_mean"] - state[f"backbone.conv{number}.0.bias"]
        norm.load_state_dict(values)
    return network
