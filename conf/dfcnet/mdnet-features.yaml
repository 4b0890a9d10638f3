# The second stage of the shipped mdnet weights, after distil.yaml.
seed_everything: 1
model:
  class_path: dfcnet.transfer.MdnetTransferModule
  init_args:
    initial_weights: runs/distil/weights.safetensors
data:
  extends: ../data/paper.yaml
  init_args:
    augmentation: {shift: 16, scale: 0.1, stretch: 0.15, rotation: 8, spin: 0.25}
    pairs_per_epoch: 8000
    batch_size: 8
trainer:
  max_epochs: 1
  precision: bf16-mixed
  limit_val_batches: 0
