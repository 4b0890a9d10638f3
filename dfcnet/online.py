"""Learning one video's target while tracking it."""

import copy

import torch
from torch import Tensor

from dfcnet.head import GRADIENT_CLIP, NEGATIVE_BATCH, POSITIVE_BATCH, Head, batch_loss, sgd
from followspot.engine.pytorch import cpu_has_bf16


class Memory:
    """The newest `capacity` rows of features."""

    def __init__(self, capacity: int, first: Tensor) -> None:
        self.rows = first.new_empty(capacity, first.shape[1])
        self.count = 0
        self.add(first)

    def add(self, rows: Tensor) -> None:
        rows = rows[-len(self.rows) :]
        self.rows[torch.arange(self.count, self.count + len(rows)) % len(self.rows)] = rows
        self.count += len(rows)

    def draw(self, count: int, generator: torch.Generator, newest: int | None = None) -> Tensor:
        span = min(self.count, newest or self.count, len(self.rows))
        ages = torch.randint(span, (count,), generator=generator, device=generator.device)
        return self.rows.index_select(0, (self.count - 1 - ages) % len(self.rows))


class OnlineHead:
    """A copy of the pretrained fc4 and fc5, with a new fc6. No other layer learns online."""

    def __init__(self, pretrained: Head, seed: int, mined: int, rate: float) -> None:
        self.head = copy.deepcopy(pretrained).requires_grad_()
        self.mined = mined
        self.generator = torch.Generator(pretrained.fc4.weight.device).manual_seed(seed)
        self.fc6 = self.head.new_fc6(self.generator).requires_grad_()
        self.parameters = [*self.head.parameters(), self.fc6]
        self.optimizer = self._optimizer(rate)

    def _optimizer(self, rate: float) -> torch.optim.SGD:
        return sgd(self.head.parameters(), [self.fc6], rate, fused=True)

    def set_rate(self, rate: float) -> None:
        """The momentum starts again too."""
        self.optimizer = self._optimizer(rate)

    @torch.no_grad()
    def logits(self, features: Tensor) -> Tensor:
        return self.head(features, self.fc6)[:, 1]

    def _hardest(self, negatives: Tensor) -> Tensor:
        """Ranking them is most of an update's work, and needs little precision."""
        with torch.autocast("cpu", enabled=cpu_has_bf16()):
            return negatives[self.logits(negatives).topk(NEGATIVE_BATCH).indices]

    @torch.enable_grad()
    def learn(
        self, positives: Memory, negatives: Memory, steps: int, newest: int | None = None
    ) -> None:
        """Each step trains on the hardest of `mined` negatives, and on the `newest` positives."""
        for _ in range(steps):
            hardest = self._hardest(negatives.draw(self.mined, self.generator))
            batch = torch.cat([positives.draw(POSITIVE_BATCH, self.generator, newest), hardest])
            self.optimizer.zero_grad()
            batch_loss(self.head(batch, self.fc6, self.generator)).backward()
            torch.nn.utils.clip_grad_norm_(self.parameters, GRADIENT_CLIP)
            self.optimizer.step()
