"""Cut asrf-lite down to the slim form, which `conf/asrf/slim.yaml` then trains."""

import argparse
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch.utils.data import DataLoader

from asrf.lite_network import AsrfLiteNetwork
from asrf.slimming import WIDTHS, Passage
from followspot.networks.weights_file import describe, save_weights
from followspot.presets.loading import resolve
from recipes.pairs import training_pairs

Batch = dict[str, Tensor]
RIDGE = 1e-4  # as a share of the inputs' mean square


def watch(network: nn.Module, layer: nn.Conv2d, batch: Batch) -> tuple[Tensor, Tensor]:
    """The layer's input, as (places, channels x kernel), and its output, for the search crops."""
    calls: list[tuple[Tensor, Tensor]] = []
    with layer.register_forward_hook(lambda _, inputs, output: calls.append((inputs[0], output))):
        network(batch["exemplar"], batch["exemplar_size"], batch["search"])
    inputs, outputs = calls[-1]
    windows = F.unfold(inputs, layer.kernel_size, padding=layer.padding, stride=layer.stride)  # type: ignore[arg-type]
    return windows.mT.flatten(0, 1), outputs.flatten(2).mT.flatten(0, 1)


def best_channels(gram: Tensor, cross: Tensor, taps: int, count: int) -> list[int]:
    """Greedily, the channels whose `taps` inputs explain most of what is left of the outputs."""
    chosen: list[int] = []
    own = torch.arange(len(gram)).view(-1, taps)
    for _ in range(count):
        blocks = gram[own[:, :, None], own[:, None]] + 1e-9 * torch.eye(taps)
        gains = (cross[own] * torch.linalg.solve(blocks, cross[own])).sum((1, 2))
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        shares = torch.linalg.solve(blocks[best], gram[own[best]]).T
        gram, cross = gram - shares @ gram[own[best]], cross - shares @ cross[own[best]]
    return sorted(chosen)


@torch.no_grad()
def prune(
    student: nn.Module, teacher: nn.Module, maker: str, width: int, batches: list[Batch]
) -> None:
    """Keeps `width` of a layer's outputs, and refits their reader to match the teacher's."""
    passage, model = Passage.after(student, maker), Passage.after(teacher, maker)
    gram = cross = torch.zeros((), dtype=torch.float64)
    for batch in batches:
        inputs, _ = watch(student, passage.reader, batch)
        _, wanted = watch(teacher, model.reader, batch)
        gram, cross = gram + (inputs.T @ inputs).double(), cross + (inputs.T @ wanted).double()
    gram += RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
    taps = passage.reader.weight[0, 0].numel()
    channels = best_channels(gram, cross, taps, width)
    kept = torch.arange(len(gram)).view(-1, taps)[channels].flatten()
    passage.keep(channels)
    weights = torch.linalg.solve(gram[kept][:, kept], cross[kept])
    passage.reader.weight.copy_(weights.T.reshape(passage.reader.weight.shape))


def slim_twin(teacher: AsrfLiteNetwork, batches: list[Batch]) -> AsrfLiteNetwork:
    arguments: dict[str, Any] = teacher.arguments | {"srfb": False, "msrf": False}
    student = AsrfLiteNetwork(**arguments).eval()
    state = teacher.state_dict().items()
    student.load_state_dict({k: v for k, v in state if not k.startswith(("srfb", "msrf."))}, False)
    for maker, width in WIDTHS.items():
        prune(student, teacher, maker, width, batches)
    slim, pruned = AsrfLiteNetwork(**arguments, slim=True), student.state_dict()
    slim.load_state_dict({name: pruned[name] for name in slim.state_dict()})
    return slim


def main(source: str, data: Path, out: Path) -> None:
    preset, weights, _ = resolve(source, bare=True)
    teacher = preset.build_network(weights)
    assert isinstance(teacher, AsrfLiteNetwork)
    pairs = training_pairs(Path("conf/asrf/lite-distil.yaml"), data)
    slim = slim_twin(teacher, list(DataLoader(pairs, 16, sampler=range(256))))
    save_weights(out, describe(slim, weights.record["trained_on"]), slim.state_dict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", help="asrf-lite, or a weights file of its network")
    parser.add_argument("data", type=Path, help="the folder of training data")
    parser.add_argument("out", type=Path, help="a .safetensors file")
    main(**vars(parser.parse_args()))
