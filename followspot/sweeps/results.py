"""Trials' results: in W&B, in a sweep's folder, and as runs.csv."""

import csv
import io
import json
import math
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from followspot.errors import InputError
from followspot.storage import write_text
from followspot.training.wandb_runs import require_login

RESULT_FILE, JOB_TYPE = "result.json", "trial"
FORMAT_VERSION = 1


def storable(parameters: dict[str, Any]) -> dict[str, Any]:
    """JSON has no infinity, so it is written as text, as in a sweep file."""
    return {
        name: str(value) if isinstance(value, float) and math.isinf(value) else value
        for name, value in parameters.items()
    }


@dataclass(frozen=True)
class Result:
    """The same two dictionaries as a W&B run has."""

    config: dict[str, Any]
    summary: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Result":
        try:
            content = json.loads(path.read_bytes())
            if content["format_version"] <= FORMAT_VERSION:
                return cls(content["config"], content["summary"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is not a trial's result") from None
        raise InputError(f"{path} is from a later release: upgrade followspot")

    def write(self, path: Path) -> None:
        content = {"format_version": FORMAT_VERSION, **asdict(self)}
        write_text(path, json.dumps(content, indent=1) + "\n")

    @property
    def numbers(self) -> dict[str, float]:
        return {key: value for key, value in self.summary.items() if isinstance(value, int | float)}

    def log(self, name: str, settings: dict[str, Any]) -> None:
        import wandb

        quiet = wandb.Settings(silent=True)
        with wandb.init(
            name=name, job_type=JOB_TYPE, config=self.config, settings=quiet, **settings
        ) as run:
            rows = list(map(list, self.summary["by_sequence"].items()))
            run.log({**self.numbers, "sequences": wandb.Table(["sequence", "score"], rows)})
            run.summary.update(self.summary)


def read_experiments(source: str | Path, names: list[str]) -> dict[str, list[Result]]:
    """Those of the experiments that are in a folder of sweeps, or in `wandb:ENTITY/PROJECT`."""
    found = {name: results for name in names if (results := _read(str(source), name))}
    if not found:
        raise InputError(f"{source} has no finished trial of {' or '.join(names)}")
    return found


def _read(source: str, experiment: str) -> list[Result]:
    if source.startswith("wandb:"):
        return _download(source.removeprefix("wandb:"), experiment)
    return list(map(Result.read, sorted(Path(source, experiment).glob(f"*/{RESULT_FILE}"))))


def _download(project: str, experiment: str) -> list[Result]:
    import wandb

    require_login()
    filters = {"group": experiment, "jobType": JOB_TYPE, "state": "finished"}
    runs = wandb.Api().runs(project, filters, order="+created_at")
    newest = {
        json.dumps(run.config, sort_keys=True): Result(run.config, dict(run.summary_metrics))
        for run in runs
    }
    return list(newest.values())


def write_table(path: Path, results: list[Result]) -> None:
    """A row a trial: its parameters, then its scores."""
    rows = [
        {key: value for key, value in result.config.items() if key != "sequences"} | result.numbers
        for result in results
    ]
    text = io.StringIO()
    columns = list(dict.fromkeys(key for row in rows for key in row))
    table: list[list[Any]] = [columns, *([row.get(key, "") for key in columns] for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(_as_text, row) for row in table)
    write_text(path, text.getvalue())


def _as_text(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    with suppress(ValueError):
        float(text := str(value))
        return text
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
