# The last stage of the shipped mdnet weights, after distil.yaml and mdnet-features.yaml.
seed_everything: 0
model:
  class_path: dfcnet.module.MdnetModule
  init_args:
    initial_weights: runs/mdnet-features/weights.safetensors
    learning_rate: 2.0e-4
    head_only: true
data:
  class_path: datamodules.domains.DomainDataModule
  init_args:
    root: data
    sources:
      - {format: got10k, path: got10k/train, weight: 64}
      - {format: vot, path: vot, weight: 12}
      - {format: got10k, path: jhmdb, weight: 14}
      - {format: got10k, path: jhmdb-faces, weight: 10}
    validation: {format: got10k, path: got10k/val}
    augmentation: {shift: 0, scale: 0, stretch: 0, flip: 0.5, rotation: 10, colour: 0.5, blur: 0.2, grey: 0.1}
    steps_per_epoch: 600
    num_workers: 0
    cache_megabytes: 3000
trainer:
  max_epochs: 1
  precision: bf16-mixed
  limit_val_batches: 0
