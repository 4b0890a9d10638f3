from pathlib import Path

import nbclient
import nbformat
import pytest

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
SHOWS = {"tour": "mean IoU 0.", "asrf": "| +SRFB | 0.", "dfcnet": "| every frame | 100 |"}


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_on_the_committed_results(path, monkeypatch):
    monkeypatch.delenv("FOLLOWSPOT_RESULTS", raising=False)
    notebook = nbclient.execute(nbformat.read(path, 4), cwd=NOTEBOOKS)
    outputs = str([cell.get("outputs") for cell in notebook.cells])
    assert SHOWS[path.stem] in outputs
    assert path.stem == "tour" or "image/png" in outputs
