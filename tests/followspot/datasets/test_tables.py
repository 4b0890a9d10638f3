import numpy as np
import pytest

from followspot.datasets.tables import read_regions


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,3,4\n5,6,7,8",
        "1.5\t2\t3\t4\r\n5 6, 7 8\r\n\r\n",
        "\ufeffx,y,w,h\n1.5,2,3,4\n5,6,7,8\n",
        '"1.5","2","3","4",\n5,6,7,8,\n,,,\n',
        "1,5;2;3;4\n5;6;7;8\n",
        "frame,Width,Height,X,Y\n0,3,4,1.5,2\n1,7,8,5,6\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (tmp_path / "t.txt").write_bytes(text.encode())
    assert read_regions(tmp_path / "t.txt")[0].tolist() == [[1.5, 2, 3, 4], [5, 6, 7, 8]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"1,2,3,4\n1,2,3\n", "line 2 .* 3 values"),
        (b"1,2,3,4\n1,2,x,4\n", "'x'"),
        (b"a,b,c,d\n1,2,3,4\n", "names x, y, w and h"),
        (b"x,y,w,h\n1,2,,4\n", "line 2 .* part of the box"),
        (b"1,2,,4\n", "line 1 .* part of the box"),
        (b"m10,20,5,5,0,3,4,8,10\n", "a mask"),
        (b"0.1 0.5 0.2 0.1\n0 0 0 0\n", "fractions"),
        (b"1,2,inf,4\n", "line 1 .* infinite"),
        ("1,2,3,4".encode("utf-16"), "UTF-8"),
    ],
)
def test_unclear_files_are_refused(tmp_path, content, cause):
    (tmp_path / "t.txt").write_bytes(content)
    with pytest.raises(ValueError, match=cause):
        read_regions(tmp_path / "t.txt")


def test_polygons_rectangles_and_gaps_mix(tmp_path):
    (tmp_path / "t.txt").write_text("NaN,NaN,NaN,NaN\n5,0,10,5,5,10,0,5\n1,2,3,4\n")
    boxes, corners = read_regions(tmp_path / "t.txt")
    np.testing.assert_equal(boxes, [[np.nan] * 4, [0, 0, 10, 10], [1, 2, 3, 4]])
    assert corners[2].tolist() == [[1, 2], [4, 2], [4, 6], [1, 6]]
