# The last stage of hybrid's weights, in which the pruned early layers learn too.
extends: slim.yaml
seed_everything: 5
model:
  init_args:
    initial_weights: runs/slim/weights.safetensors
    early_layers: true
    learning_rate: 6.0e-4
    backbone_learning_rate: 3.0e-4
trainer:
  max_epochs: 6
