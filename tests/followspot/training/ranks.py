"""Parts that a test's run is given, so that each of its processes says what it saw."""

import os
import signal
from contextlib import nullcontext
from pathlib import Path

import lightning as L
import torch
from lightning.pytorch.plugins import MixedPrecision


class Witness(L.Callback):
    """Before step `kill_at`, the first process signals itself and its loader's workers."""

    def __init__(self, kill_at: int = -1, kill_with: str = "SIGKILL"):
        self.batches, self.kill_at, self.signal = [], kill_at, signal.Signals[kill_with]
        self.unused = set()

    def on_train_batch_start(self, trainer, module, batch, index):
        if trainer.global_step == self.kill_at and trainer.is_global_zero:
            for process in [*torch.multiprocessing.active_children(), None]:
                os.kill(process.pid if process else os.getpid(), self.signal)
        rate = trainer.optimizers[0].param_groups[0]["lr"]
        self.batches.append({**batch, "rate": rate})

    def on_after_backward(self, trainer, module):
        self.unused |= {
            name for name, p in module.named_parameters() if p.requires_grad and p.grad is None
        }

    def on_train_end(self, trainer, module):
        seen = {
            "batches": self.batches,
            "state": module.state_dict(),
            "unused": sorted(self.unused),
            "precision": trainer.precision,
        }
        torch.save(seen, Path(trainer.default_root_dir) / f"rank{trainer.global_rank}.pt")


class ScaledLoss(MixedPrecision):
    """16-mixed's scaling of the loss, as on a GPU, around arithmetic that stays in fp32."""

    def __init__(self):
        super().__init__("16-mixed", "cpu", torch.amp.GradScaler("cpu"))

    def autocast_context_manager(self):
        return nullcontext()
