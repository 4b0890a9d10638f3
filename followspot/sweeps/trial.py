"""One point of a sweep: train if it names a config, evaluate, and record the result."""

import json
import os
import re
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from followspot.datasets.benchmark import Benchmark
from followspot.errors import InputError
from followspot.evaluation.comparison import Comparison
from followspot.evaluation.runner import evaluate
from followspot.evaluation.scoring import Scoring
from followspot.networks.weights_file import file_digest
from followspot.presets.preset import DEFAULT, find_config
from followspot.storage import locked, write_text
from followspot.sweeps.results import RESULT_FILE, Result, storable
from followspot.training.wandb_runs import run_settings

AGENT_VARIABLES = ("WANDB_RUN_ID", "WANDB_SWEEP_ID", "WANDB_SWEEP_PARAM_PATH")


def folder_name(parameters: dict[str, Any]) -> str:
    return safe_name(",".join(f"{name}={value}" for name, value in parameters.items()) or "trial")


def safe_name(text: str) -> str:
    """For a folder. Different texts get different names."""
    safe = re.sub(r"[^\w=,.-]|^\.", "_", text)[:100]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode()):08x}"


@dataclass(frozen=True)
class Experiment:
    """What the trials of a sweep share.

    `baseline` holds the options that make the tracker run its network on every frame.
    """

    name: str
    root: Path
    benchmark: Benchmark
    scoring: Scoring
    out: Path
    baseline: dict[str, Any]
    workers: int
    online: bool

    def trial(self, name: str, parameters: dict[str, Any]) -> Result:
        """With a `config`, the parameters are options of `fit`; otherwise of `load`."""
        folder, options, summary = self.out / name, dict(parameters), {}
        wandb_settings = run_settings(self.out, self.online, self.name)
        config = storable(parameters) | {"sequences": [s.name for s in self.benchmark.sequences]}
        self._claim(folder, config)
        if "config" in options:
            summary = self._fit(find_config(Path(options.pop("config"))), options, folder)
            tracker, options = str(folder / "fit/weights.safetensors"), {"bare": True}
        else:
            tracker = str(options.pop("tracker", DEFAULT))
        summary |= self._evaluate(tracker, options, folder / "results")
        if self.baseline:
            plain = storable(options | self.baseline)
            digest = zlib.crc32(json.dumps([tracker, plain], sort_keys=True).encode())
            place = self.out / f"every-frame-{digest:08x}"
            every_frame = self._evaluate(tracker, options | self.baseline, place)
            summary["speed_up"] = summary["fps"] / every_frame["fps"]
            summary |= {f"every_frame/{key}": every_frame[key] for key in ("success_auc", "fps")}
        result, path = Result(config, summary), folder / RESULT_FILE
        if self.online or not path.exists() or Result.read(path) != result:
            result.log(name, wandb_settings)
            result.write(path)
        return result

    def _claim(self, folder: Path, config: dict[str, Any]) -> None:
        """A trial resumes only what the same settings began."""
        identity = config | {"root": str(self.root.resolve())}
        if "config" in config:
            identity["config's content"] = file_digest(find_config(Path(config["config"])))
        path = folder / "trial.json"
        earlier = json.loads(path.read_bytes()) if path.exists() else identity
        changed = [key for key in identity | earlier if identity.get(key) != earlier.get(key)]
        if changed and [*folder.glob("fit/checkpoints/*"), *folder.glob("results/.finished/*")]:
            raise InputError(f"{folder} holds a trial with another {changed[0]}: change --out")
        write_text(path, json.dumps(identity))

    def _fit(self, config: Path, options: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Trains in a process of its own, as DDP needs. Gives the last logged values."""
        run = folder / "fit"
        if not (run / "weights.safetensors").exists():
            settings = {"config": config, **options, "trainer.default_root_dir": run}
            settings |= {"experiment": self.name, "name": folder.name}
            if (last := run / "checkpoints/last.ckpt").exists():
                settings["ckpt_path"] = last
            command = [sys.executable, "-m", "followspot", "fit", *["--online"] * self.online]
            command += [f"--{name}={value}" for name, value in settings.items()]
            variables = {k: v for k, v in os.environ.items() if k not in AGENT_VARIABLES}
            if subprocess.run(command, env=variables).returncode:
                raise InputError(f"training failed in {run}, for the reason above")
        return json.loads((run / "metrics.json").read_bytes())

    def _evaluate(self, tracker: str, options: dict[str, Any], folder: Path) -> dict[str, Any]:
        sequences, protocol = self.benchmark.sequences, self.scoring.protocol
        with locked(folder):  # agents share the baseline's folder
            evaluate(tracker, options, self.root, sequences, protocol, folder, self.workers)
            comparison = Comparison(self.benchmark, self.scoring, {tracker: folder})
        summary = comparison.summary()[tracker]
        return {
            **comparison.scores[tracker],
            "benchmark": summary["benchmark"],
            "trained_on_sequences": len(summary.get("trained_on", [])),
            "by_sequence": {
                name: scores.get("success_auc", scores.get("accuracy"))
                for name, scores in summary["by_sequence"].items()
            },
        }
