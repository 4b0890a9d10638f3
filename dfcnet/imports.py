"""Weights from other projects."""

from typing import Any

from dfcnet.network import MdnetNetwork


def from_py_mdnet(checkpoint: dict[str, Any]) -> MdnetNetwork:
    """A checkpoint of hyeonseobnam/py-MDNet, which holds conv1-3, fc4 and fc5."""
    network, state = MdnetNetwork(), checkpoint["shared_layers"]
    layers = {
        "conv1.0": network.conv1,
        "conv2.0": network.conv2,
        "conv3.0": network.conv3,
        "fc4.0": network.head.fc4,
        "fc5.1": network.head.fc5,
    }
    for name, layer in layers.items():
        layer.load_state_dict({key: state[f"{name}.{key}"] for key in ("weight", "bias")})
    return network
