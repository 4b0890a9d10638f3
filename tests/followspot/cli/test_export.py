import json

import cv2
import numpy as np
import onnxruntime as ort

from followspot.boxes import overlap


def test_the_description_is_enough_to_find_the_target(cli, clip, tmp_path):
    cli("export", "--tracker", "hybrid", "--out", tmp_path)
    model, (x, y, w, h) = json.loads((tmp_path / "model.json").read_text()), clip[0][1]
    margin, centre = (w + h) / 2, np.array([x + w / 2, y + h / 2])
    zoom = model["geometry"]["context_size"] / np.sqrt((w + margin) * (h + margin))

    def run(graph, frame, known):
        inputs = model["graphs"][graph]["inputs"]
        name, crop = next(iter(inputs.items()))
        side = crop["shape"][1]
        matrix = np.c_[zoom * np.eye(2), side / 2 - zoom * centre + (zoom - 1) / 2]
        known[name] = cv2.warpAffine(frame, matrix, (side, side))[None]
        feed = {name: known[name.removeprefix("recent_")] for name in inputs}
        outputs = ort.InferenceSession(tmp_path / graph).run(None, feed)
        return dict(zip(model["graphs"][graph]["outputs"], outputs, strict=True)), side

    size = np.float32([[w * zoom, h * zoom]])
    template, _ = run("remember.onnx", clip[0][0], {"target_size": size})
    for graph in ("match.onnx", "match_narrow.onnx"):
        found, side = run(graph, clip[4][0], template)
        box = found["boxes"].reshape(4, -1)[:, found["logits"].argmax()] / zoom
        box[:2] += centre - side / 2 / zoom - box[2:] / 2
        assert overlap(box, clip[4][1]) > 0.7
