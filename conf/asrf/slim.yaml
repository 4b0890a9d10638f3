# The first stage of hybrid's weights: the output of recipes/prune.py learns from asrf-lite.
extends: lite-distil.yaml
seed_everything: 4
model:
  init_args:
    teacher: asrf-lite
    initial_weights: runs/pruned.safetensors
    learning_rate: 1.2e-3
    backbone_learning_rate: 3.0e-4
data:
  extends: ../data/field.yaml
  init_args:
    cache_megabytes: 11000
trainer:
  max_epochs: 10
