# precise's weights. Each epoch ends in a checkpoint that tracks.
seed_everything: 0
model:
  class_path: asrf.precise_module.PreciseModule
  init_args:
    learning_rate: 2.0e-3
    backbone_learning_rate: 2.0e-4
data: ../data/field.yaml
trainer:
  max_epochs: 8
  limit_val_batches: 0
  precision: bf16-mixed
  gradient_clip_val: 5
