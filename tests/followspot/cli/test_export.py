import json

import cv2
import numpy as np
import onnxruntime as ort

import followspot
from followspot.boxes import overlap
from tests.followspot.test_trackers import boxes_on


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


def test_the_script_tracks_as_asrf_lite_does(cli, python, clip, video, tmp_path):
    cli("export", "--tracker", "asrf-lite", "--out", tmp_path)
    script = tmp_path / "track_onnx.py"
    ours = boxes_on(clip, followspot.load("asrf-lite"))
    assert overlap(boxes_on(clip, followspot.load(f"{script}:Tracker")), ours).min() > 0.95
    assert "followspot" not in script.read_text()
    rows = python(script, video, ",".join(map(str, clip[0][1]))).split()[1:]
    assert overlap(np.loadtxt(rows, delimiter=",")[:, :4], ours).mean() > 0.85

    script.write_text("# edited")
    cli("export", "--tracker", "asrf-lite", "--out", tmp_path)
    assert script.read_text() == "# edited"
