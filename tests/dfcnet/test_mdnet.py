import numpy as np
import pytest
import torch
import torch.nn.functional as F
from hypothesis import given
from hypothesis import strategies as st
from torchvision.ops import roi_align

import followspot
from dfcnet import lite_network, sampling
from dfcnet.head import Head
from dfcnet.network import BATCH, MdnetNetwork, box_crops
from dfcnet.online import Memory, OnlineHead
from dfcnet.regression import BoxRegressor, box_errors
from followspot import Box
from followspot.boxes import overlap

SAMPLERS = [value for value in vars(sampling).values() if isinstance(value, sampling.Sampler)]
AREA = Box(0, 0, 320, 240)


@given(
    st.sampled_from([*SAMPLERS, *sampling.FIRST_NEGATIVES]),
    st.builds(
        Box, st.floats(-5, 315), st.floats(-5, 235), st.floats(0.5, 320), st.floats(0.5, 240)
    ),
)
def test_sampling_always_gives_enough_boxes_in_range(sampler, box):
    ratios = overlap(sampler(np.random.default_rng(0), box, 50, AREA), box)
    assert (
        len(ratios) == 50
        and sampler.overlaps[0] <= ratios.min() <= ratios.max() <= sampler.overlaps[1]
    )


def test_a_py_mdnet_checkpoint_gives_the_published_networks_features(tmp_path):
    torch.manual_seed(0)
    source = MdnetNetwork().half().float()
    layers = {"conv1.0": source.conv1, "conv2.0": source.conv2, "conv3.0": source.conv3}
    layers |= {"fc4.0": source.head.fc4, "fc5.1": source.head.fc5}
    state = {
        f"{name}.{k}": v for name, layer in layers.items() for k, v in layer.state_dict().items()
    }
    torch.save({"shared_layers": state}, tmp_path / "mdnet.pth")
    engine = followspot.load("mdnet", weights=tmp_path / "mdnet.pth", precision="fp32").engine
    crops = torch.randint(256, (BATCH, 107, 107, 3), dtype=torch.uint8)
    expected = crops.permute(0, 3, 1, 2) - 128.0
    for conv in (source.conv1, source.conv2):
        expected = F.max_pool2d(F.local_response_norm(conv(expected).relu(), 2), 3, 2)
    expected = source.conv3(expected).relu().flatten(1).detach()
    np.testing.assert_allclose(engine.run("describe", crops.numpy())[0], expected, atol=1e-3)
    torch.testing.assert_close(engine.network.head.state_dict(), source.head.state_dict())
    assert sum(p.numel() for p in source.parameters()) == pytest.approx(4.43e6, rel=0.005)


def test_int8_features_are_close_to_pytorchs(clip):
    frame, box = clip[0]
    crops = box_crops(frame, np.array([box, box._replace(x=0)]))
    engines = (followspot.load("mdnet", backend=name).engine for name in ("onnx", "torch"))
    assert (
        np.corrcoef([engine.run("describe", crops)[0].ravel() for engine in engines])[0, 1] > 0.99
    )


def test_pooling_is_roi_align():
    cells, boxes = torch.randn(20, 20, 3), np.random.default_rng(0).uniform(20, 60, (9, 4))
    centres, halves = boxes[:, :2] + boxes[:, 2:] / 2 + 3.5, boxes[:, 2:] * lite_network.GROWTH / 2
    regions = torch.tensor(np.hstack([centres - halves, centres + halves])).float()
    expected = roi_align(cells.permute(2, 0, 1)[None], [regions], lite_network.BINS, 1 / 8, 1, True)
    torch.testing.assert_close(
        lite_network.pool(cells, boxes), expected.permute(0, 2, 3, 1).flatten(1), atol=1e-4, rtol=0
    )


def test_memory_keeps_the_newest_rows():
    memory, generator = Memory(5, torch.arange(3.0)[:, None]), torch.Generator()
    memory.add(torch.arange(3.0, 8)[:, None])
    assert memory.draw(200, generator).unique().tolist() == [3, 4, 5, 6, 7]
    assert memory.draw(200, generator, newest=2).unique().tolist() == [6, 7]


def test_online_learning_finds_rare_hard_negatives_and_spares_the_pretrained_head():
    torch.manual_seed(0)
    pretrained = Head(3, 32, 0)
    before = pretrained.fc4.weight.clone()
    positive, hard, easy = 5 * torch.tensor([[1.0, 0, 0], [1, 1, 0], [-1, 0, 1]])
    head = OnlineHead(pretrained, seed=0, mined=1024, rate=0.02)
    head.learn(Memory(1, positive[None]), Memory(50, torch.stack([hard, *[easy] * 49])), 80)
    assert (head.logits(torch.stack([positive, hard, easy])) > 0).tolist() == [True, False, False]
    assert torch.equal(pretrained.fc4.weight, before)


def test_box_regression_recovers_the_target():
    rng, target = np.random.default_rng(0), Box(100, 80, 40, 60)
    boxes, mixing = sampling.REGRESSION(rng, target, 200, AREA), rng.normal(size=(4, 16))
    features = torch.tensor(box_errors(boxes, target) @ mixing).float()
    regressor = BoxRegressor(features[:150], boxes[:150], target, ridge=0.01)
    np.testing.assert_allclose(regressor(features[150:], boxes[150:]), [target] * 50, atol=0.1)


def test_a_seed_decides_the_run_and_leaves_global_random_numbers_alone(clip):
    def box(seed):
        tracker = followspot.load("dfcnet-lite", seed=seed, keyframe_interval=1)
        tracker.init(*clip[0])
        return tracker.update(clip[1][0]).box

    state = torch.get_rng_state()
    assert box(1) == box(1) != box(2)
    assert torch.equal(torch.get_rng_state(), state)


def test_response_norm_is_left_out_only_where_the_weights_say_so():
    torch.manual_seed(0)
    published, plain = MdnetNetwork(), MdnetNetwork(response_norm=False)
    plain.load_state_dict(published.state_dict())
    crops = torch.randint(256, (2, 107, 107, 3), dtype=torch.uint8)
    assert published.arguments == {}
    assert not MdnetNetwork(**plain.arguments).response_norm
    assert published.convolve(crops).mean() < 0.95 * plain.convolve(crops).mean()
