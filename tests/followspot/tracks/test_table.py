import numpy as np
import pytest

from followspot import InputError
from followspot.tracks.table import read_table


@pytest.fixture
def table_of(tmp_path):
    def read(text, **options):
        (tmp_path / "t.csv").write_bytes(text.encode())
        return read_table(tmp_path / "t.csv", **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "frame,x,y,w,h\r0,1.5,2,3,4\r1,5,6,7,8",
        "\ufeffBoxes, by frame\n\nFrame ID,Left,Top, Width (px), Height\n0,1.5,2,3,4\n \n1,5,6,7,8",
        "sep=;\nh;w;y;x;frame;\n4;3;2;1,5;0;\n8;7;6;5;1,0;\n;;;;;\n",
        ',frame,x,y,w,h,note\n0,0,"1,5",2,3,4,"a, b\nc"\n1,1,5,6,7,8\n',
        "frame\txmin\tymin\txmax\tymax\n0\t1.5\t2\t4.5\t6\n1\t5\t6\t12\t14\n",
        "# frame cx cy w h\n0  3 4 3 4\n1 8.5 10 7 8 \n",
    ],
)
def test_tables_as_people_save_them(table_of, text):
    table = table_of(text)
    assert table.boxes().tolist() == [[1.5, 2, 3, 4], [5, 6, 7, 8]]
    assert table.whole_numbers("frame").tolist() == [0, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Title\nx,y,w,h\n\n1,2,,4\n", "line 4 .* part of the box"),
        ("x,y,w,h\n1,5,2,3,4\n", "line 2 .* 5 values"),
        ("x,y,w,h\n1,2,#REF!,4\n", "'#REF!' is not a plain number"),
        ("x,y,w,h\n1,2,inf,4\n", "infinite"),
        ('x,y,w,h\n"1,234",2,3,4\n', "thousands or a decimal"),
        ("x;y;w;h\n1.234;2,5;3;4\n", "thousands or a decimal"),
        ("x,y,w,h,X\n1,2,3,4,5\n", "more than one column for 'x'"),
        ("x,y\n1,2\n", "must name x, y, w and h"),
    ],
)
def test_unclear_tables_are_refused(table_of, text, cause):
    with pytest.raises(InputError, match=cause):
        table_of(text).boxes()


def test_blank_cells_and_flags(table_of):
    table = table_of("x,y,w,h,lost\n1,2,3,4,FALSE\n,,,,\nNA,NA,NA,NA,1.0\n", keep_blank=True)
    assert np.isnan(table.boxes()).all(1).tolist() == [False, True, True]
    assert table.flags("lost").tolist() == [False, False, True]
