import json
from pathlib import Path


def test_the_tour_runs():
    notebook, names = (
        json.loads((Path(__file__).parents[1] / "notebooks/tour.ipynb").read_text()),
        {},
    )
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["mean_iou"] > 0.65
