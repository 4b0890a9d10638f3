"""The import rules of docs/architecture.md."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ORDER = [
    "errors",
    "storage",
    "boxes",
    "synthetic",
    "tracking",
    "motion",
    "hybrid",
    "footage",
    "networks",
    "engine",
    "presets",
    "tracks",
    "outputs",
    "jobs",
    "annotate",
    "datasets",
    "evaluation",
    "training",
    "sweeps",
    "adapters",
    "cli",
]
OUTER = {"asrf", "dfcnet", "datamodules"}


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_a_part_of_followspot_imports_only_those_before_it():
    for path in (ROOT / "followspot").rglob("*.py"):
        part = path.relative_to(ROOT / "followspot").parts[0].removesuffix(".py")
        if not part.startswith("__"):
            used = {name[1] for name in imports_of(path) if name[0] == "followspot" and name[1:]}
            assert used <= set(ORDER[: ORDER.index(part) + 1]), path


@pytest.mark.parametrize("package", ["followspot", *sorted(OUTER)])
def test_the_outer_packages_are_imported_by_no_other(package):
    for path in (ROOT / package).rglob("*.py"):
        assert not {name[0] for name in imports_of(path)} & (OUTER - {package}), path


def test_a_network_imports_no_tracker():
    for path in [*ROOT.glob("asrf/*network.py"), *ROOT.glob("dfcnet/*network.py")]:
        assert not [name for name in imports_of(path) if name[1:] and "tracker" in name[-2]], path
