"""A callback with which each process of a test's DDP run says what it saw."""

import os
import signal
from pathlib import Path

import lightning as L
import torch


class Witness(L.Callback):
    def __init__(self, kill_at: int = -1):
        self.batches, self.kill_at = [], kill_at

    def on_train_batch_start(self, trainer, module, batch, index):
        if trainer.global_step == self.kill_at:
            os.kill(os.getpid(), signal.SIGKILL)
        rate = trainer.optimizers[0].param_groups[0]["lr"]
        self.batches.append({**batch, "rate": rate})

    def on_train_end(self, trainer, module):
        seen = {"batches": self.batches, "state": module.state_dict()}
        torch.save(seen, Path(trainer.default_root_dir) / f"rank{trainer.global_rank}.pt")
