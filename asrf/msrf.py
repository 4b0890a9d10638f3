"""The Multi-Scale Receptive Field module, equations 10-12.

Branch i correlates conv_i(exemplar) with conv_i(search). That is linear in the search features,
so it equals one exemplar-sized kernel, the transposed convolution of conv_i(exemplar), plus a
constant. Training and tracking both use this form, which never convolves the search features.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

KERNELS = (1, 2, 3, 6)


class MSRF(nn.Module):
    """With `enabled` off there is one branch, SiamFC's plain correlation (equation 1).

    Correlations are multiplied by `gain`. A larger kernel leaves fewer cells to sum over, and
    `equalise` makes up for that; without it, SGD hardly trains the 6x6 branch.
    """

    def __init__(
        self, channels: int, gain: float, enabled: bool = True, equalise: bool = False
    ) -> None:
        super().__init__()
        self.gain, self.equalise = gain, equalise
        self.branch_names = [f"{size}x{size}" for size in KERNELS] if enabled else ["plain"]
        self.convs = nn.ModuleList(nn.Conv2d(channels, channels, k) for k in KERNELS if enabled)
        self.bias = nn.Parameter(torch.zeros(len(self.branch_names)))

    def named(self, values: Tensor, prefix: str) -> dict[str, Tensor]:
        """One value a branch, by the branch's name."""
        return {prefix + name: value for name, value in zip(self.branch_names, values, strict=True)}

    def forward(self, exemplar: Tensor) -> tuple[Tensor, Tensor]:
        """(B, C, 6, 6) features to (B, branches, C, 6, 6) kernels and (B, branches) constants."""
        if not self.convs:
            return self.gain * exemplar[:, None], self.bias.expand(len(exemplar), 1)
        kernels, constants = [], []
        for conv in self.convs:
            assert isinstance(conv, nn.Conv2d) and conv.bias is not None
            cells = conv(exemplar)  # equation 10
            shrinkage = (exemplar.shape[-1] / cells.shape[-1]) ** 2 if self.equalise else 1
            scaled = self.gain * shrinkage * cells
            kernels.append(F.conv_transpose2d(scaled, conv.weight))
            constants.append((scaled.sum((2, 3)) * conv.bias).sum(1))
        return torch.stack(kernels, 1), torch.stack(constants, 1) + self.bias


def fold(kernels: Tensor, constants: Tensor) -> tuple[Tensor, Tensor]:
    """Equation 12: the one branch whose map is the sum of all branches' maps."""
    return kernels.sum(1, keepdim=True), constants.sum(1, keepdim=True)


def correlate(kernels: Tensor, constants: Tensor, search: Tensor) -> Tensor:
    """Equation 11: MSRF's output and (B, C, S, S) features to (B, branches, S - 5, S - 5) maps.

    One matrix product and a sum along diagonals is much faster, on a CPU, than a convolution
    whose weights are an input.
    """
    branches, side, search_side = kernels.shape[1], kernels.shape[-1], search.shape[-1]
    cells = kernels.flatten(3).transpose(2, 3).flatten(1, 2)
    products = (cells @ search.flatten(2)).unflatten(1, (branches, -1)).flatten(2)
    taps = torch.arange(side, device=search.device)
    steps = torch.arange(search_side - side + 1, device=search.device)
    rows = taps[:, None] * (side * search_side**2 + search_side) + steps * search_side
    columns = taps[:, None] * (search_side**2 + 1) + steps
    diagonals = rows[:, None, :, None] + columns[None, :, None, :]
    terms = products.index_select(2, diagonals.flatten()).unflatten(2, (side * side, -1))
    return (terms.sum(2) + constants[..., None]).unflatten(2, (len(steps), len(steps)))
