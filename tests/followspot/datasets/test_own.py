import cv2
import numpy as np
import pytest

from followspot import InputError
from followspot.datasets.layouts import read_benchmark
from tests import miniatures
from tests.miniatures import short_clip

BOXES = np.array([[10 + 9 * n, 20 + n, 30, 40] for n in range(6)], float)
ABSENT = (2, 5)
OURS = "frame,time,target,x,y,w,h,score,lost,keyframe\n"


def text_of(row, header="", gap=None):
    lines = [
        (gap if gap is not None and i in ABSENT else row).format(
            i=i, n=i + 1, cut=i + 100, x=x, y=y, w=w, h=h, r=x + w, b=y + h, u=x / 320, v=y / 240
        )
        for i, (x, y, w, h) in enumerate(BOXES)
    ]
    return header + "".join(f"{line}\n" for line in lines if line)


@pytest.fixture
def sequences_for(tmp_path):
    def read(text, name="a.csv"):
        miniatures.write_frames(tmp_path / "a", short_clip(), "{}.jpg")
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
        return read_benchmark(tmp_path).sequences

    return read


@pytest.mark.parametrize(
    ("row", "header", "gap"),
    [
        ("{x},{y},{w},{h}", "", ",,,"),
        ("{x}\t{y}\t{w}\t{h}", "", "\t\t\t"),
        ("{n},1,{x},{y},{w},{h},1,1,1.0", "", ""),
        ("{n},1,{x},{y},{w},{h},1,1,1", "", "{n},1,5,5,5,5,0,1,1"),
        ("{n},3,{x},{y},{w},{h},0.9,-1,-1,-1", "", ""),
        ("{i},{x},{y},{w},{h}", ",x,y,w,h\n", "{i},,,,"),
        ("{i},{x},{y},{w},{h}", ",x,y,w,h\n", ""),
        ("{x};{y};{w};{h}", "My clip\n\nX;Y;Width;Height\n", ";;;"),
        ("{n},{x},{y},{r},{b}", "frame,xmin,ymin,xmax,ymax\n", "{n},,,,"),
        ("{cut},{x},{y},{w},{h}", "frame,x,y,w,h\n", "{cut},0,0,0,0"),
        ("{i}.jpg,{x},{y},{w},{h}", "frame,x,y,w,h\n", "{i}.jpg,,,,"),
        ("{i},0,0,{x},{y},{w},{h},1,0,1", OURS, "{i},0,0,1,1,9,9,0,1,1"),
        ("{x},{y},{r},{y},{r},{b},{x},{b}", "x1,y1,x2,y2,x3,y3,x4,y4\n", ",,,,,,,"),
        ("{x},{y},{r},{y},{r},{b},{x},{b}", "", "nan,nan,nan,nan"),
    ],
)
@pytest.mark.parametrize("padding", ["", ",,,\n"])
def test_truth_as_tools_write_it(sequences_for, row, header, gap, padding):
    (sequence,) = sequences_for(text_of(row, header, gap) + padding * ("," in row))
    assert sequence.name == "a" and tuple(np.flatnonzero(~sequence.visible)) == ABSENT
    np.testing.assert_equal(sequence.boxes[sequence.visible], np.delete(BOXES, ABSENT, 0))


@pytest.mark.parametrize(
    ("row", "header", "gap", "cause"),
    [
        ("{i},1,0,{x},{y},{w},{h},0", "", None, "not the corners of a box"),
        ("{n},1,{x},{y},{w},{h},1,1", "", None, "not the corners of a box"),
        ("{i},{x},{y},{w},{h}", "", None, "5 values.* add a header"),
        ("{n},{x},{y},{r},{y},{r},{b},{x},{b}", "", None, "9 values"),
        ("{x},{y},{r},{b}", "", None, "two corners"),
        ("{u} {v} 0.1 0.2", "", None, "fractions"),
        ("{u},{v},0.1,0.2", "x_center,y_center,width,height\n", None, "fractions"),
        ("{n},{x},{y},{w},{h}", "frame,x,y,w,h\n", "", "from 0 or from 1"),
        ("{cut},1,{x},{y},{w},{h},1,1,1", "", None, "6 frames, but .* frame 104"),
        ("1,1,{x},{y},{w},{h},1,1,1", "", None, "line 2 .* same frame and target"),
        ("{x},{y},{w},{h}", "", "", "6 frames, but .* 4 rows"),
    ],
)
def test_other_tables_are_refused(sequences_for, row, header, gap, cause):
    with pytest.raises(InputError, match=cause):
        sequences_for(text_of(row, header, gap))


def test_several_targets_are_several_sequences_of_one_video(sequences_for):
    text = text_of("{n},1,{x},{y},{w},{h},1,1,1") + "4,7,1,2,3,4,1,1,1\n"
    first, second = sequences_for(text, "a/gt/gt.txt")
    assert (first.name, second.name, second.video) == ("a-1", "a-7", "a")
    assert first.visible.all() and np.flatnonzero(second.visible).tolist() == [3]


def test_any_container_is_taken_and_nothing_is_left_out_silently(tmp_path):
    for name in ("a.mp4", "b.mkv", "unlabelled.mp4"):
        miniatures.write_video(tmp_path / name, short_clip())
    (tmp_path / "b.mkv").rename(tmp_path / "b.capture")
    cv2.imwritemulti(str(tmp_path / "c.tif"), [frame for frame, _ in short_clip()])
    for name in ("a.mp4.CSV", "a.json", "b.txt", "c.txt", "d.txt", "d.raw", "README.txt"):
        (tmp_path / name).write_text(text_of("{x},{y},{w},{h}"))
    benchmark = read_benchmark(tmp_path)
    assert [(s.name, len([*s.images()])) for s in benchmark.sequences] == [(n, 6) for n in "abc"]
    assert benchmark.partial and benchmark.notes == (
        "Left out for lack of truth: unlabelled.",
        "Left out, as not a video: d.raw.",
    )
    (tmp_path / "a.mov").touch()
    with pytest.raises(InputError, match=r"more than one video: a\.mov, a\.mp4"):
        read_benchmark(tmp_path)
