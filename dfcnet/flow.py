"""Learned optical flow, and the choice between it and DIS."""

from pathlib import Path
from typing import Any

import numpy as np

from followspot.errors import InputError
from followspot.motion.flow import DenseFlow, Dis, Flow, Patch, lucas_kanade


class _Learned(DenseFlow):
    """A flow network with its publisher's weights, or with those in a file."""

    def __init__(self, weights: Path | None, device: str) -> None:
        from followspot.engine.pytorch import checked_device
        from followspot.networks.weights_file import read_checkpoint

        self.device = checked_device(device)
        try:
            self.network = self.build(download=weights is None)
        except OSError as error:
            raise InputError(
                f"cannot download the flow weights ({error}): name a file with flow_weights"
            ) from None
        if weights:
            content = read_checkpoint(weights)
            try:
                self.network.load_state_dict(content.get("state_dict", content))
            except RuntimeError:
                raise InputError(
                    f"{weights} does not hold {type(self.network).__name__}'s weights"
                ) from None
        self.network.eval().requires_grad_(False).to(self.device)

    def build(self, download: bool) -> Any:
        raise NotImplementedError

    def infer(self, pair: Any) -> Any:
        """(2, 3, S, S) RGB from 0 to 1, to (2, S, S)."""
        raise NotImplementedError

    def field(self, before: Patch, after: Patch) -> np.ndarray:
        import torch

        pair = (
            torch.from_numpy(np.stack([before.rgb, after.rgb])).to(self.device).permute(0, 3, 1, 2)
            / 255
        )
        return self.infer(pair.contiguous()).permute(1, 2, 0).contiguous().cpu().numpy()


class Raft(_Learned):
    """torchvision's small RAFT."""

    def build(self, download: bool) -> Any:
        from torchvision.models.optical_flow import raft_small

        return raft_small(weights="DEFAULT" if download else None)

    def infer(self, pair: Any) -> Any:
        return self.network(*(2 * pair - 1).split(1))[-1][0]


class FlowNet2(_Learned):
    """The paper's network, through ptlflow."""

    def build(self, download: bool) -> Any:
        try:
            import ptlflow
        except ImportError as error:
            raise InputError(
                f"flownet2 needs ptlflow, installed as docs/papers.md says: {error}"
            ) from None
        return ptlflow.get_model("flownet2", "things" if download else None)

    def infer(self, pair: Any) -> Any:
        return self.network({"images": pair.flip(1)[None]})["flows"][0, 0]  # ptlflow takes BGR


def make_flow(name: str, size: int, weights: str | None, device: str) -> Flow:
    learned = {"raft": Raft, "flownet2": FlowNet2}
    if name in ("dis", "lk") and weights is None and size >= 32:
        return Dis() if name == "dis" else lucas_kanade
    if name in learned and size >= 128 and size % 64 == 0:
        return learned[name](Path(weights) if weights else None, device)
    raise InputError(
        f"cannot use flow {name!r} with flow_size {size}: dis and lk take no weights and a size "
        "from 32, and raft and flownet2 take a multiple of 64 from 128"
    )
