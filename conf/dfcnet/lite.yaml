# The recipe of the shipped dfcnet-lite weights.
seed_everything: 0
model:
  class_path: dfcnet.module.LiteModule
data:
  class_path: datamodules.domains.DomainDataModule
  init_args:
    root: data
    sources:
      - {format: got10k, path: got10k/train, weight: 55}
      - {format: vot, path: vot, weight: 10}
      - {format: got10k, path: jhmdb-faces, weight: 20}
      - {format: got10k, path: jhmdb, weight: 15}
    validation: {format: got10k, path: got10k/val}
    augmentation: {shift: 24, scale: 0.08, stretch: 0.1, flip: 0.5, rotation: 6, colour: 0.6, blur: 0.3, grey: 0.12}
    steps_per_epoch: 5000
    frames_per_step: 4
    num_workers: 0
    cache_megabytes: 4000
trainer:
  max_epochs: 1
  precision: bf16-mixed
  limit_val_batches: 0
