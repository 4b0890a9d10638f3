# The second stage of precise's weights, which adds asrf-lite's features.
extends: precise.yaml
seed_everything: 1
model:
  init_args:
    initial_weights: runs/precise/weights.safetensors
    detail: true
    learning_rate: 1.2e-3
    backbone_learning_rate: 1.3e-4
data:
  extends: ../data/field.yaml
  init_args:
    augmentation: {recent: 0}
