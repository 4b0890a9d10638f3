import math
from typing import Annotated, Literal

import numpy as np
import pytest

from followspot import InputError
from followspot.tracking.options import Count, Positive, Range, Share, check_option


@pytest.mark.parametrize(
    ("annotation", "good", "bad", "wanted"),
    [
        (Share, [0, 1, np.float32(0.5)], [-3, 1.1, "high", True, math.nan], "number from 0 to 1"),
        (Positive, [1e-9], [0, math.inf], "a number above 0"),
        (Count, [1, np.int64(7)], [0, 1.5, [1, 2], None], "a whole number from 1"),
        (float, [-math.inf], [math.nan, "1"], "a number"),
        (Annotated[float, Range(-1, 1)] | None, [None, -1], [2, "high"], "-1 to 1, or null"),
        (list[float], [[], (1, 2.5)], [1, ["a"]], "a list, each item a number"),
        (tuple[Share, Count], [[0.5, 2]], [[0.5], [2, 2]], "a list of 2"),
        (Literal["dis", "raft"], ["dis"], ["flow", [1]], "one of dis, raft"),
    ],
)
def test_values_are_held_to_their_annotation(annotation, good, bad, wanted):
    for value in good:
        check_option("rate", value, annotation)
    for value in bad:
        with pytest.raises(InputError, match=f"rate must be .*{wanted}"):
            check_option("rate", value, annotation)
