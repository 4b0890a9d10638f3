import cv2
import numpy as np
import pytest

from datamodules.augmentation import Augmentation
from datamodules.domains import DomainDataModule, DomainDataset
from datamodules.pairs import PairDataModule
from datamodules.sampler import FreshIndices
from datamodules.sources import SourceConfig, VideoSource
from followspot.boxes import overlap
from followspot.datasets.sequence import NumberedFrames, Sequence
from followspot.tracking.crops import CropGeometry, context_side
from tests import miniatures

EVERYTHING = Augmentation(**dict.fromkeys(vars(Augmentation()), 0.4) | {"shift": 60})
MOVED = Augmentation(shift=50, scale=0.2, stretch=0.2, flip=0.5, paste_target=0.5)
SOURCES = [
    SourceConfig("ilsvrc"),
    SourceConfig("got10k", "got10k/train"),
    SourceConfig("vot", "vot"),
    SourceConfig("coco", "stills/instances.json"),
]


def ready(root, sources, kind=PairDataModule, **settings):
    module = kind(root=root, sources=sources, **settings)
    module.setup("fit")
    return module


def fish_box(image, box):
    """The bounds of the largest orange and white blob near `box`."""
    x, y, w, h = np.maximum(np.round(box + np.array([-8, -8, 16, 16])), 0).astype(int)
    mask = np.zeros(image.shape[:2], np.uint8)
    mask[y : y + h, x : x + w] = image[y : y + h, x : x + w, 0] > 190
    blobs = cv2.connectedComponentsWithStats(mask)[2][1:]
    return blobs[blobs[:, 4].argmax(), :4]


@pytest.mark.parametrize("source", SOURCES[1:], ids=lambda source: source.format)
def test_labels_lie_on_the_target(data_root, source):
    pairs = ready(data_root, [source], augmentation=MOVED).pairs(CropGeometry(), 0)
    ratios = []
    for pair in map(pairs.__getitem__, range(30)):
        assert pair["exemplar"].shape == (127, 127, 3) and pair["search"].shape == (255, 255, 3)
        assert context_side(pair["exemplar_size"]) == pytest.approx(127, rel=0.11)
        ratios.append(overlap(fish_box(pair["search"], pair["box"]), pair["box"]))
    assert np.median(ratios) > 0.8 and min(ratios) > 0.6


def test_a_pair_depends_on_its_seed_and_index_alone(data_root):
    module = ready(data_root, SOURCES, augmentation=EVERYTHING)
    forward, backward, other = (
        module.pairs(CropGeometry(96, 224, 112), seed) for seed in (0, 0, 1)
    )
    pairs = [forward[index] for index in range(150)]
    np.testing.assert_equal([backward[index] for index in range(149, -1, -1)], pairs[::-1])
    assert not np.array_equal(other[0]["search"], pairs[0]["search"])
    assert 0.4 < np.mean([pair["present"] for pair in pairs]) < 0.9


def test_sources_are_drawn_by_weight(data_root):
    module = ready(data_root, [SourceConfig("vot", "vot", 3), SourceConfig("got10k", "jhmdb", 1)])
    pairs, drawn = module.pairs(CropGeometry(), 0), []
    draw = pairs.sources[0].draw
    pairs.sources[0].draw = lambda *args: drawn.append(1) or draw(*args)
    for index in range(200):
        pairs[index]
    assert len(drawn) == pytest.approx(150, abs=20)


def test_splits_are_by_video_and_leave_out_otb(data_root):
    module = ready(data_root, SOURCES[:1])
    held_out = {sequence.video for sequence in module.val_sequences}
    assert len(held_out) == 1 and len(module.val_sequences) == 2 and len(module.trained_on) == 4
    assert not held_out & {sequence.video for sequence, _ in module.sources[0].tracks}
    module = ready(data_root, SOURCES[2:3], validation=SourceConfig("got10k", "got10k/val"))
    assert module.trained_on == ["bag", "crossing", "sheep"]


def test_own_leaves_out_vots_copies_of_otb_but_not_a_users_video_of_that_name(data_root, tmp_path):
    module = ready(data_root, [SourceConfig("own", "vot")], val_videos=0)
    assert module.trained_on == ["bag", "crossing", "sheep"]
    miniatures.write_frames(tmp_path / "car", miniatures.short_clip(), "{}.jpg")
    miniatures.write_rows(tmp_path / "car.txt", miniatures.truth(miniatures.short_clip()))
    assert ready(tmp_path, [SourceConfig("own")], val_videos=0).trained_on == ["own/car"]


def test_held_out_ends_are_never_drawn(data_root):
    module = ready(data_root, SOURCES[1:2], val_share=0.34, val_videos=2)
    ends = {path for sequence in module.val_sequences for path in sequence.frames}
    rng = np.random.default_rng(0)
    drawn = {seen.image for _ in range(200) for seen in module.sources[0].draw(rng, False)}
    assert (len(ends), len(drawn)) == (4, 14) and not ends & drawn
    assert {path.stem for path in ends} == {"00000005", "00000006"}
    assert ready(data_root, SOURCES[1:2], val_share=0.1).val_sequences == []


def test_frames_of_a_pair_are_within_100_and_show_the_target(tmp_path):
    boxes = np.full((500, 4), 30.0)
    boxes[::2] = np.nan
    source = VideoSource([Sequence("s", "s", NumberedFrames(tmp_path, "{}", range(500)), boxes)])
    rng = np.random.default_rng(0)
    frames = np.array([[int(s.image.name) for s in source.draw(rng, False)] for _ in range(2000)])
    assert (frames % 2).all() and set(np.diff(frames).ravel()) == set(range(-100, 101, 2))


def test_no_index_repeats_across_ranks_or_epochs():
    seen = []
    for rank in (0, 1):
        for epoch in (0, 1):
            sampler = FreshIndices(10, 2, rank)
            sampler.set_epoch(epoch)
            seen += sampler
    assert sorted(seen) == list(range(20))


def test_a_domain_batch_is_one_video_with_its_boxes(data_root):
    module = ready(data_root, SOURCES[1:3], DomainDataModule, frames_per_step=3)
    batches = list(
        map(DomainDataset(module, CropGeometry(search_size=300), 0).__getitem__, range(30))
    )
    assert {batch["domain"] for batch in batches} == set(range(len(module.trained_on)))
    for view, box in zip(batches[0]["views"], batches[0]["boxes"], strict=True):
        assert overlap(fish_box(view, box), box) > 0.75
