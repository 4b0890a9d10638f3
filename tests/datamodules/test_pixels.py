"""What a pair shows is what its labels say."""

import cv2
import numpy as np
import pytest

from datamodules.augmentation import Augmentation
from datamodules.canvas import Pose, draw, fills_crop, linear_map
from datamodules.extraction import with_image_files
from datamodules.pair_dataset import PairDataset
from datamodules.patches import Patch, PatchStore, inscribed_ellipse
from datamodules.sources import Sighting, VideoSource
from followspot import Box
from followspot.datasets.sequence import Sequence
from followspot.footage.images import read_image
from followspot.tracking.crops import CropGeometry
from tests import miniatures

RED, GREEN, BLUE = np.eye(3, dtype=np.uint8) * 255


def picture(path, box, colour, size=(240, 320)):
    image = np.full((*size, 3), BLUE)
    image[box.y : box.y + box.h, box.x : box.x + box.w] = colour
    path.parent.mkdir(exist_ok=True)
    cv2.imwrite(str(path), image[..., ::-1])
    return path


def pairs_of_two_videos(folder, pairs_per_draw=1, **changes):
    box = Box(130, 90, 60, 60)
    videos = [
        Sequence(
            name, name, [picture(folder / name / "0.png", box, colour)], np.array([box], float)
        )
        for name, colour in (("red", RED), ("green", GREEN))
    ]
    vary = Augmentation(**changes)
    dataset = PairDataset(
        [VideoSource(videos)], np.ones(1), CropGeometry(), vary, 10, 0, pairs_per_draw
    )
    return [dataset[index] for index in range(30)]


def shows_the_target(pair):
    """Whether the box is filled with the exemplar's colour."""
    x, y, w, h = pair["box"].astype(int)
    difference = pair["search"][y : y + h, x : x + w] - pair["exemplar"][63, 63].astype(int)
    return np.mean(np.abs(difference).max(2) < 30) > 0.8


def test_pairs_of_one_draw_share_their_frames_but_are_varied_apart(tmp_path):
    pairs = pairs_of_two_videos(tmp_path, pairs_per_draw=3)
    reds = np.array([pair["exemplar"][63, 63, 0] > 128 for pair in pairs]).reshape(-1, 3)
    assert (reds == reds[:, :1]).all() and 0 < reds.mean() < 1
    assert len({tuple(pair["box"]) for pair in pairs}) == len(pairs)


def test_a_negative_pair_is_never_of_one_video(tmp_path):
    pairs = pairs_of_two_videos(tmp_path, negative=1)
    assert {pair["present"] for pair in pairs} == {True, False}
    assert all(pair["present"] == shows_the_target(pair) for pair in pairs)


def test_a_hidden_target_is_labelled_absent(tmp_path):
    pairs = pairs_of_two_videos(tmp_path, hidden=0.5)
    assert all(shows_the_target(pair) for pair in pairs if pair["present"])
    assert 5 < sum(not shows_the_target(pair) for pair in pairs) < 25


@pytest.mark.parametrize("side", [48, 160, 560])
def test_a_large_target_is_decoded_smaller_and_keeps_its_box(tmp_path, side):
    box = Box(320, 240, side, side)
    path = picture(tmp_path / "large.jpg", box, RED, (960, 1280))
    patch = PatchStore(CropGeometry(), Augmentation(), 1).target(Sighting(path, box))
    assert cv2.boundingRect(patch.image[..., 0] // 128) == pytest.approx(patch.box, abs=1.5)
    assert patch.fill[2] > patch.fill[0]


def test_a_backdrop_is_skipped_only_where_it_would_not_show():
    patch = Patch(
        np.ones((80, 100, 3), np.uint8), inscribed_ellipse(Box(40, 30, 20, 20)), (1, 1, 1)
    )
    rng, skipped = np.random.default_rng(0), 0
    for _ in range(200):
        pose = Pose(linear_map(rng.uniform(0.5, 2), rng.normal(), 0.4), rng.uniform(0, 48, 2))
        if fills_crop(patch, pose, 48):
            skipped += 1
            assert draw(patch, pose, 48, np.zeros((48, 48, 3), np.uint8)).all()
    assert 40 < skipped < 190


def test_a_video_that_changed_is_extracted_again(tmp_path):
    for seed in (0, 1):
        clip = miniatures.short_clip(seed)
        video = miniatures.write_video(tmp_path / "clip.mp4", clip)
        sequence = Sequence("clip", "clip", [], miniatures.truth(clip), video_file=video)
        frame = read_image(with_image_files(sequence, tmp_path / "frames").frames[3])
        assert np.abs(frame - clip[3][0].astype(int)).mean() < 6
