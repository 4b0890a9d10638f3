import numpy as np
import pytest
import torch

import followspot
from asrf.distil_module import DistilModule
from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.tracking.target import Target


def first_and_later_survey(clip, **options):
    tracker = followspot.load("precise", bare=True, **options)
    tracker.init(*clip[0])
    frame, box = clip[8]
    return tracker.first_survey, tracker.survey(frame, box.centre + 9, tracker.target.zoom, True)


@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 0.01), ("int8", 0.25)])
def test_the_shipped_graphs_agree_with_pytorch(clip, precision, tolerance):
    ours = first_and_later_survey(clip, precision=precision)
    for found, expected in zip(ours, first_and_later_survey(clip, backend="torch"), strict=True):
        best = expected.logits.argmax()
        assert found.logits[best] == pytest.approx(expected.logits[best], abs=tolerance)
        np.testing.assert_allclose(
            found.boxes[:, best], expected.boxes[:, best], atol=8 * tolerance
        )


def test_the_shipped_graphs_take_their_weights_from_the_file(clip, tmp_path, monkeypatch, capsys):
    shipped = WeightsFile.open(SHIPPED / "precise.safetensors")
    arrays = shipped.arrays()
    arrays["score_head.1.bias"] = arrays["score_head.1.bias"] - 2
    with monkeypatch.context() as patch:
        patch.setattr(WeightsFile, "arrays", lambda self: arrays)
        shipped.save_as(path := tmp_path / "mine.safetensors")
    changed, usual = first_and_later_survey(clip, weights=path), first_and_later_survey(clip)
    np.testing.assert_allclose(changed[0].logits, usual[0].logits - 2, atol=0.01)
    assert "preparing" not in capsys.readouterr().err


@pytest.mark.parametrize("side", [224, 160])
def test_the_teacher_answers_in_the_students_pixels(clip, side):
    module, (frame, box) = DistilModule(initial_weights="asrf-lite"), clip[0]
    target = Target(frame, box, module.geometry)
    batch = {
        "exemplar": target.exemplar(frame),
        "exemplar_size": (box.size * target.zoom).astype(np.float32),
        "search": target.search(frame, target.zoom)[16 : 16 + side, :side],
    }
    batch["search"] = np.pad(batch["search"], ((0, side - len(batch["search"])), (0, 0), (0, 0)))
    taught = module.teach({key: torch.from_numpy(value)[None] for key, value in batch.items()})
    row, column = divmod(int(taught.logits.argmax()), side // 16)
    assert (row, column) == (6, 7)
    expected = [112, 96, *batch["exemplar_size"]]
    np.testing.assert_allclose(taught.boxes[0, :, row, column], expected, atol=4)


def test_an_install_without_the_weights_says_where_they_are(monkeypatch, tmp_path):
    for module in ("preset", "loading"):
        monkeypatch.setattr(f"followspot.presets.{module}.SHIPPED", tmp_path)
    with pytest.raises(followspot.InputError, match="take it from followspot/weights"):
        followspot.load("precise")
