# The second stage of the shipped asrf weights; with both modules off, of the shipped siamfc.
seed_everything: 10
model:
  class_path: asrf.addon_module.AddonModule
  init_args:
    initial_weights: runs/guided/weights.safetensors
    srfb: true
    msrf: true
    search_size: 191
data:
  extends: ../data/paper.yaml
  init_args:
    pairs_per_epoch: 3200
    val_pairs: 512
trainer:
  max_epochs: 1
  precision: bf16-mixed
