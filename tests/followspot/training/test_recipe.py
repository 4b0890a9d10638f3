"""The parts of a recipe that a short run cannot show to be wrong."""

from types import SimpleNamespace

import pytest
import torch

from asrf.box_module import narrowed
from asrf.module import AsrfModule
from followspot.networks.weights_file import SHIPPED, WeightsFile
from followspot.training.schedule import with_warm_cosine


def test_the_rate_warms_up_and_falls_along_a_cosine():
    optimizer, rates = torch.optim.SGD([torch.zeros(1, requires_grad=True)], 1), []
    schedule = with_warm_cosine(optimizer, 200)["lr_scheduler"]["scheduler"]
    for _ in range(200):
        rates += schedule.get_last_lr()
        optimizer.step()
        schedule.step()
    assert [rates[step] for step in (0, 3, 100, 199)] == pytest.approx([0.25, 1, 0.5, 0], abs=1e-3)


def test_a_narrowed_crop_keeps_its_box_on_the_target():
    search = torch.zeros(1, 224, 224, 3)
    search[0, 50:80, 130:170] = 1
    batch = narrowed({"search": search, "box": torch.tensor([[130.0, 50, 40, 30]])}, 160)
    x, y, w, h = batch["box"][0].int().tolist()
    assert batch["search"].shape == (1, 160, 160, 3)
    assert batch["search"][0, y : y + h, x : x + w].sum() == search.sum()


def test_new_weights_record_what_their_initial_weights_were_trained_on():
    checkpoint, module = {}, AsrfModule(False, False, initial_weights="siamfc")
    module.on_save_checkpoint(checkpoint)
    inherited = WeightsFile.open(SHIPPED / "siamfc.safetensors").record["trained_on"]
    assert inherited and checkpoint["followspot"]["trained_on"] == sorted(inherited)


@pytest.mark.parametrize(("step", "learning"), [(84, True), (85, False)])
def test_batch_statistics_freeze_for_the_end_of_training(step, learning):
    module = AsrfModule(False, False, freeze_statistics_at=0.85)
    module.trainer = SimpleNamespace(estimated_stepping_batches=100, global_step=step)
    module.on_train_batch_start({}, 0)
    assert module.network.backbone.training == learning
