"""Weights from other projects."""

from typing import Any

from torch import nn

from dfcnet.network import MdnetNetwork


def py_mdnet_layers(network: MdnetNetwork) -> nn.Module:
    """The network's own layers, under the names that hyeonseobnam/py-MDNet gives them."""
    layers = {name: [getattr(network, name)] for name in ("conv1", "conv2", "conv3")}
    layers |= {"fc4": [network.head.fc4], "fc5": [nn.Identity(), network.head.fc5]}
    return nn.ModuleDict({name: nn.Sequential(*parts) for name, parts in layers.items()})


def from_py_mdnet(checkpoint: dict[str, Any]) -> MdnetNetwork:
    network = MdnetNetwork()
    py_mdnet_layers(network).load_state_dict(checkpoint["shared_layers"])
    return network
