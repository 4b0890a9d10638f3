"""LightningCLI, with everything that a run writes kept in the run's own folder."""

import os
import re
import shutil
import signal
import sys
import uuid
import warnings
from datetime import datetime
from pathlib import Path
from typing import Any

import lightning as L
import yaml
from lightning.pytorch.callbacks import LearningRateMonitor, ModelCheckpoint
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI, SaveConfigCallback
from lightning.pytorch.utilities import rank_zero_only
from lightning.pytorch.utilities.exceptions import SIGTERMException

from followspot.errors import InputError
from followspot.networks.weights_file import WeightsFile
from followspot.presets.preset import YAML_SUFFIXES, Preset, find_config, find_weights
from followspot.storage import replacing, write_text
from followspot.training import media
from followspot.training.before_after import before_and_after
from followspot.training.configs import read_config
from followspot.training.module import TrackerModule
from followspot.training.precision import usable_precision
from followspot.training.saving import RunCheckpoint, SaveMetrics, SaveOnSignal
from followspot.training.wandb_runs import run_settings

RUN_VARIABLE = "FOLLOWSPOT_RUN"  # hands the default folder to the processes that DDP starts
WANDB_ID_FILE = "wandb/run-id.txt"
BEST, LAST = "checkpoints/best.ckpt", "checkpoints/last.ckpt"


def _with_whole_configs(args: list[str]) -> list[str]:
    """Each config file becomes its text, with what it includes and extends filled in."""
    parts = [part for arg in args for part in re.split(r"(?<=^--config)=", arg)]
    return [
        yaml.safe_dump(read_config(find_config(Path(part))), sort_keys=False)
        if before in ("-c", "--config") and part.endswith(YAML_SUFFIXES)
        else part
        for before, part in zip(["", *parts], parts, strict=False)
    ]


def _is_first_process() -> bool:
    return rank_zero_only.rank == 0  # type: ignore[attr-defined]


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
        warnings.filterwarnings("ignore", ".*your dataloader is not resumable")  # its sampler is
        try:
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
                args=_with_whole_configs(args),
            )
        except SIGTERMException:  # which would exit with 0
            sys.exit(128 + signal.SIGTERM)

    @property
    def options(self) -> Any:
        return self.config[str(self.subcommand)]

    @property
    def run_folder(self) -> Path:
        return Path(self.options.trainer.default_root_dir)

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
        parser.add_argument(
            "--compare_under",
            type=str | None,
            help="A preset. fit ends by scoring it with the initial weights and with the new ones.",
        )

    def _parse_ckpt_path(self) -> None:
        """Lightning would build whatever `class_path` the checkpoint names."""

    def before_instantiate_classes(self) -> None:
        config = self.options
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
        if config.compare_under:
            Preset.find(config.compare_under)  # a wrong name fails before the training
        if self.subcommand == "fit" and _is_first_process():
            self._claim_folder(config.ckpt_path)

    def _claim_folder(self, checkpoint: str | None) -> None:
        """A folder holds one run. One that goes on in a new folder takes its best epoch along."""
        source = Path(checkpoint).resolve().parent if checkpoint else None
        in_place = checkpoint in ("best", "last") or (
            source and source.is_relative_to(self.run_folder.resolve())
        )
        if in_place:
            return
        if any(self.run_folder.glob("checkpoints/*.ckpt")):
            raise InputError(
                f"{self.run_folder} holds an earlier run: choose another folder, "
                f"or resume with --ckpt_path {self.run_folder / LAST}"
            )
        if source and (best := source.parent / BEST).exists() and self._validates:
            with replacing(self.run_folder / BEST) as scratch:
                shutil.copyfile(best, scratch)

    @property
    def _validates(self) -> bool:
        return self.options.trainer.limit_val_batches != 0

    def instantiate_trainer(self, **kwargs: Any) -> L.Trainer:
        config = self.config_init[str(self.subcommand)]
        settings = config.trainer
        given = settings.callbacks or []
        callbacks = [*(given if isinstance(given, list) else [given]), SaveMetrics()]
        if settings.logger in (None, True):
            kwargs["logger"] = self._wandb_logger(config)
        if settings.logger is not False:
            callbacks.append(LearningRateMonitor())
        if settings.enable_checkpointing is not False:
            best, last = self.run_folder / BEST, self.run_folder / LAST
            if not any(isinstance(callback, ModelCheckpoint) for callback in callbacks):
                if self._validates:
                    callbacks.append(RunCheckpoint(best, monitor="val/success_auc", mode="max"))
                callbacks.append(RunCheckpoint(last, save_on_train_epoch_end=True))
            callbacks.append(SaveOnSignal(last))
        precision = usable_precision(settings.precision, settings.accelerator)
        return super().instantiate_trainer(callbacks=callbacks, precision=precision, **kwargs)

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
            resume="allow",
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
        if _is_first_process():
            write_text(self.run_folder / WANDB_ID_FILE, run_id)
        return run_id

    def after_fit(self) -> None:
        """Write the best checkpoint's network."""
        paths = [getattr(c, "best_model_path", "") for c in self.trainer.checkpoint_callbacks]
        if not self.trainer.is_global_zero or not (best := next(filter(None, paths), None)):
            return
        checkpoint, path = WeightsFile.open(Path(best)), self.run_folder / "weights.safetensors"
        checkpoint.save_as(path)
        if logger := media.wandb_logger(self.trainer):
            media.log_model(logger, [checkpoint.path, path])
        print(f"Wrote {path} from {best}")
        if preset := self.options.compare_under:
            initial = self.options.get("model.init_args.initial_weights")
            old = find_weights(initial) if initial else None
            table = before_and_after(preset, old, path, self.datamodule.val_sequences)
            write_text(self.run_folder / "before-after.txt", table + "\n")
            print(table)
