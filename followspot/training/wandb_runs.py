"""Settings for W&B runs that stay inside one folder, and offline unless asked."""

import os
from pathlib import Path
from typing import Any

from followspot.errors import InputError


def run_settings(folder: Path, online: bool, group: str) -> dict[str, Any]:
    """Arguments of `wandb.init`. What has no argument is set in the environment."""
    import wandb  # noqa: F401  (if it is missing, say so before any work is done)

    folder = folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("CACHE", "DATA", "ARTIFACT", *([] if online else ["CONFIG"])):
        os.environ[f"WANDB_{name}_DIR"] = str(folder / "wandb" / name.lower())
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    if online:
        require_login()
    return {
        "dir": folder,
        "mode": "online" if online else "offline",
        "project": os.environ.get("WANDB_PROJECT", "followspot"),
        "group": os.environ.get("WANDB_RUN_GROUP", group),
    }


def require_login() -> None:
    import wandb

    if not wandb.login(prompt=False):
        raise InputError("W&B has no key on this machine: run `wandb login`, or set WANDB_API_KEY")
