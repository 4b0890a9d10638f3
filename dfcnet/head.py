"""MDNet's fully connected layers and their update rule, for pretraining and tracking alike."""

from collections.abc import Iterable

import torch
import torch.nn.functional as F
from torch import Tensor, nn

POSITIVE_BATCH, NEGATIVE_BATCH = 32, 96
GRADIENT_CLIP = 10.0


class Head(nn.Module):
    """fc4 and fc5, which all videos share. Each video has its own fc6."""

    def __init__(self, inputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.fc4, self.fc5 = nn.Linear(inputs, hidden), nn.Linear(hidden, hidden)
        self.dropout = dropout
        for layer in (self.fc4, self.fc5):
            nn.init.normal_(layer.weight, std=0.01)
            nn.init.constant_(layer.bias, 0.1)

    def new_fc6(self, generator: torch.Generator | None = None) -> Tensor:
        """(2, hidden + 1): the weights for background and target, then their biases."""
        weights = torch.randn(
            2, self.fc5.out_features, generator=generator, device=self.fc5.weight.device
        )
        return F.pad(0.01 * weights, (0, 1))

    def hidden(self, features: Tensor, noise: torch.Generator | None = None) -> Tensor:
        """fc5's output. `noise` turns dropout on."""
        for layer in (self.fc4, self.fc5):
            features = layer(features).relu()
            if noise is not None and self.dropout:
                draws = torch.rand(features.shape, generator=noise, device=features.device)
                features = features * (draws >= self.dropout) / (1 - self.dropout)
        return features

    def forward(
        self, features: Tensor, fc6: Tensor, noise: torch.Generator | None = None
    ) -> Tensor:
        """(N, inputs) to (N, 2) logits, the second for the target."""
        return F.linear(self.hidden(features, noise), fc6[:, :-1], fc6[:, -1])


def batch_loss(logits: Tensor) -> Tensor:
    """Two-class cross-entropy for a batch that starts with its POSITIVE_BATCH positives."""
    labels = torch.arange(len(logits), device=logits.device) < POSITIVE_BATCH
    return F.cross_entropy(logits.float(), labels.long())


def sgd(
    slow: Iterable[Tensor], fast: Iterable[Tensor], rate: float, fused: bool = False
) -> torch.optim.SGD:
    """The `fast` layers learn at ten times the rate.

    A fused optimiser is faster, but under fp16 its gradients would be clipped while still scaled.
    """
    groups: list[dict] = [{"params": list(slow)}, {"params": list(fast), "lr": 10 * rate}]
    return torch.optim.SGD(groups, rate, momentum=0.9, weight_decay=5e-4, fused=fused)
