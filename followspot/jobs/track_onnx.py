"""Tracks one object with the ONNX graphs in this folder, using only NumPy and ONNX Runtime.

    python track_onnx.py VIDEO X,Y,W,H    (this also needs OpenCV, to read the video)

Frames are RGB uint8 arrays, and boxes are x, y, w, h in pixels from the top left.
"""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or importing onnxruntime starts an uploader
import onnxruntime

FOLDER = Path(__file__).parent
WINDOW_SHARPNESS, MIN_SIDE, MOST_BIAS = 3.0, 4.0, 1.15


class Tracker:
    def __init__(self) -> None:
        model = json.loads((FOLDER / "model.json").read_text())
        self.geometry, self.settings = model["geometry"], model["tracker_settings"]
        self.graphs = {
            name.removesuffix(".onnx"): onnxruntime.InferenceSession(FOLDER / name)
            for name in model["graphs"]
        }
        self.tensors: dict[str, np.ndarray] = {}  # the graphs' outputs, by name
        self.centre, self.size, self.smallest, self.largest = np.zeros((4, 2))
        self.size_bias = np.ones(2)  # how much larger than the user the network draws this box
        self.outside = np.zeros(3)  # the colour beyond the frame's edges
        self.score, self.age = 0.0, 0  # the age of the recent exemplar, in frames

    def init(self, frame: np.ndarray, box: Iterable[float]) -> None:
        corner, self.size = np.array(list(box), float).reshape(2, 2)
        self.centre = corner + self.size / 2
        self.smallest = np.minimum(self.size, MIN_SIDE)
        self.largest = np.maximum(self.size, frame.shape[1::-1])
        self.outside, self.score, self.age = frame.mean((0, 1)), 1.0, 0
        self.run("remember", frame, self.geometry["exemplar_size"])
        if "refresh" in self.graphs:
            self.run("refresh", frame, self.geometry["exemplar_size"])
        self.size_bias = np.ones(2)
        self.size_bias = np.clip(self.find(frame)[2] / self.size, 1 / MOST_BIAS, MOST_BIAS) ** 0.5

    def update(self, frame: np.ndarray) -> list[float]:
        """The box in the next frame. `score` then holds its confidence, from 0 to 1."""
        settings, (self.score, centre, size) = self.settings, self.find(frame)
        self.centre, self.age = np.clip(centre, 0, frame.shape[1::-1]), self.age + 1
        growth = settings["size_rate"] * self.score * (size - self.size)
        self.size = np.clip(self.size + growth, self.smallest, self.largest)

        due = "refresh" in self.graphs and self.age >= settings.get("refresh_interval", 5)
        if due and self.score > 2 * settings["lost_below"]:
            self.run("refresh", frame, self.geometry["exemplar_size"])
            self.age = 0
        return np.r_[self.centre - self.size / 2, self.size].tolist()

    def find(self, frame: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The score, centre and size of the best box around the last one."""
        settings, side, zoom = self.settings, self.geometry["search_size"], self.zoom()
        self.run("match", frame, side)
        recalled = (settings.get("recall_weight") or 0) * self.tensors.get("recalled", 0)
        scores = (1 + np.tanh((self.tensors["logits"] + recalled).ravel() / 2)) / 2
        boxes = self.tensors["boxes"].reshape(4, -1).T / zoom  # each cell's centre and size
        boxes[:, 2:] /= self.size_bias
        centres, sizes = boxes[:, :2] + self.centre - side / 2 / zoom, boxes[:, 2:]

        # Prefer a box that is near the last one, and of its shape.
        shifts = (centres - self.centre) * zoom / self.geometry["context_size"]
        farness = 1 - np.exp(-WINDOW_SHARPNESS * (shifts**2).sum(1))
        reshaping = np.abs(np.log(sizes / self.size)).sum(1)
        merits = scores * (1 - settings["window_influence"] * farness)
        best = (merits * np.exp(-settings["shape_penalty"] * reshaping)).argmax()

        # Cells that propose nearly the same box vote on it.
        agree = (np.abs(boxes - boxes[best]) < np.tile(sizes[best], 2) / 4).all(1)
        votes = agree * (scores.astype(float) ** 2 + 1e-20)
        return float(scores[best]), votes @ centres / votes.sum(), votes @ sizes / votes.sum()

    def zoom(self) -> float:
        """Crop pixels per frame pixel."""
        return self.geometry["context_size"] / np.sqrt((self.size + self.size.mean()).prod())

    def run(self, name: str, frame: np.ndarray, side: int) -> None:
        """A graph's first input is a crop around the target, and the rest go by name."""
        graph, zoom = self.graphs[name], self.zoom()
        first, *others = (item.name for item in graph.get_inputs())
        known = self.tensors | {"target_size": (self.size * zoom).astype(np.float32)[None]}
        feed = {first: crop(frame, self.centre, zoom, side, self.outside)[None]}
        outputs = graph.run(None, feed | {name: known[name] for name in others})
        self.tensors.update(zip((item.name for item in graph.get_outputs()), outputs, strict=True))


def crop(
    frame: np.ndarray, centre: np.ndarray, zoom: float, side: int, outside: np.ndarray
) -> np.ndarray:
    """A square around `centre`, sampled bilinearly."""
    xs, ys = centre[:, None] - 0.5 + (np.arange(side) - (side - 1) / 2) / zoom
    view = np.zeros((side, side, 3)) + outside
    for rows, row_weights in neighbours(ys, frame.shape[0]):
        for columns, column_weights in neighbours(xs, frame.shape[1]):
            weights = np.outer(row_weights, column_weights)[..., None]
            view += weights * (frame[np.ix_(rows, columns)] - outside)
    return view.round().astype(np.uint8)


def neighbours(places: np.ndarray, length: int) -> Iterable[tuple[np.ndarray, np.ndarray]]:
    """The pixel before and the pixel after each place, with weights that are 0 past the edges."""
    for pixels in np.floor(places).astype(int) + np.array([[0], [1]]):
        inside = pixels.clip(0, length - 1)
        yield inside, (1 - np.abs(places - pixels)) * (pixels == inside)


def main(video: str, box: str) -> None:
    import cv2

    capture, tracker = cv2.VideoCapture(video), Tracker()
    found, frame = capture.read()
    if not found:
        sys.exit(f"cannot read {video}")
    tracker.init(frame[..., ::-1], first := list(map(float, box.split(","))))
    row = "{:.2f},{:.2f},{:.2f},{:.2f},{:.4f}".format
    print("x,y,w,h,score", row(*first, tracker.score), sep="\n")
    while (read := capture.read())[0]:
        print(row(*tracker.update(read[1][..., ::-1]), tracker.score))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
