# The second stage of the shipped dfcnet-lite weights, after lite-features.yaml.
seed_everything: 0
model:
  class_path: dfcnet.module.LiteModule
  init_args:
    initial_weights: runs/lite-features/weights.safetensors
data:
  class_path: datamodules.domains.DomainDataModule
  init_args:
    root: data
    sources:
      - {format: got10k, path: got10k/train, weight: 45}
      - {format: vot, path: vot, weight: 10}
      - {format: got10k, path: jhmdb-faces, weight: 20}
      - {format: got10k, path: jhmdb, weight: 25}
    validation: {format: got10k, path: got10k/val}
    augmentation: {shift: 40, scale: 0.12, stretch: 0.15, flip: 0.5, rotation: 6, colour: 0.6, blur: 0.3, grey: 0.12}
    steps_per_epoch: 1500
    frames_per_step: 3
    num_workers: 0
    cache_megabytes: 2000
trainer:
  max_epochs: 1
  precision: bf16-mixed
  limit_val_batches: 0
