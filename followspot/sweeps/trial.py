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
from followspot.presets.preset import DEFAULT, YAML_SUFFIXES, find_config, find_weights
from followspot.storage import code_digest, locked, write_text
from followspot.sweeps.results import RESULT_FILE, Result, storable
from followspot.training.configs import read_config, settings_in
from followspot.training.wandb_runs import run_settings

AGENT_VARIABLES = ("WANDB_RUN_ID", "WANDB_SWEEP_ID", "WANDB_SWEEP_PARAM_PATH")
STARTS = ("initial_weights", "backbone_weights")  # the options that name weights to start from


def folder_name(parameters: dict[str, Any]) -> str:
    return safe_name(",".join(f"{name}={value}" for name, value in parameters.items()) or "trial")


def safe_name(text: str) -> str:
    """For a folder. Different texts get different names."""
    safe = re.sub(r"[^\w=,.-]|^\.", "_", text)[:100]
    return safe if safe == text else f"{safe}-{zlib.crc32(text.encode()):08x}"


def _training_inputs(parameters: dict[str, Any]) -> dict[str, Any]:
    """All that a trial's weights depend on, besides its parameters and its data."""
    files = {
        name: read_config(find_config(Path(value)))
        for name, value in parameters.items()
        if name == "config" or str(value).endswith(YAML_SUFFIXES)
    }
    settings = [
        (name.rpartition(".")[2], value) for name, value in settings_in([files, parameters])
    ]
    starts = [find_weights(Path(value)) for name, value in settings if value and name in STARTS]
    return {
        "config's content": json.dumps(files, sort_keys=True, default=str),
        "version of the code": code_digest([v for name, v in settings if name == "class_path"]),
        "initial weights file": [file_digest(path) for path in starts if path.is_file()],
    }


def _run_to_its_end(command: list[str], variables: dict[str, str]) -> int:
    """The command's status. If the sweep is stopped, the command has time to save."""
    with subprocess.Popen(command, env=variables) as child:
        try:
            return child.wait()
        except KeyboardInterrupt:
            child.terminate()
            child.wait()
            raise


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
    device: str = "cpu"  # that trackers are scored on

    def trial(self, name: str, parameters: dict[str, Any]) -> Result:
        """With a `config`, the parameters are options of `fit`; otherwise of `load`."""
        folder, options, summary = self.out / name, dict(parameters), {}
        wandb_settings = run_settings(self.out, self.online, self.name)
        config = storable(parameters) | {"sequences": [s.name for s in self.benchmark.sequences]}
        self._claim(folder, config)
        if "config" in options:
            summary = self._fit(find_config(Path(options.pop("config"))), options, folder)
            tracker = str(folder / "fit/weights.safetensors")
            options = {"bare": True, "precision": "fp32"}  # int8 would add noise to an ablation
        else:
            tracker = str(options.pop("tracker", DEFAULT))
        if self.device != "cpu":
            options["device"] = self.device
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
            identity |= _training_inputs(config)
        path = folder / "trial.json"
        earlier = json.loads(path.read_bytes()) if path.exists() else identity
        changed = [key for key in identity | earlier if identity.get(key) != earlier.get(key)]
        begun = ("fit/checkpoints/*", "fit/weights.safetensors", "results/.finished/*")
        if changed and any(any(folder.glob(pattern)) for pattern in begun):
            raise InputError(f"{folder} holds a trial with another {changed[0]}: change --out")
        write_text(path, json.dumps(identity))

    def _fit(self, config: Path, options: dict[str, Any], folder: Path) -> dict[str, Any]:
        """Trains in a process of its own, as DDP needs. Gives what the run measured."""
        run = folder / "fit"
        if not (run / "weights.safetensors").exists():
            settings = {"config": config, **options, "trainer.default_root_dir": run}
            settings |= {"experiment": self.name, "name": folder.name}
            if (last := run / "checkpoints/last.ckpt").exists():
                settings["ckpt_path"] = last
            command = [sys.executable, "-m", "followspot", "fit", *["--online"] * self.online]
            command += [f"--{name}={value}" for name, value in settings.items()]
            variables = {k: v for k, v in os.environ.items() if k not in AGENT_VARIABLES}
            if _run_to_its_end(command, variables):
                raise InputError(f"training failed in {run}, for the reason above")
        files = filter(Path.exists, [run / "metrics.json", run / "selection.json"])
        return {
            key: value for file in files for key, value in json.loads(file.read_bytes()).items()
        }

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
