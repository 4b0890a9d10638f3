import pytest

from followspot import Box, InputError
from followspot.boxes import checked_box


@pytest.mark.parametrize(
    "text",
    [
        "-1.5,2,3,4",
        "(-1.5, 2, 3, 4)",
        " [-1.5,2,3,4]\n",
        "-1.5 2  3 4",
        "-1,5;2;3;4",
        "-1,5\t2\t3\t4",
        "array([-1.5,  2. ,  3. ,  4. ])",
        "(np.float64(-1.5), np.float64(2.0), 3, 4)",
    ],
)
def test_a_pasted_box_is_read(text):
    assert Box.parse(text) == (-1.5, 2, 3, 4)


@pytest.mark.parametrize("text", ["", "1,2,3", "1,2,,3,4", "1,5 2,5 3 4", "a,b,c,d"])
def test_other_text_is_no_box(text):
    with pytest.raises(InputError, match="not four numbers"):
        Box.parse(text)


def test_fractions_of_the_frame_are_refused():
    with pytest.raises(InputError, match="fractions"):
        checked_box((0.125, 0.5, 0.1125, 0.1), 320, 240)
    assert checked_box((40, 0.5, 0.5, 0.5), 320, 240).w == 0.5
