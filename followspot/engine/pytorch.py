"""The PyTorch engine: for GPUs, and for a network that is being trained."""

import numpy as np
import torch

from followspot.errors import InputError
from followspot.networks.base import Network


def checked_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"device {name!r} is not usable: {str(error).splitlines()[0]}") from None


def cpu_has_bf16() -> bool:
    """A CPU without bf16 instructions emulates them, which is far slower than fp32."""
    return torch.cpu._is_avx512_bf16_supported()


class TorchEngine:
    def __init__(self, network: Network) -> None:
        self.network, self.geometry = network, network.geometry
        self.calibration = network.calibration
        self.device = next(network.parameters()).device

    def run(self, graph: str, *inputs: np.ndarray) -> list[np.ndarray]:
        with torch.no_grad():
            tensors = [torch.from_numpy(array).to(self.device) for array in inputs]
            return [output.cpu().numpy() for output in getattr(self.network, graph)(*tensors)]
