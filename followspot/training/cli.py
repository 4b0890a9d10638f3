"""LightningCLI, with everything that a run writes kept in the run's own folder."""

import os
import warnings
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import lightning as L
import yaml
from lightning.pytorch.callbacks import LearningRateMonitor, ModelCheckpoint
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI, SaveConfigCallback

from followspot.errors import InputError
from followspot.storage import write_text
from followspot.training.module import TrackerModule
from followspot.weights_file import WeightsFile, save_weights

RUN_VARIABLE = "FOLLOWSPOT_RUN"  # hands the default folder to the processes that DDP starts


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
            args=args,
        )

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument(
            "--online",
            action="store_true",
            help="Send the run to W&B. By default it stays offline.",
        )

    def _parse_ckpt_path(self) -> None:
        """Lightning would build whatever `class_path` the checkpoint names."""

    def before_instantiate_classes(self) -> None:
        config = self.config[str(self.subcommand)]
        trainer = config.trainer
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
            kwargs["logger"] = self._wandb_logger(config.online)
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

    def _wandb_logger(self, online: bool) -> Any:
        from lightning.pytorch.loggers import WandbLogger

        folder = self.run_folder.absolute()
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("CACHE", "DATA", "ARTIFACT"):
            os.environ.setdefault(f"WANDB_{name}_DIR", str(folder / "wandb" / name.lower()))
        os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        return WandbLogger(
            name=folder.name,
            save_dir=folder,
            offline=not online,
            project=os.environ.get("WANDB_PROJECT", "followspot"),
        )

    def after_fit(self) -> None:
        """Write the best checkpoint's network as weights.safetensors."""
        paths = [getattr(c, "best_model_path", "") for c in self.trainer.checkpoint_callbacks]
        best = next(filter(None, paths), None)
        if best and self.trainer.is_global_zero:
            checkpoint, path = WeightsFile.open(Path(best)), self.run_folder / "weights.safetensors"
            save_weights(path, checkpoint.record, checkpoint.state())
            print(f"Wrote {path} from {best}")
