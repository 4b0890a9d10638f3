"""`score` and `evaluate` beside other toolkits, each as a whole process.

--python names an environment with vot-toolkit, got10k and followspot's tracking dependencies.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from followspot.presets.preset import DEFAULT

DRIVERS = Path(__file__).with_name("toolkit_drivers.py")


def timed(command: list[object], repeats: int) -> tuple[float, str]:
    """The seconds of the fastest run, and the last line printed. {} is a new folder."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            start = time.perf_counter()
            arguments = [folder if part == "{}" else str(part) for part in command]
            output = subprocess.run(arguments, check=True, stdout=subprocess.PIPE, text=True).stdout
            times.append(time.perf_counter() - start)
            if (summary := Path(folder, "summary.json")).exists():
                (scores,) = json.loads(summary.read_text()).values()
                output = f"{scores.get('eao') or scores['success_auc']:.4f}"
    return min(times), output.splitlines()[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", required=True)
    parser.add_argument("--vot", nargs=2, metavar=("SEQUENCES", "RESULTS"), help="of VOT2015")
    parser.add_argument("--pysot", help="a checkout whose toolkit can be imported")
    parser.add_argument("--otb", help="an OTB folder")
    parser.add_argument("--tracker", default=DEFAULT)
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    ours, theirs = [sys.executable, "-m", "followspot"], [options.python, DRIVERS]
    commands: dict[str, list[object]] = {}
    if options.vot:
        commands["followspot score"] = [*ours, "score", *options.vot, "--year", 2015, "--out", "{}"]
        commands["vot-toolkit"] = [*theirs, "vot", *options.vot]
        if options.pysot:
            commands["pysot"] = [*theirs, "pysot", *options.vot, options.pysot]
    if options.otb:
        commands["followspot evaluate"] = [
            *ours,
            "evaluate",
            options.otb,
            "--tracker",
            options.tracker,
            "--out",
            "{}",
        ]
        commands["got10k"] = [*theirs, "got10k", options.otb, options.tracker, "{}"]
    print("| command | seconds | EAO or AUC |\n|---|---|---|")
    for name, command in commands.items():
        print("| {} | {:.1f} | {} |".format(name, *timed(command, options.repeats)), flush=True)


if __name__ == "__main__":
    main()
