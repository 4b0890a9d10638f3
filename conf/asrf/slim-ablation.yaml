# hybrid's network, which has neither SRFB nor MSRF, goes on learning with any of them.
seed_everything: 0
model:
  class_path: asrf.lite_module.LiteModule
  init_args:
    initial_weights: hybrid
    narrow: true
    learning_rate: 6.0e-4
    backbone_learning_rate: 6.0e-5
data:
  extends: ../data/field.yaml
  init_args:
    pairs_per_epoch: 12000
    val_pairs: 1024
    val_frames: 10
trainer:
  max_epochs: 1
  precision: bf16-mixed
  gradient_clip_val: 5
