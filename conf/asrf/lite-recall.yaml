# The second stage of the shipped asrf-lite weights: a recent exemplar, and narrow searches.
seed_everything: 1
model:
  class_path: asrf.lite_module.LiteModule
  init_args:
    initial_weights: runs/lite/weights.safetensors
    recall: true
    narrow: true
    learning_rate: 1.5e-3
    backbone_learning_rate: 2.0e-4
data:
  extends: ../data/lite.yaml
  init_args:
    sources:
      - {format: got10k, path: got10k/train, weight: 24}
      - {format: vot, path: vot, weight: 5}
      - {format: got10k, path: jhmdb, weight: 19}
      - {format: got10k, path: jhmdb-faces, weight: 8}
      - {format: coco, path: stills/instances.json, weight: 18}
      - {format: coco, path: photos/instances.json, weight: 11}
      - {format: coco, path: bodies/instances.json, weight: 7}
      - {format: coco, path: people/instances.json, weight: 5}
      - {format: coco, path: faces/instances.json, weight: 3}
    augmentation:
      paste_target: 0.42
      part: 0.12
      region: 0.08
      negative: 0.08
      same_backdrop: 0.6
      disguise: 0.2
      recent: 0.8
      misled: 0.15
    pairs_per_epoch: 48000
    cache_megabytes: 8000
trainer:
  max_epochs: 7
  check_val_every_n_epoch: 7
  precision: bf16-mixed
  gradient_clip_val: 5
