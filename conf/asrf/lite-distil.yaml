# asrf-lite goes on learning, with precise as its teacher.
seed_everything: 3
model:
  class_path: asrf.distil_module.DistilModule
  init_args:
    teacher: precise
    initial_weights: asrf-lite
    narrow: true
    learning_rate: 5.0e-4
    backbone_learning_rate: 6.0e-5
data: ../data/field.yaml
trainer:
  max_epochs: 2
  limit_val_batches: 0
  precision: bf16-mixed
  gradient_clip_val: 5
