# The third stage of the shipped asrf-lite weights: thermal, small, rolling and hidden targets.
seed_everything: 2
model:
  class_path: asrf.lite_module.LiteModule
  init_args:
    initial_weights: runs/lite-recall/weights.safetensors
    narrow: true
    learning_rate: 8.0e-4
    backbone_learning_rate: 1.0e-4
data:
  extends: ../data/field.yaml
  init_args:
    batch_size: 32
trainer:
  max_epochs: 6
  limit_val_batches: 0
  precision: bf16-mixed
  gradient_clip_val: 5
