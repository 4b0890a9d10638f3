"""LightningCLI, with everything that a run writes kept in the run's own folder."""

import json
import os
import re
import uuid
import warnings
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import lightning as L
import yaml
from lightning.pytorch.callbacks import LearningRateMonitor, ModelCheckpoint
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI, SaveConfigCallback
from lightning.pytorch.utilities import rank_zero_only

from followspot.errors import InputError
from followspot.networks.weights_file import WeightsFile, save_weights
from followspot.presets.preset import find_config
from followspot.storage import write_text
from followspot.training import media
from followspot.training.module import TrackerModule
from followspot.training.wandb_runs import run_settings

RUN_VARIABLE = "FOLLOWSPOT_RUN"  # hands the default folder to the processes that DDP starts
WANDB_ID_FILE = "wandb/run-id.txt"


def _with_packaged_configs(args: list[str]) -> list[str]:
    parts = [part for arg in args for part in re.split(r"(?<=^--config)=", arg)]
    return [
        str(find_config(Path(part))) if before in ("-c", "--config") else part
        for before, part in zip(["", *parts], parts, strict=False)
    ]


class SaveConfig(SaveConfigCallback):
    def save_config(self, trainer: L.Trainer, pl_module: L.LightningModule, stage: str) -> None:
        if stage == "fit":
            text = self.parser.dump(self.config, skip_none=False)
            write_text(Path(trainer.default_root_dir) / "config.yaml", text)
            for logger in trainer.loggers:
                logger.log_hyperparams(yaml.safe_load(text))


class TrainingCLI(LightningCLI):
    def __init__(self, args: list[str]) -> None:
        warnings.filterwarnings("ignore", "LightningCLI's args parameter")
        warnings.filterwarnings("ignore", ".*LeafSpec.*")
        warnings.filterwarnings("ignore", "Found .* module.* in eval mode")
        super().__init__(
            TrackerModule,
            subclass_mode_model=True,
            save_config_callback=SaveConfig,
            save_config_kwargs={"save_to_log_dir": False},
            trainer_defaults={"num_sanity_val_steps": 0, "use_distributed_sampler": False},
            seed_everything_default=0,
            parser_kwargs={"prog": "followspot"},
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
            args=_with_packaged_configs(args),
        )

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument(
            "--online",
            action="store_true",
            help="Send the run to W&B. By default it stays offline.",
        )
        parser.add_argument(
            "--experiment", type=str | None, help="The run's group in W&B. By default, its preset."
        )
        parser.add_argument(
            "--name", type=str | None, help="The run's name in W&B. By default, its folder's."
        )

    def _parse_ckpt_path(self) -> None:
        """Lightning would build whatever `class_path` the checkpoint names."""

    def before_instantiate_classes(self) -> None:
        config = self.config[str(self.subcommand)]
        trainer, config.weights_only = config.trainer, True
        if config.ckpt_path and config.ckpt_path not in ("best", "last"):
            if Path(config.ckpt_path).suffix != ".ckpt":
                raise InputError(
                    "--ckpt_path takes a .ckpt file; weights go to --model.initial_weights"
                )
            WeightsFile.open(Path(config.ckpt_path))  # a clear error for a foreign file
        has_weights = config.ckpt_path or config.get("model.init_args.initial_weights")
        if self.subcommand != "fit" and not has_weights:
            raise InputError(
                "name the weights to score, with --ckpt_path or --model.initial_weights"
            )
        if trainer.default_root_dir is None:
            name = f"runs/{datetime.now():%Y%m%d-%H%M%S}"
            trainer.default_root_dir = os.environ.setdefault(RUN_VARIABLE, name)
        self.run_folder = Path(trainer.default_root_dir)
        if (
            self.subcommand == "fit"
            and not config.ckpt_path
            and any(self.run_folder.glob("checkpoints/*.ckpt"))
        ):
            raise InputError(
                f"{self.run_folder} holds an earlier run: choose another folder, "
                f"or resume with --ckpt_path {self.run_folder / 'checkpoints/last.ckpt'}"
            )

    def instantiate_trainer(self, **kwargs: Any) -> L.Trainer:
        config = self.config_init[str(self.subcommand)]
        settings = config.trainer
        callbacks = settings.callbacks or []
        kwargs["callbacks"] = callbacks = (
            list(callbacks) if isinstance(callbacks, list) else [callbacks]
        )
        if settings.logger in (None, True):
            kwargs["logger"] = self._wandb_logger(config)
        if settings.logger is not False:
            callbacks.append(LearningRateMonitor())
        if settings.enable_checkpointing is not False and not any(
            isinstance(callback, ModelCheckpoint) for callback in callbacks
        ):
            folder = self.run_folder / "checkpoints"
            save = partial(ModelCheckpoint, folder, enable_version_counter=False)
            if settings.limit_val_batches != 0:
                callbacks.append(save("best", monitor="val/success_auc", mode="max"))
            callbacks.append(save("last", save_on_train_epoch_end=True))
        return super().instantiate_trainer(**kwargs)

    def _wandb_logger(self, config: Any) -> Any:
        from lightning.pytorch.loggers import WandbLogger

        group = config.experiment or self.model.network.preset
        settings = run_settings(self.run_folder, config.online, group)
        return WandbLogger(
            name=config.name or self.run_folder.absolute().name,
            id=self._wandb_id(config.ckpt_path),
            job_type=self.subcommand,
            save_dir=settings.pop("dir"),
            offline=not config.online,
            resume="allow" if config.online else None,
            **settings,
        )

    def _wandb_id(self, checkpoint: str | None) -> str:
        """A fit that resumes goes on with the W&B run that wrote its checkpoint."""
        run_id = os.environ.get("WANDB_RUN_ID", uuid.uuid4().hex[:8])
        if self.subcommand != "fit":
            return run_id
        if checkpoint:
            is_file = Path(checkpoint).is_file()
            folder = Path(checkpoint).absolute().parent.parent if is_file else self.run_folder
            if (folder / WANDB_ID_FILE).exists():
                run_id = (folder / WANDB_ID_FILE).read_text()
        if rank_zero_only.rank == 0:  # type: ignore[attr-defined]
            write_text(self.run_folder / WANDB_ID_FILE, run_id)
        return run_id

    def after_fit(self) -> None:
        """Write the last logged values, and the best checkpoint's network."""
        if not self.trainer.is_global_zero:
            return
        metrics = {name: float(value) for name, value in self.trainer.callback_metrics.items()}
        write_text(self.run_folder / "metrics.json", json.dumps(metrics, indent=1))
        paths = [getattr(c, "best_model_path", "") for c in self.trainer.checkpoint_callbacks]
        if best := next(filter(None, paths), None):
            checkpoint, path = WeightsFile.open(Path(best)), self.run_folder / "weights.safetensors"
            save_weights(path, checkpoint.record, checkpoint.state())
            if logger := media.wandb_logger(self.trainer):
                media.log_model(logger, [checkpoint.path, path])
            print(f"Wrote {path} from {best}")
