"""Callbacks that keep a run's results: through signals, resuming, and a move of its folder."""

import json
import signal
import sys
from pathlib import Path
from types import FrameType
from typing import Any

import lightning as L
import torch
from lightning.pytorch.callbacks import ModelCheckpoint

from followspot.networks.weights_file import read_checkpoint
from followspot.storage import write_text


class RunCheckpoint(ModelCheckpoint):
    """One file of a fixed name. A resumed run goes on from the one that is in its folder now."""

    def __init__(self, path: Path, **settings: Any) -> None:
        super().__init__(path.parent, path.stem, enable_version_counter=False, **settings)
        self.path = path.resolve()

    @property
    def state_key(self) -> str:
        return super().state_key.replace(type(self).__name__, ModelCheckpoint.__name__)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        if not self.path.exists():
            return
        self.best_model_path = str(self.path)
        if self.monitor:
            score = read_checkpoint(self.path)["callbacks"][self.state_key]["best_model_score"]
            self.best_model_score = self.kth_value = score
            self.kth_best_model_path = self.best_model_path
            self.best_k_models = {self.best_model_path: score}


class SaveOnSignal(L.Callback):
    """After SIGTERM or Ctrl-C, ends the batch, saves to `path`, and exits as the signal would.

    After an epoch's last batch, that epoch is validated and saved, and the next one's first runs.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.received = 0

    def on_train_start(self, trainer: L.Trainer, module: L.LightningModule) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):  # Lightning puts the old handlers back
            signal.signal(number, self._note)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self.received = number
        if number == signal.SIGINT:  # a second Ctrl-C does not wait
            signal.signal(number, signal.default_int_handler)

    def on_train_batch_end(self, trainer: L.Trainer, *_: Any) -> None:
        between_steps = not trainer.fit_loop._should_accumulate()
        if trainer.is_last_batch or not between_steps:
            return
        own = torch.tensor(self.received, device=trainer.strategy.root_device)
        if number := int(trainer.strategy.reduce(own, reduce_op="max")):  # of any process
            trainer.save_checkpoint(self.path)
            if trainer.is_global_zero:
                print(f"followspot: stopped. Resume with --ckpt_path {self.path}", file=sys.stderr)
            sys.exit(128 + number)


class SaveMetrics(L.Callback):
    """Writes the last logged values after each epoch."""

    def on_train_epoch_end(self, trainer: L.Trainer, module: L.LightningModule) -> None:
        metrics = {name: float(value) for name, value in trainer.callback_metrics.items()}
        if metrics and trainer.is_global_zero:
            path = Path(trainer.default_root_dir, "metrics.json")
            write_text(path, json.dumps(metrics, indent=1))
