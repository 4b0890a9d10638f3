import av
import cv2
import numpy as np
import pytest

from followspot.prefetch import prefetch
from followspot.video import Video
from tests.miniatures import write_video


def test_frames_keep_their_colours_and_their_own_times(clip, tmp_path):
    times = [0, 0.02, 0.1, 0.5, 0.51]
    frames = list(Video(write_video(tmp_path / "à: b.mp4", clip[:5], times)))
    assert [frame.time for frame in frames] == pytest.approx(times, abs=1e-4)
    assert np.abs(frames[4].image.astype(int) - clip[4][0]).mean() < 4


def test_an_odd_size_is_padded(clip, tmp_path):
    path = write_video(tmp_path / "odd.mp4", [(clip[0][0][:99, :101], None)])
    assert next(iter(Video(path))).image.shape == (100, 102, 3)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_metadata_is_applied(clip, tmp_path, turns):
    stored = np.ascontiguousarray(np.rot90(clip[0][0], -turns))
    with av.open(tmp_path / "phone.mp4", "w") as container:
        stream = container.add_stream("libx264", 30, width=stored.shape[1], height=stored.shape[0])
        stream.set_display_rotation(90 * turns)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "rgb24")) + stream.encode())
    (frame,) = Video(tmp_path / "phone.mp4")
    assert np.abs(frame.image.astype(int) - clip[0][0]).mean() < 4


def test_a_folder_plays_in_number_order_without_stray_files(tmp_path):
    for number in (10, 2, 1):
        cv2.imwrite(str(tmp_path / f"f{number}.PNG"), np.full((8, 8), number, np.uint8))
    (tmp_path / "notes.txt").touch()
    (tmp_path / "._f1.png").touch()
    assert [frame.image[0, 0].tolist() for frame in Video(tmp_path)] == [[1] * 3, [2] * 3, [10] * 3]


def test_prefetch_gives_every_item_before_an_error():
    def items():
        yield from range(7)
        raise ValueError("cut")

    seen = []
    with pytest.raises(ValueError, match="cut"):
        seen.extend(prefetch(items()))
    assert seen == list(range(7))
