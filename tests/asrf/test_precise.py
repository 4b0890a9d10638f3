import numpy as np
import pytest
import torch

import followspot
from asrf.distil_module import DistilModule
from asrf.precise_module import PreciseModule
from asrf.precise_network import PreciseNetwork
from followspot.networks.weights_file import SHIPPED, WeightsFile, describe, save_weights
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


def test_detail_that_is_added_starts_by_changing_nothing_and_stays_asrf_lites(tmp_path):
    plain = PreciseNetwork(early_blocks=1, late_blocks=1).eval()
    save_weights(path := tmp_path / "plain.safetensors", describe(plain, []), plain.state_dict())
    before, after = (
        PreciseModule(1, 1, detail=detail, initial_weights=path).network.eval()
        for detail in (None, True)
    )
    generator = torch.Generator().manual_seed(0)
    exemplar, search = (torch.randint(256, (1, n, n, 3), generator=generator) for n in (84, 140))
    inputs = exemplar, torch.full((1, 2), 40.0), search
    assert before.detail is None
    torch.testing.assert_close(after(*inputs).logits, before(*inputs).logits)
    after.train()(*inputs)
    lite = WeightsFile.open(SHIPPED / "asrf-lite.safetensors").state()
    for name, value in after.detail.backbone.state_dict(prefix="backbone.").items():
        torch.testing.assert_close(value, lite[name].to(value))
