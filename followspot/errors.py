"""The error that bad input raises, which a missing `train` extra raises too."""

import json
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote, urlsplit

TRAIN_EXTRA = frozenset(
    {"albumentations", "cachetools", "jsonargparse", "lightning", "onnx", "onnxscript", "timm"}
    | {"torch", "torchmetrics", "torchvision", "wandb"}
)
CLONE = Path(__file__).parents[1]


class InputError(ValueError):
    """Something that the user gave cannot be used. The message names the cause."""


@contextmanager
def may_need_train_extra() -> Iterator[None]:
    """Where the block or function lacks a package of that extra, says how to install it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (package := (error.name or "").partition(".")[0]) not in TRAIN_EXTRA:
            raise
        command = shlex.join([sys.executable, "-m", "pip", "install", *_train_extra_source()])
        raise InputError(f"this needs {package}, which the train extra has: {command}") from None


def _train_extra_source() -> list[str]:
    """pip's arguments for the extra of this very copy, as the project is on no package index."""
    from importlib.metadata import distribution

    if (pins := CLONE / "constraints.txt").is_file():
        return ["-c", str(pins), "-e", f"{CLONE}[train]"]
    installed = distribution("followspot")
    match json.loads(installed.read_text("direct_url.json") or "{}"):
        case {"url": url, "vcs_info": {"vcs": vcs, "commit_id": commit}}:
            return [f"followspot[train] @ {vcs}+{url}@{commit}"]
        case {"url": url} if (
            not url.startswith("file:") or Path(unquote(urlsplit(url).path)).exists()
        ):
            return [f"followspot[train] @ {url}"]
    return [f"followspot[train]=={installed.version}"]  # pip keeps the copy that it finds installed
