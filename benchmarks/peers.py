"""Other projects' trackers behind our interface, from copies that the user names."""

import contextlib
import importlib
import io
import runpy
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

import followspot
from followspot import Box, Estimate, Tracker
from followspot.datasets.sequence import Sequence
from followspot.tracking.frames import Image, whole


class Peer(Tracker):
    """An object with `init(frame, box)` and `update(frame)`."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.peer = make()

    def start(self, frame: np.ndarray, box: Box) -> float:
        self.peer.init(frame, np.array(box))
        return 1

    def step(self, frame: Image) -> Estimate:
        return Estimate(Box(*self.peer.update(frame)), 1, 1)


class OpenCvPeer(Peer):
    def start(self, frame: np.ndarray, box: Box) -> float:
        self.peer.init(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR), [max(1, round(v)) for v in box])
        self.box = box
        return 1

    def step(self, frame: Image) -> Estimate:
        found, box = self.peer.update(cv2.cvtColor(whole(frame), cv2.COLOR_RGB2BGR))
        self.box = Box(*box) if found else self.box
        return Estimate(self.box, 1, 1, lost=not found)


def nanotrack(folder: Path, threads: int) -> Tracker:
    """`folder` has NanoTrack v3's two ONNX files, and nanotrack.py with a class that runs them."""
    return Peer(lambda: runpy.run_path(str(folder / "nanotrack.py"))["NanoTrack"](folder, threads))


def vittrack(model: Path, threads: int) -> Tracker:
    settings = cv2.TrackerVit.Params()
    settings.net = str(model)
    return OpenCvPeer(lambda: cv2.TrackerVit.create(settings))


def csrt(unused: Path, threads: int) -> Tracker:
    """Needs opencv-contrib-python-headless in place of the plain flavour."""
    return OpenCvPeer(cv2.TrackerCSRT.create)  # type: ignore[attr-defined]


def siamfc_pytorch(checkout: Path, threads: int) -> Tracker:
    """Untrained, so only its speed means anything. It imports got10k."""
    import torch

    torch.set_num_threads(threads)
    sys.path.insert(0, str(checkout))
    return Peer(importlib.import_module("siamfc").TrackerSiamFC)


PEERS = {
    "nanotrack": nanotrack,
    "vittrack": vittrack,
    "csrt": csrt,
    "siamfc-pytorch": siamfc_pytorch,
}


def py_mdnet(checkout: Path, sequence: Sequence) -> tuple[np.ndarray, float]:
    """py-MDNet's boxes and seconds with `mdnet`'s network, which has no response normalisation.

    It has no interface of single frames, and reads them itself.
    """
    import scipy.misc
    import torch

    from dfcnet.imports import py_mdnet_layers

    weights = py_mdnet_layers(followspot.load("mdnet").engine.network).state_dict()  # type: ignore[attr-defined]
    vars(scipy.misc)["imresize"] = None  # imported there, never called, and gone from SciPy
    sys.path[:0] = [str(checkout), str(checkout / "tracking")]
    with contextlib.chdir(checkout), tempfile.TemporaryDirectory() as folder:
        torch.save({"shared_layers": weights}, path := Path(folder, "mdnet.pth"))
        module = importlib.import_module("run_tracker")
        module.opts.update(use_gpu=False, model_path=str(path))
        start = time.perf_counter()
        without_norm = patch("torch.nn.LocalResponseNorm", torch.nn.Identity)
        with without_norm, contextlib.redirect_stdout(io.StringIO()):
            boxes = module.run_mdnet(list(map(str, sequence.frames)), sequence.boxes[0])[1]
    return boxes, time.perf_counter() - start
