"""Where the slim form of asrf-lite has fewer channels, and the removal of the others."""

from typing import NamedTuple

from torch import Tensor, nn

# The outputs that each of these convolutions keeps. They are multiples of an AVX-512 register.
WIDTHS = {
    "backbone.early.0": 16,
    "backbone.early.2.0.conv": 16,
    "backbone.early.3.0.conv": 48,
    "backbone.late.0.0.pw_exp.conv": 96,
    "backbone.late.0.1.pw_exp.conv": 96,
    "backbone.late.0.2.pw_exp.conv": 96,
    "backbone.late.0.3.pw_exp.conv": 48,
    "backbone.late.0.4.pw_exp.conv": 64,
    "backbone.late.0.5.pw_exp.conv": 144,
    "trunk.2.1.0": 96,
    "trunk.3.1.0": 96,
    "recall.2.1.0": 48,
    "score_head.0.1.0": 48,
    "box_head.0.1.0": 96,
}


class Passage(NamedTuple):
    """Channels that one convolution makes, and only one other mixes."""

    layers: list[nn.Conv2d | nn.BatchNorm2d]  # the maker, and those that treat each channel alone
    reader: nn.Conv2d

    @classmethod
    def after(cls, network: nn.Module, maker: str) -> "Passage":
        layers = [
            each for each in network.modules() if isinstance(each, nn.Conv2d | nn.BatchNorm2d)
        ]
        first = layers.index(network.get_submodule(maker))  # type: ignore[arg-type]
        for last, layer in enumerate(layers[first + 1 :], first + 1):
            if isinstance(layer, nn.Conv2d) and layer.groups == 1:
                return cls(layers[first:last], layer)
        raise ValueError(f"no convolution reads {maker}")

    def keep(self, channels: list[int]) -> None:
        for layer in self.layers:
            for name, value in layer.state_dict(keep_vars=True).items():
                if value.ndim:
                    setattr(layer, name, _like(value, value.data[channels]))
            if isinstance(layer, nn.BatchNorm2d):
                layer.num_features = len(channels)
            elif layer.groups > 1:
                layer.in_channels = layer.out_channels = layer.groups = len(channels)
            else:
                layer.out_channels = len(channels)
        self.reader.weight = nn.Parameter(self.reader.weight.data[:, channels])
        self.reader.in_channels = len(channels)


def _like(old: Tensor, values: Tensor) -> Tensor:
    return nn.Parameter(values) if isinstance(old, nn.Parameter) else values


def slim_down(network: nn.Module) -> None:
    """Gives a new network its slim shape. `recipes/prune.py` chooses a trained one's channels."""
    present = dict(network.named_modules())
    for maker, width in WIDTHS.items():
        if maker in present:
            Passage.after(network, maker).keep(list(range(width)))
